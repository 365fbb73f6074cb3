package file

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/minc-etl/minc-etl/internal/objectstore"
)

// Probe implements objectstore.Store. It writes in the nearest folder that exists, so as to create none.
func (s *Store) Probe(_ context.Context, bucket string) error {
	for dir := filepath.Join(s.dir, bucket); ; dir = filepath.Dir(dir) {
		probe, err := os.CreateTemp(dir, objectstore.ProbePrefix)
		switch {
		case err == nil:
			return errors.Join(probe.Close(), os.Remove(probe.Name()))
		case !errors.Is(err, fs.ErrNotExist) || dir == filepath.Dir(dir):
			return fmt.Errorf("cannot write to the object store in %s (storage.dir): %w", s, err)
		}
	}
}
