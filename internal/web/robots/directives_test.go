package robots

import "testing"

func TestDirectives(t *testing.T) {
	for value, want := range map[string]Directives{
		"NOFOLLOW": {NoFollow: true}, "none": {true, true}, "noindex nofollow": {true, true}, "index, follow": {},
		"otherbot: noindex, nofollow": {}, "us: noindex": {NoIndex: true}, "max-image-preview: none": {},
		"unavailable_after: Friday, 25 Jun 2010 15:00:00 PST, nofollow": {NoFollow: true},
	} {
		if got := ParseDirectives([]string{value}, "us"); got != want {
			t.Errorf("%s: %+v, want %+v", value, got, want)
		}
	}
}
