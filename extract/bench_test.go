package extract

import (
	"fmt"
	"strings"
	"testing"

	"github.com/yoink-browser/yoink/selectors"
)

// BenchmarkLinks times a saved page from its bytes. Plain links skip the URL parser; the others need it.
func BenchmarkLinks(b *testing.B) {
	for _, style := range []struct{ name, href string }{{"plain", "/p/%d?size=2&amp;colour=1"}, {"parsed", "../café/%d?a b"}} {
		for _, n := range []int{10_000, 100_000} {
			var html strings.Builder
			for i := range n {
				fmt.Fprintf(&html, `<p><a href="`+style.href+`">Item</a>`, i)
			}
			b.Run(fmt.Sprintf("%s/%d", style.name, n), func(b *testing.B) {
				b.ReportAllocs()
				for b.Loop() {
					page, err := selectors.ParseHTML(strings.NewReader(html.String()), site+"/shop/", "text/html; charset=utf-8")
					if err != nil {
						b.Fatal(err)
					}
					if got, err := Links(b.Context(), page, Options{}); len(got) != n {
						b.Fatalf("%d links, %v", len(got), err)
					}
				}
			})
		}
	}
}
