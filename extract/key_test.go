package extract

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"strings"
	"testing"
)

// Checkpoints hold keys, so a change to this fixture needs a new KeyVersion.
func TestKeysOfThisVersion(t *testing.T) {
	data, err := os.ReadFile(fmt.Sprintf("testdata/keys-v%d.json", KeyVersion))
	if err != nil {
		t.Fatal(err)
	}
	var rows []struct {
		URL, Method, Payload, Key string
		KeepFragments             bool `json:"keep_fragments"`
	}
	if err := json.Unmarshal(data, &rows); err != nil {
		t.Fatal(err)
	}
	for _, row := range rows {
		if got := Key(&Request{URL: row.URL, Method: row.Method, Payload: row.Payload}, row.KeepFragments); got != row.Key {
			t.Errorf("%+v: got %s", row, got)
		}
	}
}

func TestKeysDifferExactlyWhenPagesDo(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	keyOf, pageOf := map[string]string{}, map[string]string{}
	for range 10_000 {
		path, route := pick("/", "/a", "/A", "/a/", "/a%2F"), pick("", "", "#/", "#/a", "#!a")
		query := []string{pick("", "a", "a=", "a=1"), pick("", "b=~", "b=%7e"), pick("", "A=1")}
		page := fmt.Sprintf("%s %q %s", path, query, route)

		query = append(query, pick("", "utm_source=x", "gclid=1", "fbclid"))
		random.Shuffle(len(query), func(i, j int) { query[i], query[j] = query[j], query[i] })
		if route == "" {
			route = pick("", "#", "#top")
		}
		url := pick(site, "HTTPS://EXAMPLE.com:443") + path + "?" + strings.Join(query, "&") + route
		key := Key(&Request{URL: url}, false)
		if other, ok := keyOf[page]; ok && other != key {
			t.Fatalf("one page has the keys %s and %s", key, other)
		}
		if other, ok := pageOf[key]; ok && other != page {
			t.Fatalf("%s and %s share a key", page, other)
		}
		keyOf[page], pageOf[key] = key, page
	}
}

func FuzzKey(f *testing.F) {
	f.Add("/a?b=1&a&utm_x=2#/c", false)
	f.Add(":81/é/../?&&=#top", true)
	f.Fuzz(func(t *testing.T, tail string, keepFragments bool) {
		r, err := NewRequest(site + tail)
		if err != nil {
			return
		}
		key := Key(r, keepFragments)
		if again := Key(&Request{URL: key}, keepFragments); again != key || !keepFragments && key != r.UniqueKey {
			t.Fatalf("%q has the keys %q, %q and %q", r.URL, r.UniqueKey, key, again)
		}
	})
}
