package s3

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net/http"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
)

// provisional is the writer of an object that any run may replace.
const provisional = "provisional"

// A watch keeps a run from replacing an output that another run has written since it began.
type watch struct {
	*Object
	run   string
	found version
}

// watch returns nil for credentials that may only write.
func (o *Object) watch(ctx context.Context) (*watch, error) {
	found, err := o.look(ctx)
	if statusOf(err) == http.StatusForbidden {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	return &watch{Object: o, run: rand.Text(), found: found}, nil
}

func (w *watch) lookForRival(ctx context.Context) (version, error) {
	now, err := w.look(ctx)
	if err == nil && now != (version{}) && now != w.found && now.writer != w.run && now.writer != provisional {
		err = fmt.Errorf("%s: %w", w, ErrConflict)
	}
	return now, err
}

// publish calls put, which makes the object of an upload, unless a rival has come first. A nil watch just calls it.
func (w *watch) publish(ctx context.Context, u *upload, put func(context.Context) error) error {
	if w == nil {
		return u.retry(ctx, u.maxWait, put)
	}
	now, err := w.lookForRival(ctx)
	if err != nil {
		return err
	}
	if u.ifMatch, u.ifNoneMatch = &now.etag, nil; now.etag == "" {
		u.ifMatch, u.ifNoneMatch = nil, aws.String("*")
	}
	began := time.Now()
	err = u.retry(ctx, u.maxWait, put)
	// A rival has come, or our own answer was lost, or the store does not take such a condition.
	if err != nil && !errors.Is(err, ErrUnavailable) && ctx.Err() == nil {
		if after, err := w.lookForRival(ctx); err != nil || after != now && after.writer == w.run {
			return err
		}
		u.ifMatch, u.ifNoneMatch, began = nil, nil, time.Now()
		err = u.retry(ctx, u.maxWait, put)
	}
	if err != nil {
		return err
	}
	// Where conditions count for nothing, a rival that looked just before our upload ended replaces it soon after.
	time.Sleep(min(2*time.Since(began), shortestSettling))
	_, err = w.lookForRival(ctx)
	return err
}
