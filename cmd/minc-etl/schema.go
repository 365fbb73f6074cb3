package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"
)

func newSchemaCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "schema",
		Short: "Keep the code, the database, dbt and the architecture sheets in step",
		Example: `  minc-etl schema check --dbt dbt/models
  minc-etl schema dbt dbt/models/sources.yml
  minc-etl schema publish --dbt dbt/models`,
	}
	cmd.AddCommand(newSchemaCheckCommand(a), newSchemaDbtCommand(a), newSchemaDocsCommand(a), newSchemaPublishCommand(a))
	return cmd
}

// replaceFile writes a file whole or not at all. It keeps the permissions of an
// existing one, and writes through a symbolic link.
func replaceFile(path string, content []byte) (err error) {
	defer func() {
		if err != nil {
			err = fmt.Errorf("cannot write %s: %w", path, err)
		}
	}()
	target, mode := path, fs.FileMode(0o644)
	if info, err := os.Stat(path); err == nil {
		if !info.Mode().IsRegular() {
			return errors.New("not a regular file")
		}
		if target, err = filepath.EvalSymlinks(path); err != nil {
			return err
		}
		mode = info.Mode().Perm()
	}
	if err := os.MkdirAll(filepath.Dir(target), 0o755); err != nil {
		return err
	}
	temp, err := os.CreateTemp(filepath.Dir(target), ".minc-etl-*")
	if err != nil {
		return err
	}
	defer os.Remove(temp.Name())
	_, err = temp.Write(content)
	if err := errors.Join(err, temp.Chmod(mode), temp.Sync(), temp.Close()); err != nil {
		return err
	}
	return os.Rename(temp.Name(), target)
}
