package s3

import (
	"context"
	"crypto/rand"
	"fmt"
	"net/http"
	"os"

	"github.com/aws/aws-sdk-go-v2/aws"
	awss3 "github.com/aws/aws-sdk-go-v2/service/s3"
)

// An Owned object is one that a run replaces again and again, but never once another run has written it.
type Owned struct {
	*Object
	run string
	// found is what was there when the run began.
	found version
}

// Own copies the object to a file, which is left empty if there is no object.
func (o *Object) Own(ctx context.Context, path string) (*Owned, error) {
	found, err := o.download(ctx, path)
	if err != nil && !isMissing(err) {
		return nil, err
	}
	o.localCopy = path
	return &Owned{Object: o, run: rand.Text(), found: found}, nil
}

// Replace uploads a file. It returns ErrConflict, wrapped, if another run has written the object.
func (o *Owned) Replace(ctx context.Context, path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return err
	}
	// A condition also fails when our own upload has taken effect and its answer was lost. The next look tells which it was.
	for range mostRestarts {
		// Looking first also covers a store that ignores conditions.
		var now version
		if now, err = o.look(ctx); err != nil {
			return err
		}
		if now != (version{}) && now != o.found && now.writer != o.run {
			return fmt.Errorf("%s: %w", o, ErrConflict)
		}
		u := &upload{Object: o.Object, source: file, metadata: map[string]string{writerKey: o.run}, ifMatch: &now.etag}
		if now.etag == "" {
			u.ifMatch, u.ifNoneMatch = nil, aws.String("*")
		}
		if err = u.finish(ctx, info.Size()); statusOf(err) != http.StatusPreconditionFailed {
			break
		}
	}
	return err
}

func (o *Owned) look(ctx context.Context) (now version, err error) {
	err = o.retry(ctx, o.maxWait, func(ctx context.Context) error {
		head, err := o.client.HeadObject(ctx, &awss3.HeadObjectInput{Bucket: &o.bucket, Key: &o.key})
		if err == nil {
			now = version{aws.ToString(head.ETag), head.Metadata[writerKey]}
		} else if isMissing(err) {
			return nil
		}
		return err
	})
	return now, err
}
