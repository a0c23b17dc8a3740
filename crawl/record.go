package crawl

import (
	"github.com/yoink-browser/yoink/extract"
	"github.com/yoink-browser/yoink/record"
)

// What a crawl keeps of a page is defined, and documented, in package record.
type (
	Record      = record.Record
	Change      = record.Change
	Product     = record.Product
	File        = record.File
	DroppedLink = record.DroppedLink
)

// The kinds of Change.
const (
	ChangeNew     = record.ChangeNew
	ChangeChanged = record.ChangeChanged
	ChangeSame    = record.ChangeSame
	ChangeGone    = record.ChangeGone
	ChangeUnknown = record.ChangeUnknown
	ChangeMissed  = record.ChangeMissed
)

// The reasons for which a crawl drops links, beyond those of package extract.
const (
	ReasonRobots   extract.Reason = "robots"   // robots.txt forbids it
	ReasonDepth    extract.Reason = "depth"    // it is past MaxDepth
	ReasonPrivate  extract.Reason = "private"  // it leads from a public site to a private address
	ReasonAction   extract.Reason = "action"   // asking for it may change something, or end the login
	ReasonNofollow extract.Reason = "nofollow" // the link or its page asks not to be followed
	ReasonTrap     extract.Reason = "trap"     // its like keep giving nothing new, or it is very long
)
