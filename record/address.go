package record

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/yoink-browser/yoink/internal/web/weburl"
)

// Original returns the URL that is the same for a record and all its duplicates.
func (r *Record) Original() string { return cmp.Or(r.DuplicateOf, r.URL) }

// AddressOrder sorts the records of one page, the one with the best address first: the canonical one, then that with
// the fewest parameters, then the shortest, and then one that was not redirected.
func (r *Record) AddressOrder() string {
	address := cmp.Or(r.FinalURL, r.URL)
	parameters := strings.Count(address, ";") + strings.Count(address, "?") + strings.Count(weburl.Split(address).Query, "&")
	return fmt.Sprintf("%t %04d %05d %s %t %s", r.Canonical != address, parameters, len(address), address, r.URL != address, r.URL)
}
