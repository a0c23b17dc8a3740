package main

import (
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	. "github.com/yoink-browser/yoink/internal/testsite"
)

// storedShop serves the site of the records in testdata/since, a while later and with one edit. It returns a copy of those.
func storedShop(t *testing.T, name string) (*Site, string) {
	later := strings.NewReplacer("13 minutes", "an hour", "5 seconds", "2 days", "9:00", "9:47", "$89", "$59")
	var pages Pages
	must(t, json.Unmarshal([]byte(later.Replace(readFile(t, "testdata/since/site.json"))), &pages))
	site := New(t, pages)
	return site, WriteFile(t, name, strings.ReplaceAll(readFile(t, "testdata/since/"+name), "http://shop.test", site.URL))
}

func TestTheFirstRefreshOverAReleaseReportsNoFalseChangeInChromium(t *testing.T) {
	t.Parallel()
	site, monday := storedShop(t, "hash-v1.jsonl")
	first := call(t, "crawl", site.URL, "--field", "price=b", "--since", monday)
	wantChanges(t, site, first, "/ same, /aged same, /cart same, /edited changed, /moved unknown, /price unknown")
	second := call(t, "crawl", site.URL, "--field", "price=b", "--since", WriteFile(t, "tuesday.jsonl", first.stdout))
	wantChanges(t, site, second, "/ same, /aged same, /cart same, /edited same, /moved same, /price same")
}

func TestStoredHashesAndMissedPagesAreRead(t *testing.T) {
	t.Parallel()
	site, monday := storedShop(t, "hash-v2.jsonl")
	night := call(t, "crawl", site.URL, "--render=never", "--field", "price=b", "--since", monday)
	records := wantChanges(t, site, night, "/ same, /aged same, /cart same, /edited changed, /moved same, /price same")
	if diff := records[3].Diff; !strings.Contains(diff, "-Edited It costs $89.\n+Edited It costs $59.\n") {
		t.Errorf("the diff is\n%s", diff)
	}
	var changes []string
	for _, r := range parseRecords(t, call(t, "export", "testdata/since/short-night.db").want(t, 0).stdout) {
		changes = append(changes, fmt.Sprint(r.Change, " ", len(r.LastGood) > 0))
	}
	if got := strings.Join(changes, ", "); got != "same false, gone true"+strings.Repeat(", missed false", 4) {
		t.Error(got)
	}
}

// nightly returns a func that crawls a site since its last call, and checks the changes.
func nightly(t *testing.T, site *Site, flags ...string) func(want string) {
	last := WriteFile(t, "first.jsonl", call(t, append([]string{"crawl", site.URL}, flags...)...).want(t, 0).stdout)
	return func(want string) {
		t.Helper()
		night := call(t, append([]string{"crawl", site.URL, "--since", last}, flags...)...)
		wantChanges(t, site, night, want)
		last = WriteFile(t, "last.jsonl", night.stdout)
	}
}

func TestAPageIsGoneOnceAndABrokenLinkNever(t *testing.T) {
	t.Parallel()
	site := New(t, Pages{"/": Links("/a", "/typo"), "/a": "A"})
	night := nightly(t, site)
	site.Add(Pages{"/a": Reply(404, "")})
	night("/ same, /a gone, /typo same")
	night("/ same, /a same, /typo same")
	site.Add(Pages{"/a": "A"})
	night("/ same, /a new, /typo same")
}

func TestADroppedRouteIsGoneOnce(t *testing.T) {
	t.Parallel()
	site := New(t, Pages{"/": Links("/tea/a"), "/tea/a": "<title>A</title>Assam", "*": "<title>Oops</title>No such tea"})
	night := nightly(t, site)
	site.Add(Pages{"/tea/a": "<title>Oops</title>No such tea"})
	night("/ same, /tea/a gone")
	night("/ same, /tea/a same")
}

func TestAConstantDateOrLengthProvesNothing(t *testing.T) {
	t.Parallel()
	dated := func(kind, body string) http.HandlerFunc {
		return func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("Content-Type", kind)
			http.ServeContent(w, r, "", time.Unix(1.6e9, 0), strings.NewReader(body))
		}
	}
	site := New(t, Pages{"/": Links("/a", "/file"), "/a": dated("text/html", "Old"), "/file": dated("application/zip", "111")})
	night := nightly(t, site)
	site.Add(Pages{"/a": dated("text/html", "New")})
	night("/ same, /a changed, /file unknown")
	night("/ same, /a same, /file same")
	site.Add(Pages{"/file": dated("application/zip", "222")})
	night("/ same, /a same, /file changed")
}

