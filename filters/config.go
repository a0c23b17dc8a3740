package filters

import (
	"fmt"
	"strings"

	"github.com/yoink-browser/yoink/internal/web/weburl"
)

// A Config is a filter as strings. Include and Exclude are read by [Parse].
type Config struct {
	Include, Exclude, SkipExtensions, AllowedDomains []string
}

// FromConfig checks c, and returns a filter with a *DomainFilter and a *URLFilter in its slots.
func FromConfig(c Config) (*CombinedFilter, error) {
	var (
		urls    URLFilter
		domains DomainFilter
		err     error
	)
	if urls.Include, err = parseEach("include", c.Include, Parse); err != nil {
		return nil, err
	}
	if urls.Exclude, err = parseEach("exclude", c.Exclude, Parse); err != nil {
		return nil, err
	}
	if urls.SkipExtensions, err = parseEach("skip-extensions", c.SkipExtensions, parseExtension); err != nil {
		return nil, err
	}
	if domains.AllowedDomains, err = parseEach("allowed-domains", c.AllowedDomains, parseDomain); err != nil {
		return nil, err
	}
	return &CombinedFilter{Domain: &domains, URL: &urls}, nil
}

func parseEach[T any](setting string, sources []string, parse func(string) (T, error)) ([]T, error) {
	var values []T
	for _, source := range sources {
		value, err := parse(source)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", setting, err)
		}
		values = append(values, value)
	}
	return values, nil
}

func parseExtension(source string) (string, error) {
	extension := strings.TrimLeft(strings.TrimSpace(source), ".")
	if extension == "" || strings.ContainsAny(extension, "*?/#, ") {
		return "", fmt.Errorf("%q is not an extension: write one such as pdf or tar.gz", source)
	}
	return extension, nil
}

func parseDomain(source string) (string, error) {
	domain := normalizeDomain(source)
	asHost := hostname("http://" + domain)
	if strings.Count(domain, ":") > 1 && !strings.Contains(domain, "/") {
		asHost = hostname("http://[" + domain + "]")
	}
	if domain != "" && domain == asHost && !strings.ContainsAny(source, "*,/") {
		return domain, nil
	}
	_, meant, isURL := strings.Cut(source, "://")
	if !isURL {
		meant = source
	}
	meant = hostname("http://" + strings.TrimLeft(meant, "*. "))
	if meant == "" || strings.ContainsAny(meant, "*,") {
		meant = "a name such as example.com"
	}
	return "", fmt.Errorf("%q is not a domain: write %s, which covers its subdomains and every port", weburl.Mask(source), meant)
}
