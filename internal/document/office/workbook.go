package office

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"html"
	"slices"
	"strings"

	"github.com/xuri/excelize/v2"
)

// mostCells counts the empty cells between others too.
const mostCells = 500_000

var errTooManyCells = fmt.Errorf("the workbook has more than the limit of %d cells", mostCells)

type place struct{ x, y int }

// readWorkbook writes each visible sheet as a table, with values as their formats show them.
func (a *archive) readWorkbook(zipped *zip.Reader) {
	defer func() {
		// The library trusts some of a file's numbers.
		if problem := recover(); problem != nil {
			a.fail(fmt.Errorf("the workbook is damaged: %v", problem))
		}
	}()
	// The library unpacks all that it is given.
	var slim bytes.Buffer
	writer := zip.NewWriter(&slim)
	for _, file := range zipped.File {
		if isXML(file.Name) {
			a.fail(copyMarkingRuns(writer, file))
		}
	}
	a.fail(writer.Close())
	book, err := excelize.OpenReader(&slim, excelize.Options{
		UnzipSizeLimit: mostUnpacked, UnzipXMLSizeLimit: mostUnpacked, ShortDatePattern: "yyyy-mm-dd",
	})
	if err != nil {
		a.fail(fmt.Errorf("the workbook is damaged: %w", err))
		return
	}
	defer book.Close()
	parts, room := a.sheetParts(), mostCells
	if len(parts) == 0 {
		a.fail(errors.New("the workbook is damaged: it has no sheet"))
	}
	for _, sheet := range book.GetSheetList() {
		if isVisible, _ := book.GetSheetVisible(sheet); isVisible && parts[sheet] != "" && a.err == nil {
			a.sheet(sheet, a.values(book, sheet, &room), parts[sheet])
		}
	}
}

// sheetParts returns the path of each sheet that has cells, by its name.
func (a *archive) sheetParts() map[string]string {
	main := a.relations("").ofType("officeDocument")
	own, parts := a.relations(main), map[string]string{}
	for _, sheet := range a.part(main).child("sheets").children {
		if relation := own[sheet.attr("r:id")]; relation.kind == "worksheet" {
			parts[sheet.attr("name")] = relation.target
		}
	}
	return parts
}

func (a *archive) values(book *excelize.File, sheet string, room *int) (values [][]string) {
	rows, err := book.Rows(sheet)
	for err == nil && a.ctx.Err() == nil && *room >= 0 && rows.Next() {
		var row []string
		row, err = rows.Columns()
		values, *room = append(values, row), *room-len(row)
		if len(values) > excelize.TotalRows {
			err = excelize.ErrMaxRows
		}
	}
	if err != nil {
		a.fail(fmt.Errorf("the workbook is damaged: %w", err))
	}
	if *room < 0 {
		a.fail(errTooManyCells)
	}
	return values
}

// sheet writes the first rows as paragraphs while they have one value each, so that a title is not taken for the heading of a column.
func (a *archive) sheet(name string, values [][]string, path string) {
	part, own := a.part(path), a.relations(path)
	links := map[place]string{}
	for _, link := range part.child("hyperlinks").children {
		from, _ := corners(link.attr("ref"))
		links[from] = own.link(link)
	}
	values = a.addFormulas(values, links, part.child("sheetData"))
	isAlone := make([]bool, len(values))
	for y, row := range values {
		isAlone[y] = len(slices.DeleteFunc(slices.Clone(row), func(value string) bool { return !isFilled(value) })) == 1
	}
	a.fillMerged(values, part.child("mergeCells"))
	left := excelize.MaxColumns
	for _, row := range values {
		if first := slices.IndexFunc(row, isFilled); first >= 0 {
			left = min(left, first)
		}
	}
	a.write("<h2>", html.EscapeString(name), "</h2>")
	written := 0
	for y, row := range values {
		distinct := slices.Compact(slices.DeleteFunc(slices.Clone(row), func(value string) bool { return !isFilled(value) }))
		if len(distinct) == 0 {
			continue
		}
		isTitle := written == 0 && isAlone[y] && len(distinct) == 1
		a.write(tagIf(isTitle, "<p>"), tagIf(!isTitle && written == 0, "<table>"), tagIf(!isTitle, "<tr>"))
		if isTitle {
			a.linked(links[place{slices.IndexFunc(row, isFilled), y}], func() { a.write(cellHTML(distinct[0])) })
			continue
		}
		for x := left; x < len(row); x++ {
			a.write("<", cellTag(written), ">")
			a.linked(links[place{x, y}], func() { a.write(cellHTML(row[x])) })
		}
		written++
	}
	a.write(tagIf(written > 0, "</table>"))
	drawing := own[part.child("drawing").attr("r:id")].target
	r := drawingReader{a, a.relations(drawing)}
	for _, shape := range shapesOf(a.part(drawing)) {
		r.shape(shape)
	}
}

func isFilled(value string) bool { return strings.TrimSpace(value) != "" }

// corners reads a range such as A1:B2, counting from 0.
func corners(cells string) (from, to place) {
	first, last, _ := strings.Cut(cells, ":")
	from.x, from.y, _ = excelize.CellNameToCoordinates(first) // a bad name gives a place outside the sheet
	to.x, to.y, _ = excelize.CellNameToCoordinates(last)
	return place{from.x - 1, from.y - 1}, place{to.x - 1, to.y - 1}
}

// fillMerged puts a merged cell's value in each place that it covers, as far as the sheet has values.
func (a *archive) fillMerged(values [][]string, merges *node) {
	width, room := 0, mostCells
	for _, row := range values {
		width = max(width, len(row))
	}
	for _, merge := range merges.children {
		from, to := corners(merge.attr("ref"))
		if from.x < 0 || from.y < 0 || from.y >= len(values) || from.x >= len(values[from.y]) {
			continue
		}
		end := min(to.x+1, width)
		for y := from.y; y <= min(to.y, len(values)-1); y++ {
			room -= max(end, 1)
			if room < 0 {
				a.fail(errTooManyCells)
				return
			}
			values[y] = append(values[y], make([]string, max(0, end-len(values[y])))...)
			for x := from.x; x < end; x++ {
				values[y][x] = values[from.y][from.x]
			}
		}
	}
}
