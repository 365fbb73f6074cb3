package objectstore

import (
	"fmt"
	"io"
)

// Rewind readies a body for Put: it checks that there are exactly size bytes,
// and goes to the first.
func Rewind(body io.Seeker, size int64) error {
	end, err := body.Seek(0, io.SeekEnd)
	if err != nil {
		return err
	}
	if end != size {
		return fmt.Errorf("the content has %d bytes, not %d", end, size)
	}
	_, err = body.Seek(0, io.SeekStart)
	return err
}
