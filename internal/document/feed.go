package document

import (
	"bytes"
	"cmp"
	"encoding/xml"
	"fmt"
	"html"
	"slices"
	"strings"

	"golang.org/x/net/html/charset"
)

// An entry is a feed, its channel or one of its items, in RSS 1, RSS 2 or Atom.
type entry struct {
	Titles []markup `xml:"title"`
	Links  []struct {
		Href string `xml:"href,attr"`
		Rel  string `xml:"rel,attr"`
		Text string `xml:",chardata"`
	} `xml:"link"`
	Enclosure struct {
		URL string `xml:"url,attr"`
	} `xml:"enclosure"`
	PubDate      string   `xml:"pubDate"`
	Date         string   `xml:"date"`
	Published    string   `xml:"published"`
	Updated      string   `xml:"updated"`
	Encoded      []markup `xml:"encoded"`
	Contents     []markup `xml:"content"`
	Descriptions []markup `xml:"description"`
	Summaries    []markup `xml:"summary"`
	Subtitles    []markup `xml:"subtitle"`
	Media        []markup `xml:"group>description"`
	Channel      *entry   `xml:"channel"`
	Items        []entry  `xml:"item"`
	Entries      []entry  `xml:"entry"`
}

type markup struct {
	XMLName xml.Name
	Type    string `xml:"type,attr"`
	Text    string `xml:",chardata"`
	Inner   string `xml:",innerxml"`
}

// firstHTML returns the first of the elements that has any. Extensions add empty ones of the same names.
func firstHTML(elements []markup) string {
	for _, m := range elements {
		isPlain := m.XMLName.Local == "title" || m.XMLName.Space == "http://www.w3.org/2005/Atom"
		switch {
		case m.Type == "xhtml":
			return m.Inner
		case strings.TrimSpace(m.Text) == "":
		case isPlain && m.Type != "html":
			return html.EscapeString(m.Text)
		default:
			return m.Text
		}
	}
	return ""
}

func readFeed(data []byte) (title, body string, err error) {
	decoder := xml.NewDecoder(bytes.NewReader(data))
	decoder.Strict, decoder.Entity, decoder.CharsetReader = false, xml.HTMLEntity, charset.NewReaderLabel
	var root entry
	if err := decoder.Decode(&root); err != nil {
		return "", "", fmt.Errorf("the feed is damaged: %w", err)
	}
	var out strings.Builder
	feed := cmp.Or(root.Channel, &root)
	feed.write(&out, "h1")
	items := slices.Concat(root.Items, root.Entries)
	if root.Channel != nil {
		items = append(items, root.Channel.Items...)
	}
	for _, item := range items {
		item.write(&out, "h2")
	}
	return html.UnescapeString(firstHTML(feed.Titles)), out.String(), nil
}

func (e *entry) write(out *strings.Builder, headingTag string) {
	title := firstHTML(e.Titles)
	for _, link := range e.Links {
		if href := html.EscapeString(strings.TrimSpace(cmp.Or(link.Href, link.Text))); href != "" &&
			(link.Rel == "" || link.Rel == "alternate") {
			title = `<a href="` + href + `">` + cmp.Or(title, href) + "</a>"
			break
		}
	}
	date := html.EscapeString(cmp.Or(e.PubDate, e.Published, e.Date, e.Updated))
	text := firstHTML(slices.Concat(e.Encoded, e.Contents, e.Descriptions, e.Summaries, e.Subtitles, e.Media))
	if e.Enclosure.URL != "" {
		text += fmt.Sprintf(`<p><a href="%s">%[1]s</a></p>`, html.EscapeString(e.Enclosure.URL))
	}
	fmt.Fprintf(out, "<section><%s>%s</%[1]s><p>%[3]s</p><div>%s</div></section>\n", headingTag, title, date, text)
}
