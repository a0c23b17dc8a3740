// Package session reads and writes a login: cookies and local storage.
//
//	state.go     the types, and writing them as Playwright's storage state
//	parse.go     telling the formats apart, and what every cookie must have
//	netscape.go  cookies.txt
//	json.go      Playwright's state, and lists of cookies in JSON
//	export.go    one cookie, as each tool spells it in JSON
package session
