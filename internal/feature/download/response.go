package download

import (
	"bufio"
	"errors"
	"fmt"
	"hash"
	"io"
	"mime"
	"net/http"
	"path"
	"strings"
)

// extensionOf names the kind of a file whose URL does not. The rest of the server's name for it is never used.
func extensionOf(header http.Header, mediaType string) string {
	_, params, _ := mime.ParseMediaType(header.Get("Content-Disposition")) // one that can't be read names nothing
	if extension := path.Ext(params["filename"]); extension != "" {
		return strings.ToLower(extension)
	}
	// The system's table of types differs between machines, and a name must not.
	switch _, subtype, _ := strings.Cut(mediaType, "/"); subtype {
	case "plain":
		return ".txt"
	case "svg+xml":
		return ".svg"
	default:
		return "." + subtype
	}
}

// A measuredReader counts and hashes what is read, and refuses more than a limit.
type measuredReader struct {
	source      *bufio.Reader
	hash        hash.Hash
	size, limit int64
	// err tells the source's failure from the store's.
	err error
}

func (r *measuredReader) Read(into []byte) (int, error) {
	n, err := r.source.Read(into)
	r.hash.Write(into[:n])
	r.size += int64(n)
	if r.size > r.limit {
		err = r.tooLarge()
	}
	if !errors.Is(err, io.EOF) {
		r.err = err
	}
	return n, err
}

func (r *measuredReader) tooLarge() error {
	return fmt.Errorf("the file is larger than the limit of %d bytes: raise Options.MaxDownloadSize to save it", r.limit)
}

// mediaType sniffs the content if the server has named no type.
func (r *measuredReader) mediaType(header http.Header) string {
	mediaType, _, _ := mime.ParseMediaType(header.Get("Content-Type"))
	if mediaType == "" {
		start, _ := r.source.Peek(512) // a fault shows again when the rest is read
		mediaType, _, _ = mime.ParseMediaType(http.DetectContentType(start))
	}
	return mediaType
}
