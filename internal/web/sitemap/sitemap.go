package sitemap

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// MaxSize bounds a sitemap after decompression. It is twice what the protocol allows.
const MaxSize = 100 << 20

var (
	// ErrNotSitemap is returned for anything else, such as the page that an app serves at every unknown path.
	ErrNotSitemap = errors.New("not a sitemap")
	// ErrTooLarge is returned once MaxSize is passed.
	ErrTooLarge = fmt.Errorf("the sitemap is over the limit of %d MiB, uncompressed", MaxSize>>20)
)

// Read calls visit with each location as written, in order. IsSitemap is true for the entries of an index.
// An error from visit ends the reading, and is returned. Locations before a fault in the file are still visited.
func Read(r io.Reader, visit func(loc string, isSitemap bool) error) error {
	return read(r, MaxSize, visit)
}

func read(r io.Reader, limit int64, visit func(string, bool) error) error {
	raw := bufio.NewReader(r)
	magic, err := raw.Peek(2)
	if err != nil && err != io.EOF {
		return err
	}
	if r = raw; string(magic) == "\x1f\x8b" {
		if r, err = gzip.NewReader(raw); err != nil {
			return err
		}
	}
	body := bufio.NewReader(&limitedReader{r: r, left: limit})
	start, _ := body.Peek(512) // An error comes again when the reading gets there.
	if bytes.HasPrefix(bytes.TrimLeft(start, "\ufeff \t\r\n"), []byte("<")) {
		return readXML(body, visit)
	}
	return readText(body, visit)
}

// A limitedReader fails past its limit, and repeats any error.
type limitedReader struct {
	r    io.Reader
	left int64
	err  error
}

func (l *limitedReader) Read(p []byte) (n int, _ error) {
	if l.err == nil {
		n, l.err = l.r.Read(p)
		if l.left -= int64(n); l.left < 0 {
			n, l.err = 0, ErrTooLarge
		}
	}
	return n, l.err
}

// readText reads one URL from each line. The first must be one, and later lines that are not are skipped.
func readText(r io.Reader, visit func(string, bool) error) error {
	lines := bufio.NewReader(transform.NewReader(r, unicode.BOMOverride(unicode.UTF8.NewDecoder())))
	found := false
	for {
		text, err := lines.ReadString('\n')
		if err != nil && err != io.EOF {
			return err
		}
		for line := range strings.SplitSeq(text, "\r") {
			line = strings.TrimSpace(line)
			if scheme, _, _ := strings.Cut(line, "://"); strings.EqualFold(scheme, "http") || strings.EqualFold(scheme, "https") {
				found = true
				if err := visit(line, false); err != nil {
					return err
				}
			} else if !found && line != "" && line[0] != '#' {
				return ErrNotSitemap
			}
		}
		if err == io.EOF && !found {
			return ErrNotSitemap
		}
		if err == io.EOF {
			return nil
		}
	}
}
