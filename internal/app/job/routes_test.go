package job

import (
	"encoding/json"
	"testing"
)

func TestRoutes(t *testing.T) {
	_, file, err := apply(t, `x-shop: &shop {strategy: same-domain, limit: 9}
routes:
  default:
    follow:
      - {selector: a.item, label: my_product, <<: *shop, limit: 5}
      - xpath: "//a[@rel='next']"
        attribute: data-href
        base_url: https://e.test/
        transform: r => r
        user-data: {id: 9007199254740993}
        keep-fragments: true
        include: '*/p/*'
        exclude: ['a,b']
        skip-extensions: pdf, png
        allowed_domains: [e.test, f.test]
  my_product:
    follow: {css: a}
    fields: {sale_price: .price}
  end:
`, nil)
	if err != nil {
		t.Fatal(err)
	}
	const want = `{"default":{"follow":[{"selector":"a.item","label":"my_product","strategy":"same-domain","limit":5},` +
		`{"xpath":"//a[@rel='next']","attribute":"data-href","base_url":"https://e.test/","transform":"r =\u003e r",` +
		`"user_data":{"id":9007199254740993},"keep_fragments":true,"include":["*/p/*"],"exclude":["a,b"],` +
		`"skip_extensions":["pdf","png"],"allowed_domains":["e.test","f.test"]}]},"end":{},` +
		`"my_product":{"follow":[{"css":"a"}],"fields":{"sale_price":".price"}}}`
	if got, err := json.Marshal(file.Routes); string(got) != want {
		t.Errorf("got %s, %v\nwant %s", got, err, want)
	}
	if route := file.Routes["default"]; route.Line != 3 || route.Follow[1].Line != 6 {
		t.Errorf("the lines are %d and %d", route.Line, route.Follow[1].Line)
	}
}

func TestRouteErrors(t *testing.T) {
	for text, want := range map[string]string{
		"  a:\n    folow: []":                    `line 3: unknown key "folow" in a route: did you mean "follow"?`,
		"  a:\n    follow:\n    - selecter: a":   `line 4: unknown key "selecter" in a follow entry: did you mean "selector"?`,
		"  a: {follow: {depth: 1}}":              "choose from allowed-domains, attribute",
		"  a: {follow: {css: a, xpath: //a}}":    "only one of selector, css and xpath",
		"  a: {follow: {limit: -1}}":             "0 or more",
		"  a: {follow: {keep-fragments: 2}}":     "true or false",
		"  a: {follow: [a.item]}":                "such as {selector: a.item}",
		"  a:\n    follow:\n    -":               "this follow entry is empty",
		"  a:\n    fields:\n      price: #price": "line 4: price has no value",
		"  a:\n    fields:\n      b:\n        selector: b\n        fields:\n          c: {type: numbr}": `line 7: field "b.c": "numbr" is not a type`,
		"  a: {fields: {b: {selecter: b}}}":                     `unknown key "selecter" in a field: did you mean "selector"?`,
		"  a: {fields: &f {b: {selector: b, fields: *f}}}":      "too large or too deep",
		"  a:\n    steps:\n    - press: Tab\n    - fill: input": "line 5: this step needs a value",
		"  a: {steps: [{click: a, with: b}]}":                   "with goes with fill and select",
		"  a: {steps: [{fill: a, with: '${SECRET}'}]}":          "only those of login",
		"  a: {}\n  a: {}":                                      `line 3: duplicate key "a"`,
		"  - a":                                                 "routes takes lines of the form",
		"  book:\n    follow:\n    - label: boko":               `line 4: the label "boko" names no route: did you mean "book"?`,
	} {
		_, _, err := apply(t, "routes:\n"+text, nil)
		wantError(t, err, want)
	}
}

func TestTheDefaultRouteDoesNotExcuseALabel(t *testing.T) {
	if _, _, err := apply(t, "routes: {default: {follow: {label: other}}}", nil); err == nil {
		t.Error("a label with no route was accepted")
	}
}

func TestLoginFillsInItsVariables(t *testing.T) {
	_, file, err := apply(t, "login:\n  url: ${SITE}/in\n  until: b\n  steps: [{fill: a, with: '$x $${A} ${A}'}, {script: '`${A}`'}]", nil)
	if err != nil {
		t.Fatal(err)
	}
	login, err := file.Login(func(name string) (string, bool) { return "${" + name + "!}", true })
	if got := login.URL + login.Steps[0].With + login.Steps[1].Script; err != nil || got != "${SITE!}/in$x ${A} ${A!}`${A}`" {
		t.Errorf("got %s, %v", got, err)
	}
}
