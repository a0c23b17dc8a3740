package office

import (
	"archive/zip"
	"bytes"
	"cmp"
	"fmt"
	"html"
	"io"
	"path"
	"regexp"
	"strings"
)

// The library gives a cell's text without its runs. So their meaning travels in it, as characters that Unicode sets aside for such use.
var (
	runMarks = []struct {
		property    *regexp.Regexp
		open, close string
	}{
		{regexp.MustCompile(`vertAlign val="superscript"`), "\ufdd0", "\ufdd1"},
		{regexp.MustCompile(`vertAlign val="subscript"`), "\ufdd2", "\ufdd3"},
		{regexp.MustCompile(`strike( val="(1|true)")? ?/?>`), "\ufdd4", "\ufdd5"},
	}
	markTags = strings.NewReplacer("\n", "<br>",
		"\ufdd0", "<sup>", "\ufdd1", "</sup>", "\ufdd2", "<sub>", "\ufdd3", "</sub>", "\ufdd4", "<s>", "\ufdd5", "</s>")
	// styledRun has a run's properties, the start of its text, and its text.
	styledRun = regexp.MustCompile(`<(?:\w+:)?rPr>((?:\s*<[^>]*>){0,40}?)\s*</(?:\w+:)?rPr>(\s*<(?:\w+:)?t(?: [^>]*)?>)([^<]*)`)
)

func cellHTML(value string) string { return markTags.Replace(html.EscapeString(value)) }

// copyMarkingRuns copies a part, and marks the exponents, indices and struck words of its cells, so that 10³ does not become 103.
func copyMarkingRuns(writer *zip.Writer, file *zip.File) error {
	if !strings.EqualFold(path.Base(file.Name), "sharedStrings.xml") && path.Base(path.Dir(file.Name)) != "worksheets" {
		return writer.Copy(file)
	}
	var content []byte
	reader, err := file.Open()
	if err == nil {
		defer reader.Close()
		content, err = io.ReadAll(reader)
	}
	if err != nil {
		return fmt.Errorf("the workbook is damaged: %w", err)
	}
	if !bytes.Contains(content, []byte("vertAlign")) && !bytes.Contains(content, []byte("strike")) {
		return writer.Copy(file)
	}
	content = styledRun.ReplaceAllFunc(content, func(run []byte) []byte {
		parts := styledRun.FindSubmatch(run)
		text := string(parts[3])
		for _, mark := range runMarks {
			if mark.property.Match(parts[1]) {
				text = mark.open + text + mark.close
			}
		}
		return append(bytes.Clone(run[:len(run)-len(parts[3])]), text...)
	})
	copied, err := writer.CreateHeader(&zip.FileHeader{Name: file.Name})
	if err == nil {
		_, err = copied.Write(content)
	}
	return err
}

var hyperlinkFormula = regexp.MustCompile(`^HYPERLINK\("([^"]+)"[,)]`)

// needsFormula reports whether a cell is a link, or has no result, as in a file that a program has written.
func needsFormula(cell *node) bool {
	formula := cell.child("f").text
	return formula != "" && (cell.child("v").text == "" && cell.attr("t") != "str" || cell.child("v") == nothing) ||
		hyperlinkFormula.MatchString(formula)
}

// addFormulas puts each formula that has no result in its cell, and adds the links that formulas make.
func (a *archive) addFormulas(values [][]string, links map[place]string, data *node) [][]string {
	room := mostCells
	for _, cell := range data.all("c") {
		at, _ := corners(cell.attr("r"))
		formula := cell.child("f").text
		if found := hyperlinkFormula.FindStringSubmatch(formula); found != nil {
			links[at] = found[1]
		}
		if at.x < 0 || at.y < 0 {
			continue
		}
		values = append(values, make([][]string, max(0, at.y+1-len(values)))...)
		missing := max(0, at.x+1-len(values[at.y]))
		room -= missing
		if room < 0 {
			a.fail(errTooManyCells)
			break
		}
		values[at.y] = append(values[at.y], make([]string, missing)...)
		values[at.y][at.x] = cmp.Or(values[at.y][at.x], "="+formula)
	}
	return values
}
