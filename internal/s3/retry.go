package s3

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net"
	"net/http"
	"time"

	"github.com/aws/smithy-go"
	smithyhttp "github.com/aws/smithy-go/transport/http"
)

// tryLimit ends a request that has gone silent. None carries more than one part.
const tryLimit = 3 * time.Minute

var (
	// ErrUnavailable is wrapped by the error of a store that stayed down.
	ErrUnavailable = errors.New("the store does not answer")
	// ErrConflict means that another run has written the object since we last did.
	ErrConflict = errors.New("another run has written it meanwhile")
)

// retry calls try until the store answers, or has been away for maxWait. A try that failed may have taken effect.
func (o *Object) retry(ctx context.Context, maxWait time.Duration, try func(context.Context) error) error {
	began, warned := time.Now(), false
	for wait := 50 * time.Millisecond; ; wait = min(2*wait, 2*time.Second) {
		limited, cancel := context.WithTimeout(ctx, tryLimitWithin(maxWait))
		err := try(limited)
		cancel()
		switch away := time.Since(began); {
		case err == nil:
			return nil
		case ctx.Err() != nil:
			return context.Cause(ctx)
		case !isPassing(err):
			return o.explain(err)
		case away > maxWait:
			return fmt.Errorf("%s: %w after %v: %w", o, ErrUnavailable, away.Round(time.Second), innermost(err))
		case away > 2*time.Second && !warned:
			warned = true
			warning := fmt.Sprintf("%s: the store does not answer, and is tried for up to %v: %v", o, maxWait, innermost(err))
			if o.localCopy != "" {
				warning += ". The local copy is " + o.localCopy
			}
			o.log.Warn(warning)
		}
		select {
		case <-time.After(wait):
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
}

// tryLimitWithin is short for the checks at the start, which carry no content.
func tryLimitWithin(maxWait time.Duration) time.Duration {
	if maxWait == startWait {
		return startWait
	}
	return tryLimit
}

func statusOf(err error) int {
	if response, is := errors.AsType[*smithyhttp.ResponseError](err); is && response.Response != nil && response.Response.Response != nil {
		return response.HTTPStatusCode()
	}
	return 0
}

func codeOf(err error) string {
	if failure, is := errors.AsType[smithy.APIError](err); is {
		return failure.ErrorCode()
	}
	return ""
}

func isPassing(err error) bool {
	if _, ofDisk := errors.AsType[*fs.PathError](err); ofDisk {
		return false
	}
	_, network := errors.AsType[net.Error](err)
	_, unsent := errors.AsType[*smithyhttp.RequestSendError](err)
	status, code := statusOf(err), codeOf(err)
	return network || unsent || errors.Is(err, io.ErrUnexpectedEOF) ||
		status >= http.StatusInternalServerError && status != http.StatusNotImplemented || status == http.StatusTooManyRequests ||
		code == "RequestTimeout" || code == "InternalError" || code == "SlowDown" || code == "IncompleteBody" || code == "ConditionalRequestConflict"
}

// innermost leaves out the client's account of the operation.
func innermost(err error) error {
	if failure, is := errors.AsType[smithy.APIError](err); is {
		return fmt.Errorf("%s: %s", failure.ErrorCode(), failure.ErrorMessage())
	}
	if failure, is := errors.AsType[*net.OpError](err); is {
		return failure
	}
	return err
}

// A reworded error is in a user's words. It keeps the original, for its code.
type reworded struct {
	text string
	err  error
}

func (r *reworded) Error() string { return r.text }
func (r *reworded) Unwrap() error { return r.err }

func isMissing(err error) bool { return codeOf(err) == "NoSuchKey" || codeOf(err) == "NotFound" }

func (o *Object) explain(err error) error {
	text := innermost(err).Error()
	switch code := codeOf(err); {
	case code == "NoSuchBucket":
		text = "there is no bucket " + o.bucket
	case isMissing(err):
		text = "there is no such object"
	case code == "InvalidAccessKeyId":
		text = "the store does not know the access key: check AWS_ACCESS_KEY_ID"
	case code == "SignatureDoesNotMatch":
		text = "the secret key is wrong: check AWS_SECRET_ACCESS_KEY"
	case statusOf(err) == http.StatusMovedPermanently || code == "AuthorizationHeaderMalformed":
		text = "the bucket may be in another region: check AWS_REGION (" + text + ")"
	case statusOf(err) == http.StatusForbidden:
		text = "the store denies access to these credentials (" + text + ")"
	}
	return &reworded{fmt.Sprintf("%s: %s", o, text), err}
}
