package warc

import (
	"archive/zip"
	"cmp"
	"crypto/sha256"
	"fmt"
	"io"
	"path"
	"time"

	"github.com/yoink-browser/yoink/internal/diskmap"
	"github.com/yoink-browser/yoink/internal/plainjson"
)

const warcName = "data.warc.gz"

type resource struct {
	Name  string `json:"name"`
	Path  string `json:"path"`
	Hash  string `json:"hash"`
	Bytes int64  `json:"bytes"`
}

type packer struct {
	zip       *zip.Writer
	resources []resource
	err       error
}

// Pack writes a WACZ 1.1.1 with a WARC, its index and its pages.
func Pack(into io.Writer, warc *io.SectionReader, software string) error {
	lines, err := diskmap.New()
	if err != nil {
		return err
	}
	defer lines.Close()
	pages, err := diskmap.New()
	if err != nil {
		return err
	}
	defer pages.Close()
	// A page that was visited again is listed once.
	notePage := func(r *Record) error {
		if r.Header.Get("Content-Type") != PageType {
			return nil
		}
		page, err := io.ReadAll(r.Block)
		return cmp.Or(err, pages.Put(r.URL(), page))
	}
	if err := Exchanges(warc, func(e Exchange) error { return addLine(lines, e) }, notePage); err != nil {
		return err
	}
	p := &packer{zip: zip.NewWriter(into)}
	p.add("archive/"+warcName, func(w io.Writer) error {
		_, err := io.Copy(w, io.NewSectionReader(warc, 0, warc.Size()))
		return err
	})
	p.add("indexes/index.cdx", func(w io.Writer) error { return writeLines(w, lines) })
	p.add("pages/pages.jsonl", func(w io.Writer) error {
		_, err := io.WriteString(w, `{"format": "json-pages-1.0", "id": "pages", "title": "All Pages"}`+"\n")
		return cmp.Or(err, writeLines(w, pages))
	})
	p.addJSON("datapackage.json", map[string]any{
		"profile": "data-package", "wacz_version": "1.1.1", "software": software, "created": time.Now().UTC().Format(time.RFC3339),
		"resources": p.resources,
	})
	last := p.resources[len(p.resources)-1]
	p.addJSON("datapackage-digest.json", map[string]string{"path": last.Path, "hash": last.Hash})
	return cmp.Or(p.err, p.zip.Close())
}

// writeLines writes a map's values in the order of their keys.
func writeLines(w io.Writer, lines *diskmap.Map) error {
	return lines.EachSorted(func(line []byte) error {
		_, err := w.Write(append(line, '\n'))
		return err
	})
}

func (p *packer) addJSON(name string, value any) {
	p.add(name, func(w io.Writer) error {
		encoded, err := plainjson.Marshal(value)
		if err == nil {
			_, err = w.Write(encoded)
		}
		return err
	})
}

// add stores a file as it is, so that a reader can seek in it.
func (p *packer) add(name string, write func(io.Writer) error) {
	file, err := p.zip.CreateHeader(&zip.FileHeader{Name: name, Method: zip.Store, Modified: time.Now()})
	hash, size := sha256.New(), new(counter)
	if p.err = cmp.Or(p.err, err); p.err == nil {
		p.err = write(io.MultiWriter(file, hash, size))
	}
	p.resources = append(p.resources, resource{path.Base(name), name, fmt.Sprintf("sha256:%x", hash.Sum(nil)), int64(*size)})
}

type counter int64

func (c *counter) Write(content []byte) (int, error) {
	*c += counter(len(content))
	return len(content), nil
}
