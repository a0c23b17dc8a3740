package selectors_test

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/yoink-browser/yoink/selectors"
)

func TestMatchFields(t *testing.T) {
	doc := parseHTML(t, `<meta charset=utf-8><p><a HREF=" /a" rel=next>&nbsp;Next
		<b>page</b><script>x</script><style>y</style></a><a name=end></a></p>
		<svg viewBox="0 0 1 1"><a xlink:href=/old></a><a xlink:href=/old href=/new></a></svg>
		<ul><li data-id=1>/one</li><li data-id=1> /two </li></ul>`)
	next := selectors.Match{Value: " /a", Attribute: "href", Text: "Next page", Rel: "next"}
	for _, c := range []struct {
		selector, attribute string
		want                []selectors.Match
	}{
		{"p a", "HREF", []selectors.Match{next}},
		{"//a/@href", "src", []selectors.Match{next}},
		{"//a/@href >> nth=0", "", []selectors.Match{next}},
		{"//a/@href >> ..", "", nil},
		{"p a", "", []selectors.Match{{Value: "Next page", Text: "Next page", Rel: "next"}, {}}},
		{"svg a", "href", []selectors.Match{{Value: "/old", Attribute: "xlink:href"}, {Value: "/new", Attribute: "href"}}},
		{"svg", "viewBox", []selectors.Match{{Value: "0 0 1 1", Attribute: "viewBox"}}},
		{"svg", "viewbox", nil},
		{"//li/text()", "href", []selectors.Match{{Value: "/one", Text: "/one"}, {Value: " /two ", Text: "/two"}}},
		{"xpath=substring-after(//li, '/')", "href", []selectors.Match{{Value: "one"}}},
		{"li >> xpath=concat('/🎁', @data-id)", "href", []selectors.Match{{Value: "/🎁1"}, {Value: "/🎁1"}}},
	} {
		if got, err := collect(t, doc, c.selector, c.attribute); err != nil || !slices.Equal(got, c.want) {
			t.Errorf("%#q with %q = %+v, %v, want %+v", c.selector, c.attribute, got, err, c.want)
		}
	}
}

func TestLegacyEncodingIsReported(t *testing.T) {
	got, err := collect(t, parseHTML(t, "<meta charset=sjis><a href=x>"), "a", "href")
	if err != nil || got[0].Encoding != "shift_jis" {
		t.Errorf("got %+v, %v, want shift_jis", got, err)
	}
}

func TestDoubtfulAnswersAreLeftToABrowser(t *testing.T) {
	for _, c := range []struct{ page, selector string }{
		{"<iframe srcdoc='<a href=x>'></iframe>", "a"},
		{"<iframe src='data:text/html,<a href=x>'></iframe>", "//a"},
		{"<p><template shadowrootmode=closed><a href=x></template>", "a"},
		{"<a title=t href=x>", "//a/@*[1]"},
		{"<a href=x>", "//a[string(1 div 3)]"},
		{"<a href=x>", "a:hover"},
		{"<a href=x>", `[title*=" "]`},
		{"<a href=x>ab", "text=/(?<=a)b/"},
		{"<a href=x>🎁", "text=/^.$/"},
	} {
		if got, err := values(t, parseHTML(t, c.page), c.selector, "href"); got != nil || !errors.Is(err, selectors.ErrNeedsBrowser) {
			t.Errorf("%#q on %s = %v, %v, want only ErrNeedsBrowser", c.selector, c.page, got, err)
		}
	}
}

// endingContext ends once it has been asked a number of times, so that it ends in the middle of a search.
type endingContext struct {
	context.Context
	asksLeft int
}

func (c *endingContext) Err() error {
	if c.asksLeft--; c.asksLeft < 0 {
		return context.Canceled
	}
	return nil
}

func TestContextEndsASearch(t *testing.T) {
	doc := parseHTML(t, strings.Repeat("<p><a href=x>x</a></p>", 2000))
	for _, source := range []string{"p b", "text=y", "//a[count(following::a) < 0]"} {
		sel, err := selectors.Parse(source)
		if err != nil {
			t.Fatal(err)
		}
		for _, err = range doc.Matches(&endingContext{t.Context(), 2}, sel, "href") {
			break
		}
		if !errors.Is(err, context.Canceled) {
			t.Errorf("%#q gave %v, want the context's error", source, err)
		}
	}
}
