package selectors_test

import (
	"fmt"
	"math/rand"
	"slices"
	"strings"
	"testing"
	"testing/quick"
)

var tags = []string{"div", "span", "section"}

func writeRandomTree(page *strings.Builder, random *rand.Rand, depth int) {
	for range random.Intn(depth + 1) {
		tag := tags[random.Intn(len(tags))]
		fmt.Fprintf(page, "<%s id=%d>text", tag, page.Len())
		writeRandomTree(page, random, depth-1)
		fmt.Fprintf(page, "</%s>", tag)
	}
}

// The CSS and XPath engines share no matching code, so each checks the other.
func TestCSSAndXPathAgree(t *testing.T) {
	combinators := [][2]string{{" ", "//"}, {" > ", "/"}, {" ~ ", "/following-sibling::"}, {" + ", "/following-sibling::*[1]/self::"}}
	conditions := [][2]string{
		{"", ""},
		{":has(span)", "[.//span]"},
		{":has(~ div)", "[following-sibling::div]"},
		{":not(div *)", "[not(ancestor::div)]"},
		{":last-child", "[not(following-sibling::*)]"},
		{":nth-child(odd)", "[count(preceding-sibling::*) mod 2 = 0]"},
		{`[id^="1"]`, "[starts-with(@id, '1')]"},
	}
	agree := func(seed int64) bool {
		random := rand.New(rand.NewSource(seed))
		var page strings.Builder
		writeRandomTree(&page, random, 6)
		css, xpath := "body *", "//body//*"
		for range 1 + random.Intn(3) {
			combinator, tag := combinators[random.Intn(len(combinators))], tags[random.Intn(len(tags))]
			condition := conditions[random.Intn(len(conditions))]
			css += combinator[0] + tag + condition[0]
			xpath += combinator[1] + tag + condition[1]
		}
		doc := parseHTML(t, "<main>"+page.String())
		byCSS, errCSS := values(t, doc, css, "id")
		byXPath, errXPath := values(t, doc, xpath, "id")
		if errCSS != nil || errXPath != nil || !slices.Equal(byCSS, byXPath) {
			t.Logf("%s = %v, %v\n%s = %v, %v", css, byCSS, errCSS, xpath, byXPath, errXPath)
			return false
		}
		return true
	}
	if err := quick.Check(agree, &quick.Config{MaxCount: 500, Rand: rand.New(rand.NewSource(1))}); err != nil {
		t.Error(err)
	}
}
