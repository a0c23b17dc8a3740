package soft404

import (
	"math/rand"
	"net/url"
	"testing"
	"testing/quick"
)

func TestATemplateMatchesItsOwnPageAtAnyAddressAndNoLongerText(t *testing.T) {
	t.Parallel()
	const origin, token = "https://e.test/", "yoinknosuchpage"
	holds := func(before, after, route string) bool {
		unknown := NewTemplate(before+" /"+token+" "+after, origin+token, token)
		text, address := before+" /"+route+" "+after, origin+url.PathEscape(route)
		return unknown.Matches(text, address) && !unknown.Matches(before+" /"+route+" and more "+after, address)
	}
	if err := quick.Check(holds, &quick.Config{Rand: rand.New(rand.NewSource(1))}); err != nil {
		t.Error(err)
	}
}
