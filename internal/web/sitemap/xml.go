package sitemap

import (
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"strings"

	"golang.org/x/net/html/charset"
)

const (
	rootDepth = 1 + iota
	entryDepth
	locDepth
	// maxDepth keeps the decoder's stack of open elements small.
	maxDepth = 100
)

func readXML(r io.Reader, visit func(string, bool) error) error {
	decoder := xml.NewDecoder(r)
	decoder.CharsetReader = charset.NewReaderLabel
	decoder.Strict = false // Many sitemaps leave the & of a query unescaped.
	root, err := readRoot(decoder)
	if err != nil {
		return err
	}
	var (
		entry xml.Name
		loc   []byte
		inLoc bool
	)
	for depth := rootDepth; depth > 0; {
		token, err := decoder.Token()
		if err != nil {
			return err
		}
		switch token := token.(type) {
		case xml.StartElement:
			switch depth++; depth {
			case entryDepth:
				entry = token.Name
			case locDepth:
				// An extension's elements, such as image:loc, are in another namespace.
				isEntry := entry.Local == "url" || entry.Local == "sitemap"
				inLoc, loc = isEntry && token.Name == xml.Name{Space: entry.Space, Local: "loc"}, loc[:0]
			case maxDepth:
				return fmt.Errorf("the sitemap's elements nest %d deep", maxDepth)
			}
		case xml.CharData:
			if inLoc {
				loc = append(loc, token...)
			}
		case xml.EndElement:
			if depth--; inLoc && depth == entryDepth {
				inLoc = false
				if url := strings.TrimSpace(string(loc)); url != "" {
					if err := visit(url, root == "sitemapindex" || entry.Local == "sitemap"); err != nil {
						return err
					}
				}
			}
		}
	}
	return nil
}

func readRoot(decoder *xml.Decoder) (name string, err error) {
	for {
		token, err := decoder.Token()
		if _, malformed := errors.AsType[*xml.SyntaxError](err); malformed || err == io.EOF {
			return "", ErrNotSitemap
		}
		if err != nil {
			return "", err
		}
		if root, ok := token.(xml.StartElement); ok {
			if root.Name.Local != "urlset" && root.Name.Local != "sitemapindex" {
				return "", ErrNotSitemap
			}
			return root.Name.Local, nil
		}
	}
}
