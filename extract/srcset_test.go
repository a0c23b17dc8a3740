package extract

import (
	"strings"
	"testing"
)

// srcsets gives each value's candidates, with ! before a malformed one.
var srcsets = map[string]string{
	"/s.png 1x, /w_2,h_3/l.png 2x":  "/s.png|/w_2,h_3/l.png",
	"a,b":                           "a,b",
	",a,, b\n100w,c .5x,d 1w 2h ,":  "a|b|c|d",
	"data:image/png;base64,AA== 1x": "data:image/png;base64,AA==",
	"a (1,2), b":                    "!a (1,2)|b",
	"my pic.png 2x, b 0w, c 1x 2x":  "!my pic.png 2x|!b 0w|!c 1x 2x",
	" , ":                           "",
}

func TestSrcset(t *testing.T) {
	for value, want := range srcsets {
		var got []string
		for _, c := range candidates("imageSrcset", value) {
			if c.malformed {
				c.value = "!" + c.value
			}
			got = append(got, c.value)
		}
		if strings.Join(got, "|") != want {
			t.Errorf("%q: got %q", value, got)
		}
	}
}

func FuzzSrcset(f *testing.F) {
	for value := range srcsets {
		f.Add(value)
	}
	f.Fuzz(func(t *testing.T, value string) {
		rest := value
		for _, c := range parseSrcset(value) {
			var found bool
			if _, rest, found = strings.Cut(rest, c.value); !found || c.value == "" {
				t.Fatalf("%q is not next in %q", c.value, value)
			}
			if again := parseSrcset(c.value + " 2x"); !c.malformed && (len(again) != 1 || again[0] != c) {
				t.Fatalf("%q reads back as %v", c.value, again)
			}
		}
	})
}
