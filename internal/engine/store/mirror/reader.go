package mirror

import (
	"context"

	"github.com/yoink-browser/yoink/internal/engine/store"
	"github.com/yoink-browser/yoink/internal/engine/store/sqlite"
	"github.com/yoink-browser/yoink/internal/s3"
)

// OpenToRead opens a copy of the checkpoint as it was last uploaded.
func OpenToRead(ctx context.Context, url string) (store.Reader, error) {
	path, remove, err := s3.Local(ctx, url)
	if err != nil {
		return nil, err
	}
	file, err := sqlite.OpenToRead(ctx, path)
	if err != nil {
		remove()
		return nil, s3.NameCopy(err, path, url)
	}
	return reader{file, remove}, nil
}

type reader struct {
	*sqlite.Queue
	remove func()
}

func (r reader) Close() error {
	defer r.remove()
	return r.Queue.Close()
}
