package sitemap

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"math"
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
// If r fails before the sitemap ends, the error wraps r's.
func Read(r io.Reader, visit func(loc string, isSitemap bool) error) error {
	return read(r, MaxSize, visit)
}

func read(r io.Reader, limit int64, visit func(string, bool) error) error {
	source := &limitedReader{r: r, left: math.MaxInt64}
	var visitErr error
	record := func(loc string, isSitemap bool) error {
		visitErr = visit(loc, isSitemap)
		return visitErr
	}
	body, isXML, err := decode(source, limit)
	switch {
	case err != nil:
	case isXML:
		err = readXML(body, record)
	default:
		err = readText(body, record)
	}
	// What is left of a cut stream may look like bad XML, or like no sitemap.
	if err != nil && visitErr == nil && source.err != nil && source.err != io.EOF {
		return fmt.Errorf("the sitemap is cut short: %w", source.err)
	}
	return err
}

// decode undoes gzip and UTF-16.
func decode(r io.Reader, limit int64) (_ io.Reader, isXML bool, err error) {
	// An error from Peek comes again when the reading gets there.
	raw := bufio.NewReader(r)
	magic, _ := raw.Peek(2)
	if r = raw; string(magic) == "\x1f\x8b" {
		if r, err = gzip.NewReader(raw); err != nil {
			return nil, false, err
		}
	}
	// Without a byte order mark the bytes pass as they are, for an XML declaration to name their encoding.
	body := bufio.NewReader(transform.NewReader(&limitedReader{r: r, left: limit}, unicode.BOMOverride(transform.Nop)))
	start, _ := body.Peek(512)
	return body, bytes.HasPrefix(bytes.TrimLeft(start, " \t\r\n"), []byte("<")), nil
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
	lines := bufio.NewReader(r)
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
