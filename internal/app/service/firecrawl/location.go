package firecrawl

import (
	"strings"

	"golang.org/x/text/language"

	"github.com/yoink-browser/yoink/internal/app/service/problem"
)

// A Location sets the visitor's languages. Requests still come from the service's own address.
type Location struct {
	Country   string   `json:"country,omitempty" jsonschema:"a code such as DE, whose main language is the default"`
	Languages []string `json:"languages,omitempty"`
}

func (l Location) languages() ([]string, error) {
	if len(l.Languages) > 0 || l.Country == "" {
		return l.Languages, nil
	}
	// Firecrawl's SDKs also know us-generic.
	region, err := language.ParseRegion(strings.TrimSuffix(l.Country, "-generic"))
	if err != nil {
		return nil, problem.BadRequest("location: the country %.40q is not a code such as DE", l.Country)
	}
	tag, _ := language.Compose(region) // the region is valid
	main, _ := tag.Base()
	return []string{main.String() + "-" + region.String(), main.String()}, nil
}

func (l Location) warnings() []string {
	if l.Country == "" {
		return nil
	}
	return []string{"location has set the language, but the site saw the service's own address"}
}
