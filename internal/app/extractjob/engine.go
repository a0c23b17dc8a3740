package extractjob

import (
	"errors"

	"github.com/yoink-browser/yoink/internal/backstage"
	"github.com/yoink-browser/yoink/internal/visit"
	"github.com/yoink-browser/yoink/load"
)

// DefaultMaxPageSize is the library's limit on a document's decoded size.
const DefaultMaxPageSize = visit.DefaultMaxPageSize

func isBrowserLost(err error) bool { return errors.Is(err, visit.ErrBrowserLost) }

// trust lets the URL's host have the identity's headers, and returns the URL less any user and password.
func trust(loader *load.Loader, url string) string {
	return backstage.Open(loader).Identity().Trust(url)
}
