package s3

import (
	"cmp"
	"context"
	"io"
	"mime"
	"path"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	awss3 "github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/aws-sdk-go-v2/service/s3/types"
)

// mostRestarts bounds how often an upload starts over because the store has forgotten it.
const mostRestarts = 3

// An upload copies a file, which may still be growing, to an object. The object appears when it is finished.
type upload struct {
	*Object
	source   io.ReaderAt
	metadata map[string]string
	// ifMatch and ifNoneMatch are the conditions on what the upload replaces.
	ifMatch, ifNoneMatch *string
	// rivals, unless it is nil, sets them.
	rivals *watch

	id    *string
	parts []types.CompletedPart
}

var contentTypes = map[string]string{".jsonl": "application/x-ndjson", ".csv": "text/csv; charset=utf-8", ".md": "text/markdown; charset=utf-8", ".txt": "text/plain; charset=utf-8"}

func (u *upload) contentType() *string {
	extension := path.Ext(u.key)
	return aws.String(cmp.Or(contentTypes[extension], mime.TypeByExtension(extension), "application/octet-stream"))
}

func (u *upload) create(ctx context.Context) error {
	created, err := u.client.CreateMultipartUpload(ctx, &awss3.CreateMultipartUploadInput{Bucket: &u.bucket, Key: &u.key, ContentType: u.contentType(), Metadata: u.metadata})
	if err == nil {
		u.id = created.UploadId
	}
	return err
}

// sendParts sends what is left of the first size bytes.
func (u *upload) sendParts(ctx context.Context, size int64) error {
	for offset := int64(len(u.parts)) * u.partSize; offset < size; offset += u.partSize {
		if u.id == nil {
			if err := u.retry(ctx, u.maxWait, u.create); err != nil {
				return err
			}
		}
		number, length := int32(len(u.parts)+1), min(u.partSize, size-offset)
		err := u.retry(ctx, u.maxWait, func(ctx context.Context) error {
			sent, err := u.client.UploadPart(ctx, &awss3.UploadPartInput{
				Bucket: &u.bucket, Key: &u.key, UploadId: u.id, PartNumber: &number,
				Body: io.NewSectionReader(u.source, offset, length), ContentLength: &length, ContentMD5: checksum(u.source, offset, length),
			})
			if err == nil {
				u.parts = append(u.parts, types.CompletedPart{ETag: sent.ETag, PartNumber: &number})
			}
			return err
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// finish sends the rest of a file that has its full size.
func (u *upload) finish(ctx context.Context, size int64) (err error) {
	if size <= u.partSize && u.id == nil {
		return u.rivals.publish(ctx, u, func(ctx context.Context) error {
			_, err := u.client.PutObject(ctx, &awss3.PutObjectInput{
				Bucket: &u.bucket, Key: &u.key, Body: io.NewSectionReader(u.source, 0, size), ContentLength: &size, ContentMD5: checksum(u.source, 0, size),
				ContentType: u.contentType(), Metadata: u.metadata, IfMatch: u.ifMatch, IfNoneMatch: u.ifNoneMatch,
			})
			return err
		})
	}
	for range mostRestarts {
		if err = u.sendParts(ctx, size); err == nil {
			err = u.rivals.publish(ctx, u, u.complete)
		}
		if !u.restartIfForgotten(err) {
			break
		}
	}
	if err != nil {
		u.abort(ctx)
	}
	return err
}

func (u *upload) complete(ctx context.Context) error {
	_, err := u.client.CompleteMultipartUpload(ctx, &awss3.CompleteMultipartUploadInput{
		Bucket: &u.bucket, Key: &u.key, UploadId: u.id, MultipartUpload: &types.CompletedMultipartUpload{Parts: u.parts}, IfMatch: u.ifMatch, IfNoneMatch: u.ifNoneMatch,
	})
	return err
}

// restartIfForgotten goes back to the first part if the store has lost the upload, as some do when they restart.
func (u *upload) restartIfForgotten(err error) bool {
	forgotten := codeOf(err) == "NoSuchUpload" || codeOf(err) == "InvalidPart"
	if forgotten {
		u.id, u.parts = nil, nil
	}
	return forgotten
}

// abort frees the parts, if the store can be reached.
func (u *upload) abort(ctx context.Context) {
	if u.id == nil {
		return
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), 2*time.Second)
	defer cancel()
	_, _ = u.client.AbortMultipartUpload(ctx, &awss3.AbortMultipartUploadInput{Bucket: &u.bucket, Key: &u.key, UploadId: u.id})
}
