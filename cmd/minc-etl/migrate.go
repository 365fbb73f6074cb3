package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/minc-etl/minc-etl/internal/migrate"
)

func newMigrateCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:   "migrate",
		Short: "Create or update the tables",
		Long: `Apply the migrations that the database lacks. It is safe to repeat, and to run
from several machines at once. With no database.url it creates the private PostgreSQL.`,
		Example: `  minc-etl migrate
  minc-etl migrate --database-url postgres://etl@db.example/minc`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			cfg, err := a.loadSettings()
			if err != nil {
				return err
			}
			pool, err := a.openDatabase(cmd.Context(), cfg, databaseOptions{create: true})
			if err != nil {
				return err
			}
			applied, err := migrate.Up(cmd.Context(), pool)
			for _, name := range applied {
				fmt.Fprintln(a.stdout, "Applied", name)
			}
			if err != nil {
				return migrationError(err)
			}
			fmt.Fprintf(a.stdout, "%s is up to date.\n", describeDatabase(pool))
			return nil
		},
	}
}

// migrationError gives status 2 to a database that this release must not touch.
func migrationError(err error) error {
	if errors.Is(err, migrate.ErrAirflowDatabase) || errors.Is(err, migrate.ErrNewerRelease) {
		return usageError{err}
	}
	return err
}
