package crawl

import (
	"context"
	"fmt"
	"maps"
	"strings"
	"testing"

	"github.com/yoink-browser/yoink/extract"
	"github.com/yoink-browser/yoink/internal/engine/visit"
	"github.com/yoink-browser/yoink/internal/testsite"
)

// wordCount is a whole feature: it saves each page's number of words, and follows no link to a draft.
var wordCount = visit.Feature{
	Content: func(_ context.Context, v *visit.Visit) error {
		return v.Save("words", len(strings.Fields(v.Record.Text)))
	},
	Link: func(_ context.Context, _ *visit.Visit, link visit.Link) extract.Reason {
		if strings.HasSuffix(link.Request.URL, "/draft") {
			return "draft"
		}
		return ""
	},
}

func TestAFeatureTakesOneLine(t *testing.T) {
	site := testsite.New(t, testsite.Pages{"/": "<a href=/a>Read</a> <a href=/draft>on</a>", "*": "one two three"})
	c, err := New(t.Context(), Options{StartURLs: []string{site.URL + "/"}})
	if err != nil {
		t.Fatal(err)
	}
	defer c.Close()
	c.visitor = c.newVisitor(append(c.features(), wordCount))
	got := map[string]string{}
	err = c.Run(t.Context(), func(r *Record) error {
		got[strings.TrimPrefix(r.URL, site.URL)] = fmt.Sprint(r.Data["words"])
		return nil
	})
	counts, _ := c.Counts(t.Context())
	if err != nil || !maps.Equal(got, map[string]string{"/": "2", "/a": "3"}) || counts.Dropped["draft"] != 1 {
		t.Errorf("words = %v, dropped = %v, error = %v", got, counts.Dropped, err)
	}
}

func TestAFeatureThatPanicsFailsOnlyItsPage(t *testing.T) {
	site := testsite.New(t, testsite.Pages{"/": testsite.Links("/bad", "/good"), "/bad": "bad", "/good": "good"})
	c, err := New(t.Context(), Options{StartURLs: []string{site.URL + "/"}})
	if err != nil {
		t.Fatal(err)
	}
	defer c.Close()
	c.visitor = c.newVisitor(append(c.features(), visit.Feature{Content: func(_ context.Context, v *visit.Visit) error {
		if v.Record.Text == "bad" {
			panic("out of range")
		}
		return nil
	}}))
	failed := map[string]bool{}
	err = c.Run(t.Context(), func(r *Record) error {
		failed[strings.TrimPrefix(r.URL, site.URL)] = strings.Contains(r.Error, "out of range")
		return nil
	})
	if err != nil || !maps.Equal(failed, map[string]bool{"/": false, "/bad": true, "/good": false}) {
		t.Errorf("failed = %v, error = %v", failed, err)
	}
}
