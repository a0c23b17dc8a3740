package s3

import (
	"context"
	"crypto/rand"
	"fmt"
	"net/http"
	"os"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	awss3 "github.com/aws/aws-sdk-go-v2/service/s3"
)

// An Owned object is one that a run replaces again and again, but never once another run has written it.
type Owned struct {
	*Object
	run string
	// found is what was there when the run began.
	found      version
	conditions conditions
}

// conditions says what a store makes of If-Match, as far as its answers have shown.
type conditions int

const (
	untried conditions = iota
	quoted
	// Ceph takes an ETag only without its quotes.
	unquoted
	// Backblaze refuses conditions, and others ignore them.
	absent
)

// shortestSettling is the least time that a rival's upload gets to show itself, in a store with no conditions.
const shortestSettling = time.Second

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
	var refused *version
	// A condition also fails when our own upload has taken effect and its answer was lost. The next look tells which it was.
	for range mostRestarts + int(absent) {
		now, lookErr := o.lookForRival(ctx)
		if lookErr != nil {
			return lookErr
		}
		// The store has refused a condition that holds.
		if refused != nil && *refused == now {
			o.conditions++
		}
		began := time.Now()
		err = o.uploadOver(now, file).finish(ctx, info.Size())
		switch status := statusOf(err); {
		case err == nil && (o.conditions == untried || o.conditions == absent):
			o.conditions = absent
			return o.settle(ctx, 2*time.Since(began))
		case o.conditions == absent:
			return err
		case status == http.StatusNotImplemented || codeOf(err) == "NotImplemented":
			o.conditions, refused = absent, nil
		case status != http.StatusPreconditionFailed && !isMissing(err):
			return err
		case o.conditions == untried:
			o.conditions = quoted
		default:
			refused = &now
		}
	}
	return err
}

func (o *Owned) uploadOver(now version, file *os.File) *upload {
	u := &upload{Object: o.Object, source: file, metadata: map[string]string{writerKey: o.run}}
	switch {
	case o.conditions == absent:
	case o.conditions == untried:
		// Only a store that ignores conditions takes this.
		u.ifMatch = aws.String(`"` + strings.Repeat("0", 32) + `"`)
	case now.etag == "":
		u.ifNoneMatch = aws.String("*")
	case o.conditions == unquoted:
		u.ifMatch = aws.String(strings.Trim(now.etag, `"`))
	default:
		u.ifMatch = &now.etag
	}
	return u
}

// settle waits for a rival that has looked before our upload ended, and whose own would replace it.
func (o *Owned) settle(ctx context.Context, wait time.Duration) error {
	select {
	case <-time.After(max(wait, shortestSettling)):
	case <-ctx.Done():
		return context.Cause(ctx)
	}
	_, err := o.lookForRival(ctx)
	return err
}

func (o *Owned) lookForRival(ctx context.Context) (version, error) {
	now, err := o.look(ctx)
	if err == nil && now != (version{}) && now != o.found && now.writer != o.run {
		err = fmt.Errorf("%s: %w", o, ErrConflict)
	}
	return now, err
}

func (o *Object) look(ctx context.Context) (now version, err error) {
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
