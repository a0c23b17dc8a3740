package fingerprint

import (
	"strings"
	"testing"
)

func TestOnlyRelativeTimesAreTakenOut(t *testing.T) {
	for _, phrase := range []string{
		"2 days ago", "about an hour ago", "a few seconds ago", "1 year, 3 months ago", "5m ago", "Just now", "now", "yesterday", "last week",
		"vor 3 Tagen", "il y a une heure", "hace 2 días", "3 giorni fa", "há 2 meses", "3日前", "5 минут назад", "2시간 전",
	} {
		padding := strings.Repeat("Some words. ", 10)
		if got := Timeless(padding + phrase + ". " + padding + phrase); got != padding+"⌚. "+padding+"⌚" {
			t.Errorf("%s: %s", phrase, got)
		}
	}
	for _, text := range []string{"Steep for 3 minutes.", "Ships in 2 days", "Chicago 2 days", "long ago", "the last weekend"} {
		if got := Timeless(text); got != text {
			t.Errorf("%q became %q", text, got)
		}
	}
}

func TestTargetsAreAPartOfTheirOwn(t *testing.T) {
	a := Of(Page{Content: "Read [it](https://e.test/a_(1)) ![A](a.png)", WithTargets: true})
	b := Of(Page{Content: "Read [it](https://e.test/b) ![B](b.png)", WithTargets: true})
	if parsed, isCurrent := Parse(a.String()); a.Words != b.Words || a.Targets == b.Targets || !isCurrent || parsed != a {
		t.Errorf("got %v and %v", a, b)
	}
}
