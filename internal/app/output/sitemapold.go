package output

import (
	"cmp"

	"github.com/yoink-browser/yoink/crawl"
)

const answerFailed, answerFinal = "failed", "final"

// noteAnswer is for records with no Change. The others bring their own past.
func (s *sitemapRecords) noteAnswer(r *crawl.Record) error {
	if s.Old == nil || r.Change != "" {
		return nil
	}
	own, final := listedKey(r.URL), listedKey(cmp.Or(r.FinalURL, r.URL))
	if r.Worked() || r.IsNotFound() {
		return cmp.Or(s.answered.Put(own, []byte(answerFinal)), s.answered.Put(final, []byte(answerFinal)))
	}
	s.hasFailed = true
	_, err := s.answered.Add(final, []byte(answerFailed))
	return err
}

// listOld keeps the entries of the last sitemap that have failed, and if there are any, those that they may have led to.
func (s *sitemapRecords) listOld() error {
	if !s.hasFailed {
		return nil
	}
	listedAFailedPage := false
	for page := range Listed("sitemap", s.Old) {
		answer, err := s.answered.Get(page.Name)
		if err != nil {
			return err
		}
		listedAFailedPage = listedAFailedPage || string(answer) == answerFailed
	}
	if !listedAFailedPage {
		return nil
	}
	for page := range Listed("sitemap", s.Old) {
		entry := "  <url><loc>" + escapeXML(page.URL) + "</loc>"
		if page.Modified != "" {
			entry += "<lastmod>" + escapeXML(page.Modified) + "</lastmod>"
		}
		answer, err := s.answered.Get(page.Name)
		if err == nil && string(answer) != answerFinal {
			err = s.add(page.Name, page.URL, entry+"</url>\n")
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// listedKey is the same for a URL and for its entry in a sitemap.
func listedKey(url string) string {
	address, _ := indexedURL(url)
	_, key := indexedURL(asURI(address))
	return key
}
