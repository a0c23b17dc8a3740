package main

import (
	"errors"
	"strings"

	"github.com/yoink-browser/yoink/browser"
)

// A proxyList is a repeatable flag that fills an identity's proxies.
type proxyList struct {
	identity *browser.Identity
}

// String shows none of them, since they may have passwords.
func (l *proxyList) String() string { return "" }
func (l *proxyList) Type() string   { return "string" }

func (l *proxyList) Set(url string) error { return l.Append(url) }

// Append refuses an empty URL, as from a variable that was not set, which would show the machine's own address.
func (l *proxyList) Append(url string) error {
	switch id := l.identity; {
	case strings.TrimSpace(url) == "":
		return errors.New("it is empty: name a proxy, or leave it out to go direct")
	case id.Proxy == "":
		id.Proxy = url
	default:
		id.MoreProxies = append(id.MoreProxies, url)
	}
	return nil
}

func (l *proxyList) GetSlice() []string {
	if l.identity.Proxy == "" {
		return nil
	}
	return append([]string{l.identity.Proxy}, l.identity.MoreProxies...)
}

func (l *proxyList) Replace(urls []string) error {
	l.identity.Proxy, l.identity.MoreProxies = "", nil
	for _, url := range urls {
		if err := l.Append(url); err != nil {
			return err
		}
	}
	return nil
}
