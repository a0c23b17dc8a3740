// Package extract turns the links of a page into Requests.
//
// Each link is selected, resolved, given to the hook, scoped, deduplicated and counted against the limit, in that
// order. [Links] returns what is left, [All] streams it, and [Options.OnDrop] hears of the rest.
//
//	extract.go    Page, Links and All: the order of the steps
//	options.go    Options, and checking them
//	selector.go   the cache of parsed selectors
//	srcset.go     the candidates of a srcset
//	resolve.go    a value to a URL, with the page's base and encoding
//	transform.go  calling the hook, and checking what it returns
//	scope.go      the strategy and the filters
//	drop.go       the reasons for dropping a link
//	request.go    Request
//	json.go       its JSON form
//	key.go        its unique key
package extract
