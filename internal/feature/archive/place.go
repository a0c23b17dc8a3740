package archive

import (
	"context"
	"errors"
	"io"
	"os"
	"path"

	"github.com/yoink-browser/yoink/internal/s3"
)

func copier(content *io.SectionReader) func(io.Writer) error {
	return func(w io.Writer) error {
		_, err := io.Copy(w, io.NewSectionReader(content, 0, content.Size()))
		return err
	}
}

// put writes the archive at its location, where it appears in one step.
func (f *file) put(ctx context.Context, write func(io.Writer) error, isWhole bool) error {
	upload := f.upload
	if upload == nil {
		return replaceFile(f.Location, write)
	}
	if err := write(upload); err != nil {
		return err
	}
	f.upload = nil
	if !isWhole {
		return upload.CloseProvisionally(ctx)
	}
	return upload.Close(ctx)
}

// putPartial uploads the unfinished WARC.
func (f *file) putPartial(ctx context.Context) error {
	object, err := s3.Open(ctx, f.Location+partialEnding, f.Logger)
	if err != nil {
		return err
	}
	upload, err := object.NewWriter(ctx)
	if err != nil {
		return err
	}
	if err := copier(f.writer.Written())(upload); err != nil {
		upload.Abort(ctx)
		return err
	}
	return upload.Close(ctx)
}

// replaceFile leaves a file that only its owner can read. The archive's lock keeps others from the temporary name.
func replaceFile(path string, write func(io.Writer) error) error {
	temporary, err := os.OpenFile(path+".new", os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return err
	}
	if err := errors.Join(write(temporary), temporary.Sync(), temporary.Close()); err != nil {
		return errors.Join(err, os.Remove(temporary.Name()))
	}
	return os.Rename(temporary.Name(), path)
}

// removeUpload removes what save has uploaded.
func (f *file) removeUpload(ctx context.Context) error {
	if !s3.IsURL(f.Location) || !exists(ctx, f.Location+partialEnding) {
		return nil
	}
	location, name := path.Split(f.Location + partialEnding)
	folder, err := s3.OpenFolder(ctx, location, f.Logger)
	if err != nil {
		return err
	}
	return folder.Remove(ctx, name)
}

func exists(ctx context.Context, location string) bool {
	if s3.IsURL(location) {
		return s3.Exists(ctx, location)
	}
	_, err := os.Stat(location)
	return err == nil
}
