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
//	data-yoink-look=…    Words for its styles that have a meaning, which looks.go lists.
//	data-yoink-base=URL  It holds a frame's content, whose links are relative to URL.
//	data-yoink-content   The content selector matches it. Set Options.Chosen too.
//	data-yoink-without   The without selector matches it.
//
// The files, in the order of the work:
//
//	document.go, frames.go            FromDocument and FromFrames
//	markdown.go                       Convert
//	flatten.go, streamed.go           a copy of the page in reading order
//	hidden.go, styles.go, looks.go    what is hidden, what unfolds, and what styles mean
//	formulas.go, pictures.go          what stands in for formulas, drawings, icons and embedded images
//	tidy.go, controls.go              removing buttons, permalinks and edit links
//	code.go, sourceview.go, rows.go   finding code blocks and tables
//	blocks.go, table.go, phrasing.go  writing the elements
//	inline.go, addresses.go           writing a paragraph's emphasis and links
//	escape.go                         keeping text from being read as markup
//
// Package maincontent runs between tidying and writing.
package markdown
