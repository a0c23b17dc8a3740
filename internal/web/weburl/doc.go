// Package weburl reads URLs as a browser does, by the WHATWG URL Standard.
//
// An "href" here is a URL as that standard writes it out, which is what Resolve returns.
//
//	resolve.go  resolving a reference, on nlnwa/whatwg-url
//	plain.go    the shortcut for references that need no rewriting
//	parts.go    an href's parts, hostname, origin and site
//	net.go      an href as net/http needs it
//	mask.go     hiding passwords in text
package weburl
