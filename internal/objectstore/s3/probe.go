package s3

import (
	"context"
	"crypto/rand"
	"errors"
	"strings"

	"github.com/minc-etl/minc-etl/internal/objectstore"
)

// Probe implements objectstore.Store.
func (s *Store) Probe(ctx context.Context, bucket string) error {
	existed, err := s.client.BucketExists(ctx, bucket)
	if err != nil {
		return s.explain(ctx, "look for the bucket "+bucket, err)
	}
	const content = "probe"
	key := objectstore.ProbePrefix + rand.Text()
	if err := s.Put(ctx, bucket, key, strings.NewReader(content), int64(len(content))); err != nil {
		return err
	}
	object, _, err := s.Get(ctx, bucket, key)
	if err == nil {
		err = object.Close()
	}
	err = errors.Join(err, s.Delete(context.WithoutCancel(ctx), bucket, key))
	if !existed {
		_ = s.client.RemoveBucket(context.WithoutCancel(ctx), bucket) // refused if a worker has begun to use it, or the keys may not
	}
	return err
}
