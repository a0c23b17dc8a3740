package fields

import (
	"encoding/json"
	"errors"
	"strings"
	"testing"

	"github.com/yoink-browser/yoink/selectors"
)

const product = `<html lang=de><h1>Kettle</h1><b>1.299 €</b><meta content=1.299><img src=a.jpg><img src=/b.jpg><p id=code>Ref. no. K-77</p>
<table><tr data-id=1><td><i>Ann</i><td><u>5 stars</u><tr data-id=2><td><i>Bo</i></table><div id=about><p>One</p><p><a href=x>Two</a></p></div>
<ul><li>$19<sup>99</sup><li><span>1.299</span><span>05</span> €<li>19, <sup>50</sup><li><mark>19</mark>99<li>1<span>99</span>9<li><span>10</span> <span>12</span></ul>
<dl><div><dt>a<dd><q>1</q><q>2</q><dd><q>3</q></div><div><dt>b</div><div><dt>c<dd><q>4</q></div></dl>
<script type=application/ld+json>[{"@type":"ItemList","item":{"@type":"Product","sku":"other","color":"red"}},{"@graph":[{"@id":"#b","name":"Acme"},
{"@type":["Thing","https://schema.org/Product"],"sku":"K77","name":"A &amp; B ?a&copy=1","brand":{"@id":"#b"},"image":["c.jpg"],"text":"a <b>b</b>",
"offers":[{"price":"1.250"},{"price":2}]}]}]</script>`

func read(t *testing.T, spec string) (Result, error) {
	t.Helper()
	var fields map[string]Field
	if err := json.Unmarshal([]byte(`{"f":`+spec+`}`), &fields); err != nil {
		t.Fatal(err)
	}
	set, err := Compile(fields)
	if err != nil {
		return Result{}, err
	}
	page, err := selectors.ParseHTML(strings.NewReader(product), "https://e.test/p/1", "text/html; charset=utf-8")
	if err != nil {
		t.Fatal(err)
	}
	return set.Read(t.Context(), page, []Response{
		{"https://e.test/stock?1", []byte(`{"stores":[{"left":1}]}`)},
		{"https://e.test/stock?2", []byte(`{"stores":[{"left":4},{"left":9007199254740993}]}`)},
		{"https://e.test/other", []byte(`<p>`)},
	})
}

