package main

import "github.com/yoink-browser/yoink/browser"

// A proxyList is a repeatable flag that fills an identity's proxies.
type proxyList browser.Identity

// String shows none of them, since they may have passwords.
func (l *proxyList) String() string { return "" }
func (l *proxyList) Type() string   { return "string" }

func (l *proxyList) Set(url string) error { return l.Append(url) }

func (l *proxyList) Append(url string) error { return l.Replace(append(l.GetSlice(), url)) }

func (l *proxyList) GetSlice() []string {
	if l.Proxy == "" {
		return nil
	}
	return append([]string{l.Proxy}, l.MoreProxies...)
}

// Replace takes an empty URL for no proxy, whatever came before it.
func (l *proxyList) Replace(urls []string) error {
	if l.Proxy, l.MoreProxies = "", nil; len(urls) > 0 && urls[len(urls)-1] != "" {
		l.Proxy, l.MoreProxies = urls[0], urls[1:]
	}
	return nil
}
