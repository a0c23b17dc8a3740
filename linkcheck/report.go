package linkcheck

// A Kind says what is wrong with a link.
type Kind string

// The kinds of Problem.
const (
	Status      Kind = "status"      // it answers 400 and up
	Unreachable Kind = "unreachable" // it does not answer
	Soft404     Kind = "soft-404"    // it answers 200, with the app's page for unknown routes
	Anchor      Kind = "anchor"      // its page has no target for the fragment
	Unverified  Kind = "unverified"  // it may work for a visitor, and is no fault
	Unchecked   Kind = "unchecked"   // it was not asked for, since that may change something
)

// A Problem is one URL, and the pages that have it. Its JSON form is one line of the command's output.
type Problem struct {
	URL  string `json:"url"`
	Kind Kind   `json:"problem"`
	// StatusCode is 0 if no response came.
	StatusCode int `json:"status_code"`
	// Sources has the final URLs of the pages, sorted. It is empty for a start URL that nothing links to.
	Sources []string `json:"sources"`
	// Detail says in words what was found.
	Detail string `json:"detail"`
}

// A Report is the result of a check. Its lists are sorted by URL.
type Report struct {
	Problems   []Problem `json:"problems"`
	Unverified []Problem `json:"unverified"`
	// Unchecked has the links that act, with *** in place of their tokens.
	Unchecked []Problem `json:"unchecked"`
	// Pages counts the pages that were crawled, and Links the distinct URLs that they point to.
	Pages int `json:"pages"`
	Links int `json:"links"`
	// Queued counts the pages that were left at MaxPages or MaxTime, or on a host that was given up on.
	Queued int `json:"queued"`
}
