package jsonld

import (
	"strings"
	"testing"
)

func TestWhatTemplatesLeaveInAScriptIsForgiven(t *testing.T) {
	const object = `{"@type": "Product", "sku": "K//4,} a"}`
	for _, script := range []string{
		object, "// by the theme\n" + object, "/* a */" + object + "// b", "<!--" + object + "-->", "//<![CDATA[\n" + object + "\n//]]>",
		"/*<![CDATA[*/" + object + "/*]]>*/", "<![CDATA[" + object + "]]>", object + ";", "[" + object + ",]",
		strings.Replace(object, " a", "\na", 1), strings.Replace(object, `a"`, `a", /* last */`, 1),
	} {
		graph := Parse([]string{script, " "})
		if found := graph.OfType("Product", false); graph.Broken || len(found) != 1 || found[0]["sku"] != "K//4,} a" {
			t.Errorf("%q: got %v, broken: %v", script, found, graph.Broken)
		}
	}
	for _, script := range []string{`{"sku": K}`, strings.Repeat("[", 5_000_000)} {
		if !Parse([]string{script}).Broken {
			t.Errorf("%.20q is not reported", script)
		}
	}
}
