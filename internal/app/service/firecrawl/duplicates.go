package firecrawl

import "github.com/yoink-browser/yoink/crawl"

// IsDuplicate reports whether an earlier page stands for this one. A URL that the caller has named stands for itself.
func IsDuplicate(record *crawl.Record) bool { return record.DuplicateOf != "" && record.Depth > 0 }

// An Address is a record's URL and FinalURL.
type Address [2]string

// BetterAddresses has, by its URL, each page for which a duplicate has a better address.
type BetterAddresses map[string]Address

// Apply gives a record the best address of its page. A document keeps its place, so that a caller who reads early gets it once.
func (b BetterAddresses) Apply(record *crawl.Record) *crawl.Record {
	if address, found := b[record.URL]; found {
		record.URL, record.FinalURL = address[0], address[1]
	}
	return record
}

// An AddressChooser has the best AddressOrder so far of each page that the caller has not named.
type AddressChooser map[string]string

// IsBetter takes each record of a crawl in turn, and reports whether it is a duplicate with its page's best address so far.
func (c AddressChooser) IsBetter(record *crawl.Record) bool {
	order := record.AddressOrder()
	isBetter := IsDuplicate(record) && order < c[record.DuplicateOf]
	if isBetter || record.DuplicateOf == "" && record.Depth > 0 {
		c[record.Original()] = order
	}
	return isBetter
}
