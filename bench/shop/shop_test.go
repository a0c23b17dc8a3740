package shop

import (
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func start(t *testing.T, kind Kind, products int) *Shop {
	t.Helper()
	folder := t.TempDir()
	if err := os.WriteFile(filepath.Join(folder, "index.html"), []byte(`<title>Loading</title><div id="app"></div>`), 0o600); err != nil {
		t.Fatal(err)
	}
	s, err := Start(kind, folder, products)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(s.Close)
	return s
}

func TestEveryPageCanBeReached(t *testing.T) {
	for products, pages := range map[int]int{1: 3, 41: 45, 300: 316} {
		s := start(t, React, products)
		reached := []string{s.URL}
		for i := 0; i < len(reached); i++ {
			for _, link := range s.Pages[reached[i]].Links {
				if !slices.Contains(reached, link) {
					reached = append(reached, link)
				}
			}
		}
		if len(reached) != pages || len(s.Pages) != pages {
			t.Errorf("%d products: reached %d of %d pages, want %d", products, len(reached), len(s.Pages), pages)
		}
	}
}

func TestProductsHaveTenToTwentyLinks(t *testing.T) {
	for url, page := range start(t, React, 300).Pages {
		if links := len(distinct(page.Links)); strings.Contains(url, "/product/") && (links < 10 || links > 20) {
			t.Errorf("%s has %d links", url, links)
		}
	}
}

func TestOnlyTheServerRenderedShopSendsLinks(t *testing.T) {
	for _, kind := range []Kind{React, Vue, Server, ReactNonce, Angular} {
		s := start(t, kind, 40)
		url := s.URL + "product/7"
		response, err := http.Get(url)
		if err != nil {
			t.Fatal(err)
		}
		document, err := io.ReadAll(response.Body)
		if closeErr := response.Body.Close(); err != nil || closeErr != nil {
			t.Fatal(err, closeErr)
		}
		want := 0
		if kind == Server {
			want = len(s.Pages[url].Links)
		}
		if got := strings.Count(string(document), "<a href="); got != want || response.StatusCode != http.StatusOK {
			t.Errorf("%s: got status %d and %d links, want %d links", kind, response.StatusCode, got, want)
		}
	}
}

func TestOneOfferAloneLeadsToTheRarePage(t *testing.T) {
	for _, products := range []int{1, 20, 41, 300} {
		s := start(t, Angular, products)
		leading := 0
		for url, page := range s.Pages {
			if slices.Contains(page.Links, s.Rare) {
				leading++
			}
			for _, link := range page.Links {
				if _, ok := s.Pages[link]; !ok {
					t.Errorf("%d products: %s links to %s, which is no page", products, url, link)
				}
			}
		}
		if leading != 1 {
			t.Errorf("%d products: %d pages link to %s", products, leading, s.Rare)
		}
	}
}

func TestEachDocumentHasItsOwnNonceAndToken(t *testing.T) {
	s := start(t, ReactNonce, 1)
	first, second := httptest.NewRecorder(), httptest.NewRecorder()
	s.Handler().ServeHTTP(first, httptest.NewRequest(http.MethodGet, "/", nil))
	s.Handler().ServeHTTP(second, httptest.NewRequest(http.MethodGet, "/", nil))
	const policy = "Content-Security-Policy"
	if first.Body.String() == second.Body.String() || first.Header().Get(policy) == second.Header().Get(policy) {
		t.Errorf("two responses share the policy %q or the body %s", first.Header().Get(policy), first.Body)
	}
}
