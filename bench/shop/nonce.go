package shop

import (
	"crypto/rand"
	"net/http"
	"strings"
)

// withNonce returns a shell with a new CSP nonce and CSRF token, and sets the policy that requires the nonce.
func withNonce(header http.Header, shell []byte) []byte {
	nonce := rand.Text()
	header.Set("Content-Security-Policy", "script-src 'nonce-"+nonce+"' 'strict-dynamic'; object-src 'none'; base-uri 'none'")
	return []byte(strings.NewReplacer(
		"<script ", `<script nonce="`+nonce+`" `,
		"<link ", `<link nonce="`+nonce+`" `,
		"<title>", `<meta name="csrf-token" content="`+rand.Text()+`">`+"\n<title>",
	).Replace(string(shell)))
}
