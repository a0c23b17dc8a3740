package stylesheet

import (
	"slices"
	"testing"
)

func TestReferences(t *testing.T) {
	got := References(`@import "a.css" supports(background: url(no)); @IMPORT url(b.css); @namespace svg url(http://no.test);
		/* url(no) */ @supports (background: url(no)) { p { background: var(--x), URL( 'c d.png' ); content: "url(no)" } }
		:root { --icon: url(no); fill: url(#no); cursor: url(e\(1\29 .cur), url() }
		@font-face { src: url(no.eot); src: url(no.eot?#x), url("f.woff2") format("woff2"), url(no.ttf) }
		 b { background: image-set("g.png" type("image/png"), url(h.png) 2x) }`)
	if want := []string{"a.css", "b.css", "c d.png", "e(1).cur", "f.woff2", "g.png", "h.png"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
