package main

import (
	"log/slog"

	"github.com/spf13/pflag"

	"github.com/yoink-browser/yoink/browser"
)

// A proxyList is a repeatable flag that fills an identity's proxies.
type proxyList struct {
	identity *browser.Identity
	sawEmpty bool
}

// String shows none of them, since they may have passwords.
func (l *proxyList) String() string { return "" }
func (l *proxyList) Type() string   { return "string" }

func (l *proxyList) Set(url string) error { return l.Append(url) }

// Append takes an empty URL for no proxy, whatever came before it.
func (l *proxyList) Append(url string) error {
	switch id := l.identity; {
	case url == "":
		id.Proxy, id.MoreProxies, l.sawEmpty = "", nil, true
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
		_ = l.Append(url) // it takes any
	}
	return nil
}

// warnOfEmptyProxy is for a variable that was not set, which would else show the machine's address in silence.
func warnOfEmptyProxy(flags *pflag.FlagSet, log *slog.Logger) {
	flag := flags.Lookup("proxy")
	if flag == nil {
		return
	}
	switch list := flag.Value.(*proxyList); {
	case !list.sawEmpty:
	case list.identity.Proxy == "":
		log.Warn("an empty --proxy drops any before it, so requests go direct, with no proxy")
	default:
		log.Warn("an empty --proxy drops any before it, so only those after it are used")
	}
}
