// Package markdown writes a page's main content, or chosen parts of it, as GitHub Flavored Markdown.
//
// FromDocument takes plain HTML. It leaves out what attributes, inline styles, simple rules of <style> blocks and the
// usual utility classes hide, and it enters declarative shadow roots and frames with srcdoc.
//
// FromFrames takes a page as a script has written it out, and makes one flat tree with the <title> and the
// JSON-LD scripts, in which slots are filled, and shadow roots and frames are in place. A frame becomes a <div>.
// The script keeps attributes, drops the page's own that start with data-yoink-, and adds these:
//
//	data-yoink-hidden    Styles hide the element: display is none, visibility is hidden, or it is clipped away. The script
//	                     keeps its content, since it may be a tab or an answer that a reader can unfold.
//	data-yoink-overlay   Its position is fixed.
//	data-yoink-base=URL  It holds a frame's content, whose links are relative to URL.
//	data-yoink-content   The content selector matches it. Set Options.Chosen too.
//	data-yoink-without   The without selector matches it.
//
// The files, in the order of the work:
//
//	document.go, frames.go    FromDocument and FromFrames
//	markdown.go               Convert
//	flatten.go, streamed.go   a copy of the page in reading order
//	hidden.go, styles.go      what is hidden, and what unfolds
//	tidy.go, code.go          copy buttons, permalinks, formulas and code blocks
//	simplify.go, addresses.go links, images and the elements that Markdown has
//	escape.go                 keeping text from being read as markup
//	render.go, table.go       writing it, on html-to-markdown
//
// Package maincontent runs between tidying and simplifying.
package markdown
