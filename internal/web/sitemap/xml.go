package sitemap

import (
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"strings"

	"golang.org/x/net/html/charset"
)

// maxDepth keeps the stack of open elements small.
const maxDepth = 100

func newDecoder(r io.Reader) *xml.Decoder {
	decoder := xml.NewDecoder(r)
	decoder.Strict = false // Many sitemaps leave the & of a query unescaped.
	decoder.CharsetReader = func(label string, input io.Reader) (io.Reader, error) {
		// If the declaration could be read, the file has been decoded already, or never was UTF-16.
		if _, name := charset.Lookup(label); strings.HasPrefix(name, "utf-16") {
			return input, nil
		}
		return charset.NewReaderLabel(label, input)
	}
	return decoder
}

func readXML(r io.Reader, visit func(string, bool) error) error {
	decoder := newDecoder(r)
	root, err := readRoot(decoder)
	if err != nil {
		return err
	}
	format := formats[root.Local]
	var loc []byte
	for open := []xml.Name{root}; len(open) > 0; {
		token, err := decoder.Token()
		if err != nil {
			return err
		}
		switch token := token.(type) {
		case xml.StartElement:
			if open = append(open, token.Name); len(open) == maxDepth {
				return fmt.Errorf("the sitemap's elements nest %d deep", maxDepth)
			}
			if format.inHref && format.isLocation(open) {
				loc = append(loc, pageHref(token)...)
			}
		case xml.CharData:
			if !format.inHref && format.isLocation(open) {
				loc = append(loc, token...)
			}
		case xml.EndElement:
			if format.isLocation(open) {
				if url := strings.TrimSpace(string(loc)); url != "" {
					if err := visit(url, root.Local == "sitemapindex" || open[format.entryDepth].Local == "sitemap"); err != nil {
						return err
					}
				}
				loc = loc[:0]
			}
			open = open[:len(open)-1]
		}
	}
	return nil
}

func readRoot(decoder *xml.Decoder) (xml.Name, error) {
	for {
		token, err := decoder.Token()
		if _, malformed := errors.AsType[*xml.SyntaxError](err); malformed || err == io.EOF {
			return xml.Name{}, ErrNotSitemap
		}
		if err != nil {
			return xml.Name{}, err
		}
		if root, ok := token.(xml.StartElement); ok {
			if _, known := formats[root.Name.Local]; !known {
				return xml.Name{}, ErrNotSitemap
			}
			return root.Name, nil
		}
	}
}
