package xpath1

import (
	"fmt"
	"math"
)

type signature struct {
	result     Type
	min, max   int
	takesNodes bool
	usage      string
}

var functions = map[string]signature{
	"last":             {Number, 0, 0, false, ""},
	"position":         {Number, 0, 0, false, ""},
	"count":            {Number, 1, 1, true, "nodes"},
	"id":               {Nodes, 1, 1, false, "string"},
	"local-name":       {String, 0, 1, true, "nodes?"},
	"namespace-uri":    {String, 0, 1, true, "nodes?"},
	"name":             {String, 0, 1, true, "nodes?"},
	"string":           {String, 0, 1, false, "value?"},
	"concat":           {String, 2, math.MaxInt, false, "string, string, …"},
	"starts-with":      {Boolean, 2, 2, false, "string, prefix"},
	"contains":         {Boolean, 2, 2, false, "string, part"},
	"substring-before": {String, 2, 2, false, "string, separator"},
	"substring-after":  {String, 2, 2, false, "string, separator"},
	"substring":        {String, 2, 3, false, "string, start, length?"},
	"string-length":    {Number, 0, 1, false, "string?"},
	"normalize-space":  {String, 0, 1, false, "string?"},
	"translate":        {String, 3, 3, false, "string, from, to"},
	"boolean":          {Boolean, 1, 1, false, "value"},
	"not":              {Boolean, 1, 1, false, "value"},
	"true":             {Boolean, 0, 0, false, ""},
	"false":            {Boolean, 0, 0, false, ""},
	"lang":             {Boolean, 1, 1, false, "string"},
	"number":           {Number, 0, 1, false, "value?"},
	"sum":              {Number, 1, 1, true, "nodes"},
	"floor":            {Number, 1, 1, false, "number"},
	"ceiling":          {Number, 1, 1, false, "number"},
	"round":            {Number, 1, 1, false, "number"},
}

// functionAdvice says what to write for the functions of later XPaths and of Scrapy.
var functionAdvice = map[string]string{
	"ends-with":   `substring(@href, string-length(@href) - 3) = '.pdf', or CSS such as a[href$=".pdf"]`,
	"matches":     `contains() or starts-with(), or :text-matches("…") in CSS`,
	"re:test":     `contains() or starts-with(), or :text-matches("…") in CSS`,
	"lower-case":  "translate(., 'ABCDEFGHIJKLMNOPQRSTUVWXYZ', 'abcdefghijklmnopqrstuvwxyz')",
	"upper-case":  "translate(., 'abcdefghijklmnopqrstuvwxyz', 'ABCDEFGHIJKLMNOPQRSTUVWXYZ')",
	"replace":     "translate(), substring-before() or substring-after()",
	"string-join": "concat()",
	"exists":      "the path alone, as in //a[@href]",
	"empty":       "not(…)",
	"has-class":   "contains(concat(' ', normalize-space(@class), ' '), ' name '), or CSS such as .name",
}

// newCall checks a call's name and arguments.
func newCall(name string, args []*Expr) (*Expr, error) {
	f, known := functions[name]
	if advice, ok := functionAdvice[name]; ok {
		return nil, fmt.Errorf("%s() is not in XPath 1.0, which browsers use; write %s", name, advice)
	}
	if !known {
		return nil, fmt.Errorf("%s() is not a function of XPath 1.0, which browsers use", name)
	}
	if len(args) < f.min || len(args) > f.max {
		return nil, fmt.Errorf("%s() has the wrong number of arguments; write %[1]s(%s)", name, f.usage)
	}
	if f.takesNodes && len(args) > 0 && args[0].Type != Nodes {
		return nil, fmt.Errorf("%s() takes nodes, not a %s", name, args[0].Type)
	}
	return &Expr{Kind: Call, Type: f.result, Text: name, Args: args}, nil
}