func TestAddressesThatChangeOnEveryVisitDoNotPileUp(t *testing.T) {
	t.Parallel()
	var visits atomic.Int64
	site := New(t, Pages{
		"/": By(func(*http.Request) any {
			return fmt.Sprintf(`<a href="/quiet?s=%[1]d">Quiet</a> <a href="/echo?s=%[1]d">Echo</a>`, 7e9+visits.Add(1))
		}),
		"/quiet": "<title>Quiet</title>The same for all",
		"/echo":  By(func(r *http.Request) any { return "<title>Echo</title>Your visit is " + r.FormValue("s") }),
	})
	dir, last := t.TempDir(), WriteFile(t, "none.jsonl", "")
	var sizes []string
	for night := range 6 {
		checkpoint := fmt.Sprintf("%s/%d.db", dir, night)
		call(t, "crawl", site.URL, "--render=never", "-o", dir+"/docs/", "--since", last, "--checkpoint", checkpoint).want(t, 0)
		last = checkpoint
		sizes = append(sizes, fmt.Sprint(len(filesIn(t, dir+"/docs")), strings.Count(call(t, "export", last).stdout, "\n")))
	}
	if sizes[5] != sizes[3] {
		t.Errorf("files and records: %q", sizes)
	}
}

func TestABadNightWithoutSinceCostsNothing(t *testing.T) {
	t.Parallel()
	for _, name := range []string{"pages.jsonl", "pages.csv", "sitemap.xml", "docs/"} {
		home := "<title>Home</title>" + Links("/a", "/b", "/c")
		site, dir := New(t, Pages{"/": home, "/a": "A" + Links("/deep"), "/b": "B", "/c": "C", "/deep": "Deep"}), t.TempDir()
		path, listing := dir+"/"+name, dir+"/"+strings.Replace(name, "/", "/llms.txt", 1)
		args := []string{"crawl", site.URL, "--render=never", "--retries=0", "--max-wait=1ms", "-o", path}
		call(t, args...).want(t, 0)
		site.Add(Pages{"/a": Reply(403, "")})
		call(t, args...).want(t, 0)
		if text := readFile(t, listing); !strings.HasPrefix(name, "pages") && !strings.Contains(text, "deep") {
			t.Errorf("%s has lost the page behind the one that failed:\n%s", name, text)
		}
		site.Add(Pages{"/a": "A" + Links("/deep")})
		call(t, args...).want(t, 0)
		good, missing := readFile(t, listing), Reply(404, "")
		for _, night := range []Pages{{"/": missing}, {"/": "<title>Closed</title>Back soon"}, {"/": home, "/a": missing, "/b": missing, "/c": missing}} {
			site.Add(night)
			call(t, args...).want(t, exitFailed, "is left as it was")
			if readFile(t, listing) != good {
				t.Fatalf("%s has become\n%s", name, readFile(t, listing))
			}
		}
		call(t, append(args, "--accept-gone")...).want(t, 0)
		if left, _ := filepath.Glob(dir + "/*"); readFile(t, listing) == good || len(left) != 1 {
			t.Errorf("%s was not replaced, or not alone: %v", name, left)
		}
	}
}

func TestAnOutputIsOneRunsAndOutlastsItsKill(t *testing.T) {
	t.Parallel()
	site, path := New(t, Pages{"/": Links("/never"), "/never": Never}), WriteFile(t, "pages.jsonl", "old")
	must(t, os.Chmod(path, 0o600))
	first := subprocess(t, "crawl", site.URL, "--render=never", "-o", path)
	must(t, first.Start())
	await(t, "a record beside the old file", func() bool { info, err := os.Stat(path + ".partial"); return err == nil && info.Size() > 0 })
	second := []string{"crawl", site.URL, "--render=never", "--depth=0", "-o", path}
	call(t, second...).want(t, exitUsage, "another run")
	must(t, first.Process.Kill())
	_ = first.Wait()
	if readFile(t, path) != "old" {
		t.Errorf("the file has %q", readFile(t, path))
	}
	call(t, second...).want(t, 0)
	info, err := os.Stat(path)
	must(t, err)
	if len(parseRecords(t, readFile(t, path))) != 1 || info.Mode().Perm() != 0o600 {
		t.Errorf("the file has mode %v and %q", info.Mode(), readFile(t, path))
	}
}

