// Package hook runs a JavaScript function, on goja, as extract's Transform.
//
//	hook.go     compiling and calling it, within limits
//	source.go   finding the function in the ways that people write one
//	globals.go  the Go side of what a script may use
//	request.js  a Request to an object, and the result back
//	json.js     JSON that keeps large integers exact
//	url.js      URL and URLSearchParams
//	console.js  console.log
package hook
