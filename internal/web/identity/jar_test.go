package identity

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"
)

func receive(jar *Jar, host string, lines ...string) {
	jar.Receive(&url.URL{Scheme: "https", Host: host, Path: "/"}, http.Header{"Set-Cookie": lines})
}

func TestCookiesGoOutAsTheyCame(t *testing.T) {
	for line, want := range map[string]string{
		`cart={"a": [1, 2]}`: `cart={"a": [1, 2]}`, "nameless": "nameless", "empty=": "empty=", "=": "",
		"a=1; Max-Age=0": "", "a=1; Domain=co.uk": "", "a=1; Domain=other.co.uk": "", "a=1; Path=/below": "",
	} {
		jar := NewJar()
		receive(jar, "shop.co.uk", line)
		if got := jar.Header(&url.URL{Scheme: "https", Host: "shop.co.uk", Path: "/"}); got != want {
			t.Errorf("%s is sent as %q, want %q", line, got, want)
		}
	}
}

// The jar, and a copy made from its list, must send what a plain map of the cookies says.
func TestTheJarAgreesWithAModel(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	hosts, paths := []string{"a.example", "www.a.example", "b.example"}, []string{"/", "/x", "/x/y"}
	jar, model := NewJar(), map[CookieID]string{}
	for step := range 2000 {
		host, id := pick(hosts...), CookieID{pick("", ".a.example"), pick(paths...), pick("m", "n"), ""}
		pair, life := fmt.Sprint(id.Name, "=", step), pick("", "; Max-Age=3600", "; Max-Age=0")
		receive(jar, host, pair+"; Path="+id.Path+"; Domain="+id.Domain+life)
		if id.Domain == "" {
			id.Domain = host
		}
		if strings.HasSuffix("."+host, id.Domain) {
			if model[id] = pair; life == "; Max-Age=0" {
				delete(model, id)
			}
		}

		to := &url.URL{Scheme: "https", Host: pick(hosts...), Path: pick(paths...)}
		want := maps.Clone(model)
		maps.DeleteFunc(want, func(id CookieID, _ string) bool {
			reaches := id.Domain == to.Host || id.Domain[0] == '.' && strings.HasSuffix("."+to.Host, id.Domain)
			return !reaches || !strings.HasPrefix(to.Path, id.Path)
		})
		restored := NewJar()
		all := jar.All()
		restored.Add(all)
		for _, j := range []*Jar{jar, restored} {
			got := slices.Sorted(strings.FieldsSeq(strings.ReplaceAll(j.Header(to), ";", "")))
			if !slices.Equal(got, slices.Sorted(maps.Values(want))) {
				t.Fatalf("step %d: %s gets %v, want %v", step, to, got, want)
			}
		}
	}
}

func TestASiteHasOnlySoManyCookies(t *testing.T) {
	jar := NewJar()
	receive(jar, "a.example", "login=1; Secure")
	for i := range 1000 {
		receive(jar, "a.example", fmt.Sprintf("seen%d=1", i))
	}
	header := jar.Header(&url.URL{Scheme: "https", Host: "a.example", Path: "/"})
	if count := len(jar.All()); count > mostPerSite || !strings.Contains(header, "login=1") || !strings.Contains(header, "seen999=") {
		t.Errorf("%d cookies: %s", count, header)
	}
}

func TestTheSiteRenewsAPastedCookie(t *testing.T) {
	id, err := New(Config{Headers: http.Header{"Cookie": {"sid=old; theme=dark"}}})
	if err != nil {
		t.Fatal(err)
	}
	id.Trust("https://www.a.example/")
	receive(id.Jar, "www.a.example", "sid=new; Domain=a.example")
	for to, want := range map[url.URL]string{
		{Scheme: "https", Host: "www.a.example"}: "theme=dark; sid=new", {Scheme: "http", Host: "www.a.example"}: "sid=new", {Scheme: "https", Host: "b.example"}: "",
	} {
		if got := id.Jar.Header(&to); got != want {
			t.Errorf("%s gets %q, want %q", &to, got, want)
		}
	}
}