func TestAPageThatAnswered304IsNoWitnessOfAWall(t *testing.T) {
	t.Parallel()
	sent, pages := make(chan string, 100), Pages{"/": Links(Numbered("/", 9)...)}
	for _, path := range Numbered("/", 9) {
		pages[path] = validated(sent, `"1"`, "This is the page of item "+path)
	}
	site := New(t, pages)
	night := nightly(t, site, "-c1", "--max-wait=1ms")
	site.Add(Pages{"/7": "This is the page of item 70", "/8": "This is the page of item 80"})
	night("/ same, /0 same, /1 same, /2 same, /3 same, /4 same, /5 same, /6 same, /7 changed, /8 changed")
}

func TestAskingForMoreOrLessChangesNoStyledPageInChromium(t *testing.T) {
	t.Parallel()
	page := "<title>Tea</title><style>.x{display:none}</style><main><p>Assam is strong.</p><p class=x>For printing</p></main>"
	site := New(t, Pages{"/": page})
	last := WriteFile(t, "first.jsonl", call(t, "crawl", site.URL).want(t, 0).stdout)
	night := func(want string, flags ...string) {
		t.Helper()
		got := call(t, append([]string{"crawl", site.URL, "--since", last}, flags...)...)
		wantChanges(t, site, got, want)
		last = WriteFile(t, "last.jsonl", got.stdout)
	}
	night("/ same", "--markdown")
	night("/ same")
	night("/ same", "--product")
	night("/ same", "--markdown")
	site.Add(Pages{"/": strings.Replace(page, "printing", "paper", 1)})
	night("/ same", "--markdown")
	site.Add(Pages{"/": strings.Replace(page, "Tea", "Teas", 1)})
	night("/ changed", "--markdown")
}

func TestALimitQueuesNoUnlinkedPage(t *testing.T) {
	t.Parallel()
	site := New(t, Pages{"/": Links("/a", "/b"), "/a": "A" + Links("/deep"), "/b": "B", "/deep": "Deep"})
	monday := WriteFile(t, "monday.jsonl", call(t, "crawl", site.URL).want(t, 0).stdout)
	site.Add(Pages{"/a": "A", "/b": "B" + Links("/deep")})
	args := []string{"crawl", site.URL, "--since", monday, "--checkpoint", filepath.Join(t.TempDir(), "job.db"), "--resume"}
	call(t, append(args, "-n", "1")...).want(t, 0)
	for _, r := range parseRecords(t, call(t, args...).want(t, 0).stdout) {
		if r.URL == site.URL+"/deep" && r.Source != site.URL+"/b" {
			t.Errorf("/deep was queued before its link was found, from %s", r.Source)
		}
	}
}

func TestANightOfStandInPagesCostsNothing(t *testing.T) {
	t.Parallel()
	paths := Numbered("/p/", 5)
	for name, standIn := range map[string]any{
		"an error": "<title>Error</title>Error establishing a database connection", "a sign-in": Redirect("/login"),
		"the front page": Redirect("/"), "nothing": Reply(204, ""),
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			var isBad atomic.Bool
			site, dir := New(t, Pages{"/": "<title>Home</title>" + Links(paths...), "/login": "<title>Sign in</title>Who are you?"}), t.TempDir()
			for i, path := range paths {
				site.Add(Pages{path: By(func(*http.Request) any {
					if isBad.Load() {
						return standIn
					}
					return "<title>Tea</title>" + strings.Repeat([]string{"Assam ", "Bancha ", "Ceylon ", "Darjeeling ", "Earl "}[i], 30)
				})})
			}
			night := func(flags ...string) ending {
				return call(t, append([]string{"crawl", site.URL, "--render=never"}, flags...)...)
			}
			for _, output := range []string{"/docs/", "/sitemap.xml", "/1.jsonl"} {
				isBad.Store(false)
				night("-o", dir+output).want(t, 0)
				isBad.Store(true)
				night("-o", dir+output).want(t, exitFailed, "is left as it was")
			}
			night("--since", dir+"/1.jsonl", "-o", dir+"/2.jsonl", "--checkpoint", dir+"/2.db").want(t, exitFailed, "--accept-gone")
			accepted := night("--since", dir+"/1.jsonl", "--accept-gone").want(t, 0).stdout
			if name != "nothing" && (strings.Count(accepted, `"change":"changed"`) != len(paths) || strings.Contains(accepted, "last_good")) {
				t.Errorf("a night that was accepted gave\n%s", accepted)
			}
			isBad.Store(false)
			for _, earlier := range []string{"/2.jsonl", "/2.db"} {
				if got := night("--since", dir+earlier).want(t, 0).stdout; strings.Count(got, `"change":"same"`) != 1+len(paths) {
					t.Errorf("after %s came\n%s", earlier, got)
				}
			}
		})
	}
}