func TestValues(t *testing.T) {
	for spec, want := range map[string]string{
		`"#about"`:                                                     `"OneTwo"`,
		`{"selector":"#about"}`:                                        `"One Two"`,
		`{"selector":"s"}`:                                             `null`,
		`{"selector":"s","all":true}`:                                  `[]`,
		`{"selector":"s","type":"exists"}`:                             `false`,
		`{"selector":"img","type":"exists","required":true}`:           `true`,
		`{"selector":"b","type":"number"}`:                             `1299`,
		`{"selector":"meta","attribute":"content","type":"number"}`:    `1.299`,
		`{"selector":"img","attribute":"src","type":"url","all":true}`: `["https://e.test/p/a.jpg","https://e.test/b.jpg"]`,
		`{"selector":"h1, p","regex":"no\\. (\\S+)"}`:                  `"K-77"`,
		`{"selector":"td","type":"html"}`:                              `"<td><i>Ann</i></td>"`,
		`{"selector":"#about","type":"markdown"}`:                      `"One\n\n[Two](https://e.test/p/x)"`,
		`{"selector":"tr","all":true,"fields":{"id":{"attribute":"data-id"},"n":{"selector":"u","type":"number"},"who":"//i"}}`:                        `[{"id":"1","n":5,"who":"Ann"},{"id":"2","n":null,"who":"Bo"}]`,
		`{"selector":"dl div","all":true,"fields":{"d":{"selector":"dd","all":true,"fields":{"q":{"selector":"q","all":true},"last":"q >> nth=-1"}}}}`: `[{"d":[{"last":"2","q":["1","2"]},{"last":"3","q":["3"]}]},{"d":[]},{"d":[{"last":"4","q":["4"]}]}]`,
		`{"selector":"dl div","all":true,"fields":{"d":{"selector":"dd","fields":{"q":"q"}}}}`:                                                         `[{"d":{"q":"1"}},{"d":null},{"d":{"q":"4"}}]`,
		`{"selector":"li","type":"number","all":true}`:                                                                                                 `[19.99,1299.05,19.5,1999,1999,10]`,
		`{"selector":"li"}`:                                                                 `"$19 99"`,
		`{"jsonld":"Product.color"}`:                                                        `null`,
		`{"jsonld":"Product.sku","all":true}`:                                               `["K77","other"]`,
		`{"jsonld":"Product.name"}`:                                                         `"A & B ?a&copy=1"`,
		`{"jsonld":"Product.sku"}`:                                                          `"K77"`,
		`{"jsonld":"Product.brand.0.name"}`:                                                 `"Acme"`,
		`{"jsonld":"Product.image","type":"url"}`:                                           `"https://e.test/p/c.jpg"`,
		`{"jsonld":"Product.text","type":"markdown"}`:                                       `"a **b**"`,
		`{"jsonld":"Product.offers.price","type":"number","all":true}`:                      `[1.25,2]`,
		`{"response":"*/stock*","path":"stores.1.left"}`:                                    `9007199254740993`,
		`{"response":"*/stock*","path":"stores.0.left"}`:                                    `4`,
		`{"response":"*/stock?1","path":"stores"}`:                                          `[{"left":1}]`,
		`{"response":"*/stock*","path":"stores","all":true,"fields":{"n":{"path":"left"}}}`: `[{"n":1},{"n":4},{"n":9007199254740993}]`,
	} {
		result, err := read(t, spec)
		var got strings.Builder
		encoder := json.NewEncoder(&got)
		encoder.SetEscapeHTML(false)
		if errors.Join(err, encoder.Encode(result.Data["f"])) != nil || got.String() != want+"\n" || result.Warnings != nil {
			t.Errorf("%s: got %s %v %v, want %s", spec, &got, result.Warnings, err, want)
		}
	}
}

func TestWarnings(t *testing.T) {
	for spec, want := range map[string]string{
		`{"selector":"h1","type":"number"}`:         `"Kettle" is not read as a number`,
		`{"response":"other"}`:                      "not JSON",
		`{"jsonld":"Product.offers","type":"text"}`: "make the path longer",
	} {
		if result, err := read(t, spec); err != nil || result.Data["f"] != nil || !strings.Contains(strings.Join(result.Warnings, ""), want) {
			t.Errorf("%s: got %v, %v", spec, result, err)
		}
	}
}

func TestErrorsNameTheFieldAndTheCause(t *testing.T) {
	for spec, want := range map[string]string{
		`{}`:                                            `field "f": it needs a selector`,
		`{"selector":"a","jsonld":"A"}`:                 "only one of",
		`{"selector":"a","type":"int"}`:                 `"int" is not a type`,
		`{"selector":"a","path":"b"}`:                   "path goes with",
		`{"jsonld":"A.b[0]"}`:                           "not a path",
		`{"jsonld":"A","fields":{"g":"a"}}`:             `field "f.g": its parent reads JSON`,
		`{"selector":"a","fields":{"g":{"regex":"("}}}`: `field "f.g": regex`,
		`{"selector":"a:visible"}`:                      selectors.ErrNeedsBrowser.Error(),
		`{"selector":"tr","all":true,"fields":{"g":{"selector":"u","required":true}}}`: "the required field f.g has no value",
	} {
		if _, err := read(t, spec); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v", spec, err)
		}
	}
}

func TestTheShortFormIsAStringInJSON(t *testing.T) {
	got, err := json.Marshal([]Field{{Selector: "a", Type: Plain}, {Selector: "a"}})
	if err != nil || string(got) != `["a",{"selector":"a"}]` {
		t.Errorf("got %s, %v", got, err)
	}
}
