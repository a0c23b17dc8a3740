package office

import (
	"cmp"
	"html"
	"slices"
	"strconv"
	"strings"

	"github.com/xuri/excelize/v2"
)

// mostPoints bounds the places that a few points with large indices could claim.
const mostPoints = 100_000

// chart writes the titles of a chart and the values that it keeps of its data, a row for each series. It reports whether it has any.
func (r drawingReader) chart(chart *node) bool {
	for _, title := range chart.all("title") {
		r.paragraphs(title.child("tx", "rich"), false)
		r.write("<p>", html.EscapeString(nameOf(title)), "</p>")
	}
	var header []string
	hasValues := false
	for _, series := range chart.all("ser") {
		values := r.pointsOf(cmp.Or(series.optional("val"), series.child("yVal")))
		if len(values) == 0 {
			continue
		}
		// Each series of a scatter chart has its own places.
		own := r.pointsOf(cmp.Or(series.optional("cat"), series.child("xVal")))
		if !hasValues || len(own) > 0 && !slices.Equal(own, header) {
			header = own
			r.write(tagIf(hasValues, "</table>"), "<table><tr><th><th>", strings.Join(header, "<th>"))
		}
		hasValues = true
		r.write("<tr><td>", html.EscapeString(nameOf(series)), "<td>", strings.Join(values, "<td>"))
	}
	r.write(tagIf(hasValues, "</table>\n"))
	return hasValues
}

func nameOf(part *node) string {
	var names []string
	for _, name := range part.child("tx").all("v") {
		names = append(names, name.text)
	}
	return strings.Join(names, " ")
}

// pointsOf returns values as HTML, as their format shows them. The label of a group of categories goes before each of its own.
func (r drawingReader) pointsOf(data *node) (values []string) {
	levels, format := data.all("lvl"), append(data.all("formatCode"), nothing)[0].text
	if len(levels) == 0 {
		levels = []*node{data}
	}
	for _, point := range levels[0].all("pt") {
		at := point.number("idx", 0, mostPoints)
		values = append(values, make([]string, max(0, at+1-len(values)))...)
		values[at] = html.EscapeString(r.formatted(point.child("v").text, cmp.Or(point.attr("formatCode"), format)))
	}
	for _, level := range levels[1:min(len(levels), 9)] {
		labels, label := map[int]string{}, ""
		for _, point := range level.all("pt") {
			labels[point.number("idx", 0, mostPoints)] = html.EscapeString(point.child("v").text[:min(len(point.child("v").text), 255)])
		}
		for i := range values {
			label = cmp.Or(labels[i], label)
			values[i] = label + " " + values[i]
		}
	}
	return values
}

// formatted makes a date of 46023 and 25% of 0.25. The library formats only cells, so it is given one.
func (a *archive) formatted(value, format string) (shown string) {
	number, err := strconv.ParseFloat(value, 64)
	if err != nil || a.ctx.Err() != nil {
		return value
	}
	if format == "" || strings.EqualFold(format, "General") {
		const excelsDigits = 15
		rounded, _ := strconv.ParseFloat(strconv.FormatFloat(number, 'g', excelsDigits, 64), 64) // it has just been written
		return strconv.FormatFloat(rounded, 'f', -1, 64)
	}
	defer func() {
		// The library trusts a format.
		if recover() != nil {
			shown = value
		}
	}()
	if a.formatter == nil {
		a.formatter = excelize.NewFile()
	}
	const sheet, cell = "Sheet1", "A1"
	style, err := a.formatter.NewStyle(&excelize.Style{CustomNumFmt: &format})
	if cmp.Or(err, a.formatter.SetCellValue(sheet, cell, number), a.formatter.SetCellStyle(sheet, cell, cell, style)) != nil {
		return value
	}
	shown, _ = a.formatter.GetCellValue(sheet, cell) // without it, the value stands
	return cmp.Or(shown, value)
}
