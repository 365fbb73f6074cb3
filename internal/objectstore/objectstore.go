// Package objectstore is the interface to where files are kept. Package s3
// implements it on MinIO or S3, and package file on a local folder.
package objectstore

import (
	"context"
	"errors"
	"io"
	"iter"
	"time"
)

var (
	// ErrNotFound means that the store answered, and has no such object.
	ErrNotFound = errors.New("no such object")
	// ErrUnavailable means that the store did not answer, so waiting may help.
	ErrUnavailable = errors.New("object store unavailable")
)

// ProbePrefix starts the name of the object that [Store.Probe] writes and deletes.
const ProbePrefix = ".minc-etl-probe-"

// Object describes a stored object.
type Object struct {
	Key      string
	Size     int64
	Modified time.Time
}

// Store keeps objects by bucket and key. Keys may hold slashes.
type Store interface {
	// Put stores exactly size bytes, durably and all or nothing, replacing any
	// object of that key. It creates the bucket when it is missing.
	Put(ctx context.Context, bucket, key string, body io.ReadSeeker, size int64) error
	// Get opens an object. A missing one is ErrNotFound here, not at the first Read.
	Get(ctx context.Context, bucket, key string) (io.ReadCloser, Object, error)
	// List yields the objects under prefix in key order; none for a missing bucket.
	List(ctx context.Context, bucket, prefix string) iter.Seq2[Object, error]
	// Delete removes an object; a missing one is no error.
	Delete(ctx context.Context, bucket, key string) error
	// Ping checks that the store answers and accepts the credentials.
	Ping(ctx context.Context) error
	// Probe checks that objects can be kept in the bucket, and leaves nothing behind.
	Probe(ctx context.Context, bucket string) error
	// String says where the store is, without secrets.
	String() string
}
