package browser_test

import (
	"reflect"
	"strings"
	"testing"

	"github.com/yoink-browser/yoink/fields"
	"github.com/yoink-browser/yoink/internal/testsite"
	"github.com/yoink-browser/yoink/selectors"
)

func TestFieldsAreTheSameWithAndWithoutABrowser(t *testing.T) {
	t.Parallel()
	const markup = `<html lang=de><div id=a title='"&lt;'><p>It's&nbsp;<b>1.299</b><br>€</p><noscript><p>No</p></noscript><template>t</template>
<a href=x>x</a></div><s>19 <sup>99</sup></s><s>19<i>05</i></s><s>1 <i>20</i></s><table><tr><td>a<td>1<tr><td>b</table><script type=application/ld+json>{"@type":"Product","sku":"K"}</script>`
	set, err := fields.Compile(map[string]fields.Field{
		"text":     {Selector: "#a", Required: true},
		"html":     {Selector: "#a", Type: fields.HTML, Required: true},
		"markdown": {Selector: "#a", Type: fields.Markdown, Required: true},
		"number":   {Selector: "b", Type: fields.Number, Required: true},
		"cents":    {Selector: "s", Type: fields.Number, All: true},
		"linked":   {Selector: "div, tr", All: true, Fields: map[string]fields.Field{"own": {Attribute: "title"}, "to": {Selector: "//a", Type: fields.URL}}},
		"url":      {Selector: "a", Type: fields.URL, Required: true},
		"sku":      {JSONLD: "Product.sku", Required: true},
		"rows":     {Selector: "tr", All: true, Fields: map[string]fields.Field{"cells": {Selector: "td", All: true, Required: true}}},
	})
	if err != nil {
		t.Fatal(err)
	}
	page := open(t, shared, testsite.New(t, testsite.Pages{"/": markup}).URL)
	document, err := selectors.ParseHTML(strings.NewReader(markup), page.URL(), "text/html; charset=utf-8")
	if err != nil {
		t.Fatal(err)
	}
	want, err := set.Read(t.Context(), document, nil)
	if err != nil {
		t.Fatal(err)
	}
	if got, err := set.Read(t.Context(), page, nil); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, %v\nwant %v", got, err, want)
	}
}
