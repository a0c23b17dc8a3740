package hook

import (
	"embed"
	"fmt"
	"io"
	"net/url"
	"strings"

	"github.com/dop251/goja"
	"github.com/dop251/goja/parser"
	whatwg "github.com/nlnwa/whatwg-url/url"

	"github.com/yoink-browser/yoink/internal/web/weburl"
)

//go:embed *.js
var scripts embed.FS

// installGlobals runs the embedded scripts. Each is a function of one shared object, which the user's script never sees.
func (h *Hook) installGlobals(log io.Writer) error {
	h.vm.SetMaxCallStackSize(maxCallDepth)
	h.vm.SetParserOptions(parser.WithDisableSourceMaps) // eval would read the files that they name
	host := h.vm.ToValue(map[string]any{
		"parseURL":   parseURL,
		"editURL":    editURL,
		"formEncode": formEncode,
		"formDecode": formDecode,
		"log":        func(line string) { _, _ = fmt.Fprintln(log, line) },
	}).ToObject(h.vm)
	var exports goja.Value
	for _, name := range []string{"json.js", "url.js", "console.js", "request.js"} {
		source, err := scripts.ReadFile(name)
		if err != nil {
			return err
		}
		value, err := h.vm.RunScript(name, string(source))
		if err != nil {
			return err
		}
		install, _ := goja.AssertFunction(value)
		if exports, err = install(goja.Undefined(), host); err != nil {
			return err
		}
	}
	h.call, _ = goja.AssertFunction(exports.ToObject(h.vm).Get("call"))
	h.finish, _ = goja.AssertFunction(exports.ToObject(h.vm).Get("finish"))
	return nil
}

// parseURL returns the properties of a URL object, or nil.
func parseURL(ref, base string) any {
	b, err := weburl.NewBase(base)
	if err != nil {
		return nil
	}
	u, err := b.Parse(ref)
	if err != nil {
		return nil
	}
	return properties(u)
}

var setters = map[string]func(*whatwg.Url, string){
	"protocol": (*whatwg.Url).SetProtocol, "username": (*whatwg.Url).SetUsername, "password": (*whatwg.Url).SetPassword,
	"host": (*whatwg.Url).SetHost, "hostname": (*whatwg.Url).SetHostname, "port": (*whatwg.Url).SetPort,
	"pathname": (*whatwg.Url).SetPathname, "search": (*whatwg.Url).SetSearch, "hash": (*whatwg.Url).SetHash,
}

// editURL returns the properties of href once one of them is set.
func editURL(href, property, value string) (map[string]string, error) {
	u, err := weburl.Parse(href)
	if err != nil {
		return nil, err
	}
	setters[property](u, value)
	return properties(u), nil
}

func properties(u *whatwg.Url) map[string]string {
	origin := "null"
	if u.IsSpecialScheme() && u.Scheme() != "file" {
		origin = u.Scheme() + "://" + u.Host()
	}
	return map[string]string{
		"href": u.Href(false), "origin": origin, "protocol": u.Protocol(), "username": u.Username(), "password": u.Password(),
		"host": u.Host(), "hostname": u.Hostname(), "port": u.Port(), "pathname": u.Pathname(), "search": u.Search(), "hash": u.Hash(),
	}
}

// formDifferences turns net/url's escaping into that of application/x-www-form-urlencoded.
var formDifferences = strings.NewReplacer("%2A", "*", "~", "%7E")

func formEncode(s string) string { return formDifferences.Replace(url.QueryEscape(s)) }

// formDecode goes through runes, which replaces the bytes that are not UTF-8.
func formDecode(s string) string {
	return string([]rune(weburl.Unescape(strings.ReplaceAll(s, "+", " "))))
}
