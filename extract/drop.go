package extract

// A Drop is a link that was not kept.
type Drop struct {
	// Request is the link as far as it came. For ReasonEmpty, ReasonInvalid and ReasonScheme,
	// its URL is the value as written and it has no key.
	Request *Request
	Reason  Reason
}

// A Reason names the step at which a link was dropped.
type Reason string

// The reasons, in the order of the steps.
const (
	ReasonEmpty     Reason = "empty"     // the attribute is blank
	ReasonInvalid   Reason = "invalid"   // it is no URL, or is relative with no base
	ReasonScheme    Reason = "scheme"    // it is not http or https
	ReasonHook      Reason = "hook"      // Transform returned Skip
	ReasonStrategy  Reason = "strategy"  // it leads too far from the page
	ReasonDomain    Reason = "domain"    // its domain is not allowed
	ReasonExtension Reason = "extension" // its extension is skipped
	ReasonInclude   Reason = "include"   // it matches no include
	ReasonExclude   Reason = "exclude"   // it matches an exclude
	ReasonFilter    Reason = "filter"    // a custom filter refused it
	ReasonDuplicate Reason = "duplicate" // an earlier link has its key
	ReasonLimit     Reason = "limit"     // enough links were kept before it
)
