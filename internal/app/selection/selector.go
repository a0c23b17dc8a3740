package selection

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/yoink-browser/yoink/extract"
	"github.com/yoink-browser/yoink/internal/app/job"
	"github.com/yoink-browser/yoink/internal/app/usage"
	"github.com/yoink-browser/yoink/load"
	"github.com/yoink-browser/yoink/selectors"
)

func followSelector(follow job.Follow, render load.Render) (source string, selector *selectors.Selector, err error) {
	flag, given := "", 0
	for _, form := range [][3]string{{"--selector", "", follow.Selector}, {"--css", "css=", follow.CSS}, {"--xpath", "xpath=", follow.XPath}} {
		if form[2] != "" {
			flag, source = form[0], form[1]+form[2]
			given++
		}
	}
	if given > 1 {
		return "", nil, usage.Errorf("give only one of --selector, --css and --xpath")
	}
	source = cmp.Or(source, extract.DefaultSelector)
	if selector, err = ParseSelector(source, render); err != nil {
		return "", nil, usage.Errorf("%s: %w", flag, err)
	}
	return source, selector, nil
}

// ParseSelector also refuses a selector that needs a browser, if there is to be none.
func ParseSelector(source string, render load.Render) (*selectors.Selector, error) {
	selector, err := selectors.Parse(source)
	if err == nil && render == load.Never && needsBrowser(selector) {
		err = fmt.Errorf("%s needs a browser, so it can't go with --render never", source)
	}
	return selector, err
}

// needsBrowser reports whether only a browser answers the selector, even on the plainest of pages.
func needsBrowser(selector *selectors.Selector) bool {
	plain, _ := selectors.ParseHTML(strings.NewReader("<!doctype html>"), "", "") // it is valid
	for _, err := range plain.Matches(context.Background(), selector, "") {
		return errors.Is(err, selectors.ErrNeedsBrowser)
	}
	return false
}
