package s3

import (
	"context"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"os"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	awss3 "github.com/aws/aws-sdk-go-v2/service/s3"

	"github.com/yoink-browser/yoink/internal/scratch"
)

// Local returns a path at which a location can be read until done is called: its own, or that of a copy if it is in S3.
func Local(ctx context.Context, location string) (path string, done func(), err error) {
	if !IsURL(location) {
		return location, func() {}, nil
	}
	o, err := Open(ctx, location, nil)
	if err != nil {
		return "", nil, err
	}
	dir, err := scratch.New()
	if err != nil {
		return "", nil, err
	}
	path = localPath(dir, o.key)
	if _, err := o.download(ctx, path); err != nil {
		dir.Remove()
		return "", nil, err
	}
	return path, dir.Remove, nil
}

// A version tells one content of an object from another. It is zero where there is no object.
type version struct{ etag, writer string }

// writerKey is the metadata that names the run that wrote an object.
const writerKey = "yoink-run"

// download copies one version of the object to a file. A transfer that breaks goes on where it was.
func (o *Object) download(ctx context.Context, path string) (got version, err error) {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return got, err
	}
	defer file.Close()
	var size int64
	for maxWait, whole := min(startWait, o.maxWait), false; !whole; maxWait = o.maxWait {
		err := o.retry(ctx, maxWait, func(ctx context.Context) error {
			request := &awss3.GetObjectInput{Bucket: &o.bucket, Key: &o.key}
			if size > 0 {
				request.IfMatch, request.Range = &got.etag, aws.String(fmt.Sprintf("bytes=%d-", size))
			}
			response, err := o.client.GetObject(ctx, request)
			if statusOf(err) == http.StatusPreconditionFailed {
				// A running crawl has replaced it.
				size = 0
				return file.Truncate(0)
			}
			if err != nil {
				return err
			}
			defer response.Body.Close()
			got = version{aws.ToString(response.ETag), response.Metadata[writerKey]}
			n, err := io.Copy(io.NewOffsetWriter(file, size), response.Body)
			if size, whole = size+n, err == nil; n > 0 && isPassing(err) {
				return nil
			}
			return err
		})
		if err != nil {
			return version{}, err
		}
	}
	return got, file.Close()
}

// NameCopy returns err with the location in place of its local copy's path, which would mean nothing to a user.
func NameCopy(err error, path, location string) error {
	if err == nil {
		return nil
	}
	return &reworded{strings.ReplaceAll(err.Error(), path, location), err}
}

// Exists reports whether the store says that there is an object at a URL.
func Exists(ctx context.Context, url string) bool {
	o, err := Open(ctx, url, nil)
	if err == nil {
		_, err = o.client.HeadObject(ctx, &awss3.HeadObjectInput{Bucket: &o.bucket, Key: &o.key})
	}
	return err == nil
}

// Reader streams the object as it is now. Its error wraps fs.ErrNotExist if there is none.
func (o *Object) Reader(ctx context.Context) (io.ReadCloser, error) {
	response, err := o.client.GetObject(ctx, &awss3.GetObjectInput{Bucket: &o.bucket, Key: &o.key})
	if statusOf(err) == http.StatusNotFound {
		return nil, fs.ErrNotExist
	} else if err != nil {
		return nil, err
	}
	return response.Body, nil
}
