package document

import (
	"archive/zip"
	"bytes"
	"context"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/xuri/excelize/v2"

	"github.com/yoink-browser/yoink/internal/page/markdown"
	. "github.com/yoink-browser/yoink/internal/testsite"
	"github.com/yoink-browser/yoink/selectors"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func markdownOf(ctx context.Context, name string, data []byte) (string, error) {
	page, err := Convert(ctx, File{URL: "https://e.test/" + name}, data, time.Minute)
	if err != nil {
		return "", err
	}
	doc, err := selectors.ParseHTML(bytes.NewReader(page.HTML), "https://e.test/"+name, "")
	if err != nil {
		return "", err
	}
	result, err := markdown.FromDocument(ctx, doc, doc.URL(), must(selectors.Parse("body")), nil)
	return result.Text, err
}

// zipped takes names and contents in turn. The first part is the main one. A relation is written as id=kind=target.
func zipped(parts ...string) []byte {
	var packed bytes.Buffer
	writer := zip.NewWriter(&packed)
	parts = append([]string{"_rels/.rels", "r=officeDocument=" + parts[0]}, parts...)
	for i := 0; i < len(parts); i += 2 {
		content := strings.Replace(parts[i+1], ">", ` xmlns:r="urn:a/relationships">`, 1)
		if strings.HasSuffix(parts[i], ".rels") {
			content = "<Relationships>"
			for relation := range strings.FieldsSeq(parts[i+1]) {
				is := strings.Split(relation, "=")
				mode := map[bool]string{true: "External"}[is[1] == "hyperlink"]
				content += fmt.Sprintf(`<Relationship Id=%q Type="urn:a/%s" Target=%q TargetMode=%q/>`, is[0], is[1], is[2], mode)
			}
			content += "</Relationships>"
		}
		must(must(writer.Create(parts[i])).Write([]byte(content)))
	}
	return must(packed.Bytes, writer.Close())()
}

func wordFile(body string) []byte {
	return zipped("word/document.xml", "<document><body>"+body+"</body></document>",
		"word/_rels/document.xml.rels", "s=styles=styles.xml n=numbering=numbering.xml f=footnotes=notes.xml l=hyperlink=https://e.test/tea",
		"word/styles.xml", `<styles><style styleId="Titre2"><name val="heading 2"/></style></styles>`,
		"word/notes.xml", `<footnotes><footnote id="0"><p/></footnote><footnote id="5"><p><r><t>A note</t></r></p></footnote></footnotes>`,
		"word/numbering.xml", `<numbering><abstractNum abstractNumId="0"><lvl ilvl="0"><numFmt val="decimal"/><lvlText val="%1."/></lvl>
			<lvl ilvl="1"><numFmt val="bullet"/></lvl><lvl ilvl="2"><numFmt val="lowerLetter"/><lvlText val="%1(%3)"/></lvl></abstractNum>
			<num numId="1"><abstractNumId val="0"/></num></numbering>`)
}

const wordBody = `<p><pPr><pStyle val="Titre2"/></pPr><r><t>Tea</t></r></p>
	<p><r><rPr><b/></rPr><t>Wa</t></r><r><rPr><b/></rPr><t>rm</t></r><del><r><t>gone</t></r></del><r><rPr><vanish/></rPr><t>hidden</t></r>
	<ins><r><t> the </t></r></ins><hyperlink r:id="l"><r><t>pot</t></r></hyperlink><r><footnoteReference id="5"/><t> </t></r>
	<oMath><f><num><r><t>1</t></r></num><den><r><t>2</t></r></den></f></oMath></p>
	<p><pPr><numPr><numId val="1"/></numPr></pPr><r><t>one</t></r></p>
	<p><pPr><numPr><ilvl val="1"/><numId val="1"/></numPr></pPr><r><t>inner</t></r></p>
	<p><pPr><numPr><numId val="1"/></numPr></pPr><r><t>two</t></r></p>
	<p><pPr><numPr><ilvl val="2"/><numId val="1"/></numPr></pPr><r><t>clause</t></r></p>
	<tbl><tr><tc><tcPr><gridSpan val="2"/></tcPr><p><r><t>A</t></r></p></tc><tc><p><r><t>B</t></r></p></tc></tr>
	<tr><tc><tcPr><vMerge val="restart"/></tcPr><p><r><t>x</t></r></p></tc><tc><p><r><t>1</t></r></p></tc><tc><p/></tc></tr>
	<tr><tc><tcPr><vMerge/></tcPr><p/></tc><tc><p/></tc><tc><p><r><t>2</t></r></p></tc></tr></tbl>`

const editedBody = `<p><pPr><numPr><numId val="1"/></numPr><rPr><del/></rPr></pPr><del><r><delText>gone</delText></r></del></p>
	<p><pPr><numPr><numId val="1"/></numPr></pPr><r><t>Take 10</t></r><r><rPr><vertAlign val="superscript"/></rPr><t>−</t></r>
	<r><rPr><i/><vertAlign val="superscript"/></rPr><t>3</t></r><r><t> of 5 </t><sym font="Symbol" char="F06D"/><t>g </t>
	<AlternateContent><Choice><symEx char="1F60A"/></Choice><Fallback><t>?</t></Fallback></AlternateContent>
	<drawing><txbxContent><p><r><t>Aside</t></r></p></txbxContent></drawing><t> now.</t></r></p>
	<p><pPr><numPr><numId val="1"/></numPr></pPr><r><drawing><docPr descr="A kettle"/></drawing><t> </t>
	<fldChar><ffData><checkBox><default val="0"/><checked/></checkBox></ffData></fldChar></r></p>
	<p><pPr><pStyle val="Code"/></pPr><r><t>if x:</t></r></p><p><pPr><pStyle val="Code"/></pPr><r><t>  go()</t></r></p>`

const drawnShapes = `<pic><nvPicPr><cNvPr descr="A kettle"/></nvPicPr></pic>
	<graphicFrame><graphic><graphicData><chart r:id="d"/></graphicData></graphic></graphicFrame>`

func slideFile(shapes string) []byte {
	return zipped("ppt/p.xml", `<presentation><sldIdLst><sldId id="9" r:id="b"/><sldId r:id="a"/></sldIdLst></presentation>`,
		"ppt/_rels/p.xml.rels", "a=slide=slides/1.xml b=slide=/ppt/slides/2.xml",
		"ppt/slides/1.xml", `<sld><cSld><spTree><sp><txBody><p><r><t>End</t></r></p></txBody></sp></spTree></cSld></sld>`,
		"ppt/slides/2.xml", "<sld><cSld><spTree>"+shapes+"</spTree></cSld></sld>", "ppt/slides/_rels/2.xml.rels",
		"n=notesSlide=../n.xml c=chart=../c.xml d=chart=../d.xml",
		"ppt/d.xml", `<chartSpace><ser><tx><v>Share</v></tx><cat><formatCode>d mmm yyyy</formatCode><pt idx="0"><v>46023</v></pt></cat>
			<val><formatCode>0%</formatCode><pt idx="0"><v>0.25</v></pt></val></ser></chartSpace>`,
		"ppt/n.xml", `<notes><cSld><spTree><sp><nvSpPr><nvPr><ph type="body"/></nvPr></nvSpPr><txBody><p><r><t>Smile</t></r></p></txBody></sp>
			</spTree></cSld></notes>`,
		"ppt/c.xml", `<chartSpace><ser><tx><v>Sales</v></tx><cat><pt idx="0"><v>May</v></pt><pt idx="1"><v>June</v></pt></cat>
			<val><pt idx="1"><v>7</v></pt></val></ser></chartSpace>`)
}

const slideShapes = `<sp><nvSpPr><nvPr><ph idx="1"/></nvPr></nvSpPr><txBody><p><r><t>a</t></r></p><p><pPr lvl="1"/><r><t>b</t></r></p></txBody></sp>
	<sp><nvSpPr><nvPr><ph type="title"/></nvPr></nvSpPr><txBody><p><r><t>Plan</t></r></p></txBody></sp>
	<sp><nvSpPr><nvPr><ph type="sldNum"/></nvPr></nvSpPr><txBody><p><r><t>1</t></r></p></txBody></sp>
	<graphicFrame><graphic><graphicData><chart r:id="c"/></graphicData></graphic></graphicFrame>`

func workbook(t *testing.T) []byte {
	book := excelize.NewFile()
	defer book.Close()
	for _, err := range []error{
		book.SetSheetRow("Sheet1", "B1", &[]any{"Stock"}), book.SetSheetRow("Sheet1", "B3", &[]any{"Tea", "Day", "Share"}),
		book.SetSheetRow("Sheet1", "B4", &[]any{"Assam", 46023, 0.25}), book.SetSheetRow("Sheet1", "D5", &[]any{3}),
		book.SetCellFormula("Sheet1", "C5", "1+1"), book.SetCellRichText("Sheet1", "D6", []excelize.RichTextRun{
			{Text: "10"}, {Text: "3", Font: &excelize.Font{VertAlign: "superscript"}},
		}),
		book.MergeCell("Sheet1", "B4", "B5"), book.SetCellHyperLink("Sheet1", "B4", "https://e.test/assam", "External"),
		book.SetCellStyle("Sheet1", "C4", "C4", must(book.NewStyle(&excelize.Style{NumFmt: 14}))),
		book.SetCellStyle("Sheet1", "D4", "D4", must(book.NewStyle(&excelize.Style{NumFmt: 9}))),
	} {
		if err != nil {
			t.Fatal(err)
		}
	}
	return must(book.WriteToBuffer()).Bytes()
}

const (
	rss = `<?xml version="1.0"?><rss xmlns:atom="http://www.w3.org/2005/Atom"><channel><title>News</title><atom:link rel="self" href="/f"/>
		<item><title>A &lt; B</title><link>/a</link><description>&lt;b>Hot&lt;/b></description></item></channel></rss>`
	atomFeed = `<feed xmlns="http://www.w3.org/2005/Atom"><title>News</title><entry><title>A</title><link href="/a"/><updated>2026</updated>
		<content type="xhtml"><div><p>x <i>y</i></p></div></content></entry></feed>`
)

func TestFormats(t *testing.T) {
	for _, c := range []struct{ name, data, want string }{
		{"word", string(wordFile(wordBody)), "## Tea\n\n**Warm** the [pot](https://e.test/tea)\\[1\\] $\\frac{1}{2}$\n\n1. one\n   - inner\n2. two\n\n" +
			"2(a) clause\n\n| A | A | B |\n| --- | --- | --- |\n| x | 1 |  |\n| x |  | 2 |\n\n1. A note"},
		{"slides", string(slideFile(slideShapes)),
			"## Plan\n\n- a\n  - b\n\n|  | May | June |\n| --- | --- | --- |\n| Sales |  | 7 |\n\n> Smile\n\n## Slide 2\n\nEnd"},
		{"sheets", string(workbook(t)), "## Sheet1\n\nStock\n\n| Tea | Day | Share |\n| --- | --- | --- |\n" +
			"| [Assam](https://e.test/assam) | 2026-01-01 | 25% |\n| Assam | =1+1 | 3 |\n|  |  | 10^3 |"},
		{"a.csv", "\ufeffa;b\r\n\"1;\n<i>\";2\r\n", "| a | b |\n| --- | --- |\n| 1;<br>\\<i> | 2 |"},
		{"edited", string(wordFile(editedBody)), "1. Take 10^−3 of 5 μg 😊 now.\n\n   Aside\n2. ![A kettle]() ☒\n\n```\nif x:\n  go()\n```"},
		{"drawn", string(slideFile(drawnShapes)), "## Slide 1\n\n![A kettle]()\n\n|  | 1 Jan 2026 |\n| --- | --- |\n| Share | 25% |\n\n" +
			"> Smile\n\n## Slide 2\n\nEnd"},
		{"excel.csv", "caf\xe9,\x80\n1,2", "| café | € |\n| --- | --- |\n| 1 | 2 |"},
		{"a.json", `{"a": "<b>"}`, "```json\n{\"a\": \"<b>\"}\n```"},
		{"a.txt", "# not *marked*\nhttps://e.test/a.\n\n  laid   out",
			"\\# not \\*marked\\*  \n[https://e.test/a](https://e.test/a).\n\n```\n  laid   out\n```"},
		{"a.md", "# Tea\n\n* [b](b.md)<script>x</script>", "# Tea\n\n- [b](https://e.test/b.md)"},
		{"rss", rss, "# News\n\n## [A < B](https://e.test/a)\n\n**Hot**"},
		{"atom", atomFeed, "# News\n\n## [A](https://e.test/a)\n\n2026\n\nx *y*"},
	} {
		if got, err := markdownOf(t.Context(), c.name, []byte(c.data)); got != c.want || err != nil {
			t.Errorf("%s: %v, got\n%s\nwant\n%s", c.name, err, got, c.want)
		}
	}
}

func TestAFileIsKnownByItsFirstBytesBeforeItsType(t *testing.T) {
	for _, c := range []struct {
		name, contentType, start string
		want                     Format
	}{
		{"get.php", "text/html", "%PDF-1.4", PDF}, {"a.pdf", "application/pdf", "<!DOCTYPE html>", 0}, {"a.md", "text/html", "a", 0},
		{"get", "application/octet-stream", string(wordFile("")), Office},
		{"a.zip", "application/zip", "PK\x03\x04" + strings.Repeat("a", 40), 0},
		{"a.md", "text/plain", "a", Markdown}, {"llms.txt", "text/plain", "# A", Markdown}, {"a.txt", "text/plain", "\x00\x01", 0},
		{"s.xml", "text/xml", "<urlset>", 0}, {"f", "text/xml", rss, Feed}, {"a", "application/ld+json", "{", JSON},
	} {
		if got := Recognise(File{"https://e.test/" + c.name, c.contentType}, []byte(c.start)); got != c.want {
			t.Errorf("%s as %s is %d, want %d", c.name, c.contentType, got, c.want)
		}
	}
}

// at draws lines of text downwards from a point.
func at(x, y, size int, lines ...string) string {
	return fmt.Sprintf("BT /F %d Tf %d TL %d %d Td (%s) Tj ET ", size, size*6/5, x, y, strings.Join(lines, ") Tj T* ("))
}

func TestAPDFKeepsItsOrderAndStructure(t *testing.T) {
	margins := func(number int) string { return at(72, 760, 9, "Kettle Handbook") + at(300, 30, 9, fmt.Sprint(number)) }
	left := []string{"Fill the kettle to the mark with water that", "has not stood in the pipe, and put it on",
		"its base before you press the big switch"}
	right := []string{"at the back of the handle. It clicks when", "the water boils, and then turns off auto-",
		"matically so that nothing can go wrong."}
	var columns, table string
	// The file has the two columns row by row.
	for i := range left {
		columns += at(72, 660-12*i, 10, left[i]) + at(320, 660-12*i, 10, right[i])
	}
	for y, row := range [][]string{{"Tea", "Grams", "Minutes"}, {"Green sencha", "4", "2"}, {"Assam", "3", "4"}} {
		for x, text := range row {
			table += at(72+120*x, 600-20*y, 10, text)
		}
	}
	grid := "66 555 360 60 re 66 595 m 426 595 l 66 575 m 426 575 l 186 555 m 186 615 l 306 555 m 306 615 l S "
	file := NewPDF(
		margins(1)+at(72, 700, 20, "Boiling")+columns,
		margins(2)+at(72, 700, 14, "Steps")+at(72, 680, 10, "1. Warm the pot", "2. Pour")+table,
		margins(3)+grid+table+at(72, 500, 10, "\\225 Dry it"),
	)
	const rows = "| Tea | Grams | Minutes |\n| --- | --- | --- |\n| Green sencha | 4 | 2 |\n| Assam | 3 | 4 |"
	want := "# Boiling\n\n" + strings.Replace(strings.Join(append(left, right...), " "), "- ", "", 1) +
		"\n\n## Steps\n\n1. Warm the pot\n2. Pour\n\n" + rows + "\n\n" + rows + "\n\n- Dry it"
	if got, err := markdownOf(t.Context(), "a", []byte(file)); got != want || err != nil {
		t.Errorf("%v, got\n%s\nwant\n%s", err, got, want)
	}
}

func TestAPDFKeepsWhatItsPlacesAndLinesSay(t *testing.T) {
	const form = "/Annots[<</Subtype/Widget/FT/Tx/V(Ann Example)/Rect[110 396 200 410]>><</Subtype/Widget/FT/Btn/AS/Yes/Rect[72 346 82 360]>>]"
	page := "BT /F 10 Tf 72 700 Td (Take 10) Tj /F 7 Tf 4 Ts (-12) Tj /F 10 Tf 0 Ts ( of 101) Tj /F 7 Tf -2 Ts (2) Tj 0 Ts ET " +
		at(72, 650, 10, "Add") + at(94, 657, 10, "1") + at(94, 643, 10, "2") + "93 652.3 8 0.4 re f " + at(104, 650, 10, "cup") +
		at(72, 600, 10, "Was 89") + "92 602.5 13 0.5 re f q 100 0 0 100 72 450 cm BI /W 1 /H 1 /BPC 8 /CS /G ID a EI Q " +
		at(72, 400, 10, "Name:") + at(90, 350, 10, "Agreed") + at(72, 40, 10, "2026")
	// The reader mends the table of offsets.
	file := strings.Replace(NewPDF(page), "/MediaBox", form+"/MediaBox", 1)
	const want = "Take 10^-12 of 101_2\n\nAdd 1/2 cup\n\nWas ~~89~~\n\n![]()\n\nName: Ann Example\n\n☑ Agreed\n\n2026"
	if got, err := markdownOf(t.Context(), "a", []byte(file)); got != want || err != nil {
		t.Errorf("%v, got\n%s\nwant\n%s", err, got, want)
	}
}

const picture = "q 612 0 0 792 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G ID a EI Q"

func TestAFileThatCannotBeReadSaysWhy(t *testing.T) {
	text := NewPDF(at(72, 700, 10, "Tea"))
	key := strings.Repeat("a", 32)
	locked := strings.Replace(text, "/Root", fmt.Sprintf("/ID[(a)(a)]/Encrypt<</Filter/Standard/V 1/R 2/P -4/O(%s)/U(%[1]s)>>/Root", key),
		1)
	for says, data := range map[string]string{
		"needs OCR": NewPDF(picture), "locked with a password": locked, "PDF is damaged": text[:60],
		"limit is 2000": NewPDF(make([]string, 2001)...), "Office file is damaged": string(wordFile(wordBody))[:300],
		"limit of 128 MiB": string(wordFile(strings.Repeat(" ", 129<<20))), "200 deep": string(wordFile(strings.Repeat("<p>", 300))),
		"feed is damaged": rss[:150],
	} {
		if _, err := markdownOf(t.Context(), "a", []byte(data)); err == nil || !strings.Contains(err.Error(), says) {
			t.Errorf("err = %v, want %q", err, says)
		}
	}
	if page, err := Convert(t.Context(), File{}, []byte(NewPDF(at(72, 700, 10, "Tea"), picture)),
		time.Minute); !strings.Contains(page.Lacks, "page 2") {
		t.Errorf("a scanned page gave %q, %v", page.Lacks, err)
	}
}

func TestASlowPDFIsStoppedAndHarmsNoOther(t *testing.T) {
	slow := NewPDF(strings.Repeat("0 0 m 9 9 l S ", 500_000))
	if _, err := Convert(t.Context(), File{}, []byte(slow), 20*time.Millisecond); err == nil ||
		!strings.Contains(err.Error(), "took more than 20ms") {
		t.Errorf("err = %v", err)
	}
	if got, err := markdownOf(t.Context(), "a", []byte(NewPDF(at(72, 700, 10, "Tea")))); got != "Tea" {
		t.Errorf("the next file gave %q, %v", got, err)
	}
}

// A file may be refused, but no reader may panic, or write a script.
func FuzzReaders(f *testing.F) {
	for kind, seed := range []string{wordBody, slideShapes, rss, "a,b\n\"c\",d", "a\n\n  b https://e.test", "---\na: b\n---\n# c"} {
		f.Add(uint8(kind), seed)
	}
	f.Add(uint8(0), editedBody)
	f.Add(uint8(1), drawnShapes)
	f.Add(uint8(2), atomFeed)
	f.Fuzz(func(t *testing.T, kind uint8, content string) {
		data := []byte(content)
		if pack := []func(string) []byte{wordFile, slideFile}; kind%6 < 2 {
			data = pack[kind%6](content)
		}
		name := []string{"a", "a", "a", "a.csv", "a.txt", "a.md"}[kind%6]
		if got, _ := markdownOf(t.Context(), name, data); strings.Contains(got, "](javascript:") && !strings.Contains(got, "`") &&
			!strings.Contains(got, `\](`) {
			t.Errorf("got %q", got)
		}
	})
}
