package weburl

import (
	"errors"
	"fmt"
	"strings"

	urlerrors "github.com/nlnwa/whatwg-url/errors"
	whatwg "github.com/nlnwa/whatwg-url/url"
)

// ErrRelative is wrapped by the error for a relative reference that has no usable base.
var ErrRelative = errors.New("it is relative, and needs a scheme and host such as https://example.com")

// Browsers encode ^ in a path; the library's default set does not.
var parser = whatwg.NewParser(whatwg.WithPathPercentEncodeSet(whatwg.PathPercentEncodeSet.Set('^')))

// Resolve returns the href of ref, relative to base. Base may be empty. Any scheme is accepted.
func Resolve(base, ref string) (string, error) {
	b, err := NewBase(base)
	if err != nil {
		return "", err
	}
	return b.Resolve(ref)
}

// A Base is a URL parsed once, to resolve many references against. It is safe for concurrent use.
// The zero value is no base: it resolves only absolute references.
type Base struct {
	url *whatwg.Url
	// root is the href up to the path. It and path are empty unless the scheme is http or https.
	root, path string
}

// NewBase parses base, which may be empty.
func NewBase(base string) (Base, error) {
	if base == "" {
		return Base{}, nil
	}
	u, err := Parse(base)
	if err != nil {
		return Base{}, err
	}
	u.SearchParams() // Otherwise the library fills this in while resolving, which races.
	b := Base{url: u}
	if href := u.Href(true); IsHTTP(href) {
		p := Split(href)
		b.root, b.path = href[:len(href)-len(p.Path)-len(p.Query)], p.Path
	}
	return b, nil
}

// Resolve returns the href of ref.
func (b Base) Resolve(ref string) (string, error) {
	if href, ok := b.resolvePlain(ref); ok {
		return href, nil
	}
	u, err := b.Parse(ref)
	if err != nil {
		return "", err
	}
	return u.Href(false), nil
}

// Parse is Resolve for a caller that goes on to edit the URL.
func (b Base) Parse(ref string) (*whatwg.Url, error) {
	u, err := parser.BasicParser(ref, b.url, nil, whatwg.NoState)
	if err == nil {
		return u, nil
	}
	if kind := urlerrors.Type(err); kind == urlerrors.MissingSchemeNonRelativeURL {
		err = ErrRelative
	} else {
		err = errors.New(string(kind)) // The library's full message repeats the URL with its password.
	}
	return nil, fmt.Errorf("invalid URL %q: %w", Mask(ref), err)
}

// Parse parses an absolute URL, for a caller that goes on to edit it.
func Parse(url string) (*whatwg.Url, error) {
	return Base{}.Parse(url)
}

// IsHTTP reports whether an href's scheme is http or https.
func IsHTTP(href string) bool {
	return strings.HasPrefix(href, "https://") || strings.HasPrefix(href, "http://")
}
