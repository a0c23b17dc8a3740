// Package office reads DOCX, XLSX and PPTX files, which are zipped XML, as HTML.
package office

import (
	"archive/zip"
	"bytes"
	"context"
	"errors"
	"fmt"
	"path"
	"strings"

	"github.com/xuri/excelize/v2"
)

const (
	// mostUnpacked is for all of a file's XML. Its pictures are never unpacked.
	mostUnpacked = 128 << 20
	mostHTML     = 64 << 20
)

var errTooMuchText = fmt.Errorf("the file's content is over the limit of %d MiB", mostHTML>>20)

// An archive is an open file. After a fault its methods return nothing, and err says why.
type archive struct {
	ctx      context.Context
	files    map[string]*zip.File
	elements int
	err      error
	out      strings.Builder
	// formatter is made for the first chart that has a format.
	formatter *excelize.File
	// lacks says what could not be read.
	lacks string
}

// Read returns a file's title, if it has one, its body, and what that lacks.
func Read(ctx context.Context, data []byte) (title, body, lacks string, err error) {
	// An encrypted file is wrapped in Microsoft's older container.
	if bytes.HasPrefix(data, []byte("\xd0\xcf\x11\xe0")) {
		return "", "", "", errors.New("the Office file is locked with a password, or is in the format of before 2007")
	}
	zipped, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return "", "", "", errors.New("the Office file is damaged, or cut short")
	}
	a := &archive{ctx: ctx, files: map[string]*zip.File{}}
	var unpacked uint64
	for _, file := range zipped.File {
		a.files[strings.ToLower(file.Name)] = file
		// Package zip fails on an entry that is longer than it claims.
		if isXML(file.Name) {
			unpacked += min(file.UncompressedSize64, mostUnpacked+1)
		}
	}
	if unpacked > mostUnpacked {
		return "", "", "", fmt.Errorf("the Office file unpacks to more than the limit of %d MiB", mostUnpacked>>20)
	}
	root := a.relations("")
	main := root.ofType("officeDocument")
	switch part := a.part(main); part.name {
	case "document":
		a.readWord(part, main)
	case "presentation":
		a.readSlides(part, main)
	case "workbook":
		a.readWorkbook(zipped)
	default:
		a.fail(errors.New("the Office file is damaged: it holds no document, workbook or presentation"))
	}
	title = a.part(root.ofType("core-properties")).child("title").text
	return title, a.out.String(), a.lacks, a.err
}

func isXML(name string) bool {
	extension := strings.ToLower(path.Ext(name))
	return extension == ".xml" || extension == ".rels"
}

func (a *archive) fail(err error) {
	if a.err == nil {
		a.err = err
	}
}

// write adds HTML to the body.
func (a *archive) write(parts ...string) {
	if a.out.Len() > mostHTML {
		a.fail(errTooMuchText)
	}
	a.fail(context.Cause(a.ctx))
	for _, part := range parts {
		if a.err == nil {
			a.out.WriteString(part)
		}
	}
}

// relations has, by id, what a part refers to: other parts by their paths, and addresses.
type relations map[string]struct{ kind, target string }

func (a *archive) relations(part string) relations {
	folder, name := path.Split(part)
	found := relations{}
	for _, r := range a.part(folder + "_rels/" + name + ".rels").children {
		target := r.attr("Target")
		if absolute, isAbsolute := strings.CutPrefix(target, "/"); r.attr("TargetMode") != "External" {
			target = path.Join(folder, target)
			if isAbsolute {
				target = absolute
			}
		}
		found[r.attr("Id")] = struct{ kind, target string }{path.Base(r.attr("Type")), target}
	}
	return found
}

func (r relations) ofType(kind string) (first string) {
	for _, relation := range r {
		if relation.kind == kind && (first == "" || relation.target < first) {
			first = relation.target
		}
	}
	return first
}

// link returns the address that an element's r:id stands for.
func (r relations) link(n *node) string {
	if relation := r[n.attr("r:id")]; relation.kind == "hyperlink" {
		return relation.target
	}
	return ""
}
