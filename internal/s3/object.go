// Package s3 reads and writes the objects that s3://BUCKET/KEY names, in any S3-compatible store.
// The standard AWS_ variables and files say where the store is, and who we are.
//
// All that is written goes through a local file. So memory stays flat, an outage loses nothing, and any part can be sent again.
package s3

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/config"
	awss3 "github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/smithy-go/logging"
)

const (
	scheme = "s3://"
	// mostKeyBytes is S3's limit.
	mostKeyBytes = 1024
	// defaultPartSize and S3's limit of 10,000 parts allow objects of 156 GiB.
	defaultPartSize = 16 << 20
	// startWait is how long a store may be away before a run has begun, when a wrong address is the likelier cause.
	startWait = 10 * time.Second
	// outageWait is how long it may be away later.
	outageWait = 2 * time.Minute
)

// IsURL reports whether a location is in S3, and not on disk.
func IsURL(location string) bool { return strings.HasPrefix(location, scheme) }

// An Object is a place in a bucket, at which there may be nothing yet.
type Object struct {
	client      *awss3.Client
	bucket, key string
	log         *slog.Logger
	maxWait     time.Duration
	partSize    int64
	// localCopy, if it is set, is the file that has what the store does not have yet.
	localCopy string
}

func (o *Object) String() string { return scheme + o.bucket + "/" + o.key }

// Open returns the object at a URL. It sends the store nothing. log may be nil.
func Open(ctx context.Context, url string, log *slog.Logger) (*Object, error) {
	if _, key, _ := strings.Cut(strings.TrimPrefix(url, scheme), "/"); (key == "" || strings.HasSuffix(key, "/")) && !hasLogin(url) {
		return nil, fmt.Errorf("%s names no object: write s3://BUCKET/KEY", url)
	}
	return open(ctx, url, log)
}

func hasLogin(url string) bool {
	bucket, _, _ := strings.Cut(strings.TrimPrefix(url, scheme), "/")
	return strings.ContainsAny(bucket, ":@")
}

// open takes the key as it is written, with no percent-decoding, as the aws command does.
func open(ctx context.Context, url string, log *slog.Logger) (*Object, error) {
	o := &Object{log: cmp.Or(log, slog.New(slog.DiscardHandler)), maxWait: outageWait, partSize: defaultPartSize}
	o.bucket, o.key, _ = strings.Cut(strings.TrimPrefix(url, scheme), "/")
	switch {
	case hasLogin(url):
		return nil, errors.New("write s3://BUCKET/KEY: the address goes in AWS_ENDPOINT_URL, and the login in AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY")
	case o.bucket == "":
		return nil, fmt.Errorf("%s names no bucket: write s3://BUCKET/KEY", url)
	case len(o.key) > mostKeyBytes || !utf8.ValidString(o.key):
		return nil, fmt.Errorf("%.80s: a key is UTF-8 text of up to %d bytes", url, mostKeyBytes)
	}
	settings, err := config.LoadDefaultConfig(ctx, config.WithDefaultRegion("us-east-1"), config.WithLogger(logging.Nop{}))
	if err != nil {
		return nil, fmt.Errorf("%s: the AWS settings can't be read: %w", url, err)
	}
	if _, err := settings.Credentials.Retrieve(ctx); err != nil {
		return nil, fmt.Errorf("%s: there are no credentials: set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, or AWS_PROFILE (%w)", url, err)
	}
	style, err := addressingStyle()
	if err != nil {
		return nil, fmt.Errorf("%s: %w", url, err)
	}
	o.client = awss3.NewFromConfig(settings, func(options *awss3.Options) {
		// Few other stores have a host name for each bucket, or know AWS's newer checksums.
		options.UsePathStyle = style == "path" || style == "auto" && options.BaseEndpoint != nil
		options.APIOptions = append(options.APIOptions, leaveEncodingUnsigned)
		options.RequestChecksumCalculation = aws.RequestChecksumCalculationWhenRequired
		options.ResponseChecksumValidation = aws.ResponseChecksumValidationWhenRequired
		// Ours goes by time, and also covers the reading of a body.
		options.Retryer = aws.NopRetryer{}
	})
	if endpoint := aws.ToString(o.client.Options().BaseEndpoint); endpoint != "" && !strings.HasPrefix(endpoint, "http://") && !strings.HasPrefix(endpoint, "https://") {
		return nil, fmt.Errorf("%s: AWS_ENDPOINT_URL must start with http:// or https://", url)
	}
	return o, nil
}

// CheckWritable finds a missing bucket or a refused key now, by starting an upload and giving it up.
func (o *Object) CheckWritable(ctx context.Context) error {
	u := &upload{Object: o}
	defer u.abort(ctx)
	return o.retry(ctx, min(startWait, o.maxWait), u.create)
}
