// Package feature has a package for each thing that a crawl does beyond loading a page and following its links.
// Each is a visit.Feature, and crawl/features.go lists them. None imports another.
package feature
