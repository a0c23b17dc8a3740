package extract

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strings"

	"golang.org/x/net/http/httpguts"

	"github.com/yoink-browser/yoink/internal/web/weburl"
	"github.com/yoink-browser/yoink/selectors"
)

// Skip is returned by [Options.Transform] to drop the link.
var Skip = errors.New("skip this link") //nolint:staticcheck // Named like fs.SkipDir: it is a signal, not a failure.

// transform returns what the hook makes of a Request, and the reason if that ends the link's way.
func (x *extraction) transform(original *Request, m *selectors.Match) (*Request, Reason, error) {
	r := original.Clone()
	err := callHook(x.Transform, r)
	if errors.Is(err, Skip) {
		return original, ReasonHook, nil
	}
	if err == nil {
		err = r.normalize()
	}
	if err != nil {
		return nil, "", fmt.Errorf("transform %s: %w", weburl.Mask(original.URL), err)
	}
	href, reason := x.resolver.resolve(r.URL, m)
	if reason != "" {
		r.UniqueKey = ""
		return r, reason, nil
	}
	r.URL, r.Cues = href, original.Cues
	if r.UniqueKey == "" || r.UniqueKey == original.UniqueKey {
		r.UniqueKey = Key(r, x.KeepFragments)
	}
	return r, "", nil
}

func callHook(hook func(*Request) error, r *Request) (err error) {
	defer func() {
		if p := recover(); p != nil {
			err = fmt.Errorf("panic: %v", p)
		}
	}()
	return hook(r)
}

// normalize refuses what could not be sent or stored, and detaches r from any map or slice that the hook shares.
func (r *Request) normalize() error {
	r.Method = strings.ToUpper(cmp.Or(r.Method, http.MethodGet))
	if !httpguts.ValidHeaderFieldName(r.Method) { // Both are HTTP tokens.
		return fmt.Errorf("invalid method %q", r.Method)
	}
	headers := make(http.Header, len(r.Headers))
	for name, values := range r.Headers {
		if !httpguts.ValidHeaderFieldName(name) {
			return fmt.Errorf("invalid header name %q", name)
		}
		for _, value := range values {
			if !httpguts.ValidHeaderFieldValue(value) {
				return fmt.Errorf("the value of header %s has a line break or other control character", name)
			}
			headers.Add(name, value)
		}
	}
	if len(r.UserData) > 0 && !json.Valid(r.UserData) {
		return errors.New("the user data is not JSON")
	}
	r.Headers, r.UserData = headers, append(json.RawMessage(nil), r.UserData...)
	return nil
}
