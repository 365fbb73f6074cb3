package s3

import (
	"errors"
	"io"
	"os"
	"sync"
)

// source lends an upload's body to minio-go. It hides Close, which minio-go
// would call, and can be taken back: net/http may read on after an early
// answer, while the caller is already using the body again.
type source struct {
	mu   sync.Mutex
	body io.ReadSeeker
	err  error
}

// sourceError is a failure to read what is being uploaded: no fault of the server's.
type sourceError struct{ error }

func (e *sourceError) Unwrap() error { return e.error }

func (s *source) Read(p []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.body == nil {
		return 0, os.ErrClosed
	}
	n, err := s.body.Read(p)
	if err != nil && !errors.Is(err, io.EOF) {
		s.err = &sourceError{err}
	}
	return n, err
}

func (s *source) Seek(offset int64, whence int) (int64, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.body == nil {
		return 0, os.ErrClosed
	}
	return s.body.Seek(offset, whence)
}

func (s *source) failure() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.err
}

func (s *source) detach() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.body = nil
}
