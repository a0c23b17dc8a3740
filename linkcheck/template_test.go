package linkcheck

import (
	"math/rand"
	"net/url"
	"testing"
	"testing/quick"
)

func TestATemplateMatchesItsOwnPageAtAnyAddressAndNoLongerText(t *testing.T) {
	const origin, token = "https://e.test/", "yoinknosuchpage"
	holds := func(before, after, route string) bool {
		unknown := newTemplate(before+" /"+token+" "+after, origin+token, token)
		text, address := before+" /"+route+" "+after, origin+url.PathEscape(route)
		return unknown.matches(text, address) && !unknown.matches(before+" /"+route+" and more "+after, address)
	}
	if err := quick.Check(holds, &quick.Config{Rand: rand.New(rand.NewSource(1))}); err != nil {
		t.Error(err)
	}
}
