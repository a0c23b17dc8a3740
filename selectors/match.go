package selectors

// A Match is one value that a selector picked from a page, before it is resolved.
type Match struct {
	// Value is the attribute as written, or what an XPath yielded as an attribute, a text node or a string.
	Value string
	// Attribute is the name of the attribute that held Value, if one did.
	Attribute string
	// Text is the element's text, with white space collapsed.
	Text string
	// Rel is the element's rel attribute.
	Rel string
	// Cues has the attributes that say what a click on a link does, each as name=value on a line: its labels, and any that
	// ask for confirmation or name a method. A link with no letter in its text also has its classes, and those of its icon.
	Cues string
	// Base is what Value is relative to: the frame's <base>, else its URL. It is empty if neither is known.
	Base string
	// Encoding names the frame's character encoding, which a browser uses for a URL's query. Empty means UTF-8.
	Encoding string
	// Parent is for a selector made by Each. It counts the outer selector's matches in this frame, from 0.
	Parent int
	// Item tells the list item that holds the element from others, while a crawl scrolls or clicks through a page. It may be empty.
	Item string
}

// Names that Matches takes in place of an attribute. Their matches have no Text.
const (
	// SpacedText gives an element's text with a space between its blocks. Where two digits in an element of their
	// own follow a number, as in 19<sup>99</sup>, it puts U+2063, the invisible separator, before them.
	SpacedText = "::text"
	// OuterHTML gives an element's markup. A browser may quote and escape it in other ways than a Document does.
	OuterHTML = "::html"
)
