package main

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"maps"
	"math/rand/v2"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/yoink-browser/yoink/crawl"
	. "github.com/yoink-browser/yoink/internal/testsite"
	"github.com/yoink-browser/yoink/internal/web/filename"
)

// A nightlySite is a site that is edited by day, and may misbehave by night.
type nightlySite struct {
	mu sync.Mutex
	// versions has each page's, and links also the pages that were removed and are still linked.
	versions map[string]int
	links    []string
	night    int
	// trouble, unless it is nil, may answer in a page's place.
	trouble func(path string) any
}

func (s *nightlySite) content(path string) string {
	if path == "/" {
		return Links(s.links...)
	}
	return fmt.Sprintf("Version %d of the page at %s.", s.versions[path], path)
}

func (s *nightlySite) serve(r *http.Request) any {
	s.mu.Lock()
	defer s.mu.Unlock()
	path := r.URL.Path
	if s.trouble != nil && path != "/robots.txt" {
		if answer := s.trouble(path); answer != nil {
			return answer
		}
	}
	if _, exists := s.versions[path]; !exists {
		return nil
	}
	page := "<title>Page " + path + "</title><main><h1>Page " + path + "</h1><p>" + s.content(path) + "</p>"
	// Some pages have a validator, and the others a time that grows older.
	if len(path)%2 == 0 {
		return validated(make(chan string, 1), fmt.Sprintf(`"%x"`, sha256.Sum256([]byte(page))), page)
	}
	return page + fmt.Sprintf("<p>Posted %d days ago</p>", s.night+2)
}

func (s *nightlySite) change(do func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	do()
}

func (s *nightlySite) edit(random *rand.Rand) {
	s.night, s.trouble = s.night+1, nil
	pick := func() string { return s.links[random.IntN(len(s.links))] }
	for range random.IntN(3) {
		// This also brings back a page that was removed.
		s.versions[pick()] = s.night
	}
	if random.IntN(2) == 0 {
		path := fmt.Sprint("/new", s.night)
		s.versions[path], s.links = s.night, append(s.links, path)
	}
	if path := pick(); random.IntN(2) == 0 {
		delete(s.versions, path)
		if random.IntN(2) == 0 {
			s.links = slices.DeleteFunc(s.links, func(link string) bool { return link == path })
		}
	}
}

// filesIn has the lines of llms.txt sorted, since their order is that of the crawl.
func filesIn(t *testing.T, dir string) map[string]string {
	files := map[string]string{}
	must(t, fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && name != ".yoink-lock" {
			files[name] = readFile(t, filepath.Join(dir, name))
		}
		return err
	}))
	files["llms.txt"] = strings.Join(slices.Sorted(strings.Lines(files["llms.txt"])), "")
	return files
}

func TestTenNightsLoseNothingAndReportEachChangeOnce(t *testing.T) {
	t.Parallel()
	for seed := range uint64(6) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) { playNights(t, rand.New(rand.NewPCG(seed, 25)), seed%2 == 0) })
	}
}

func playNights(t *testing.T, random *rand.Rand, viaJSON bool) {
	model := &nightlySite{versions: map[string]int{"/": 0}, links: Numbered("/p", 16)}
	for _, path := range model.links {
		model.versions[path] = 0
	}
	site, dir := New(t, Pages{"*": By(model.serve)}), t.TempDir()
	docs, last := dir+"/docs/", WriteFile(t, "none.jsonl", "")
	common := []string{"crawl", site.URL, "--render=never", "--retries=0", "--max-wait=1ms", "-c2"}
	// reported has the content of each page as the records have told of it.
	reported := map[string]string{}
	for night := range 11 {
		kind := "calm"
		if night > 0 && night < 10 {
			kinds := []string{"calm", "calm", "down", "404", "hollow", "notice", "flaky", "limit", "kill", "kill"}
			kind = kinds[random.IntN(len(kinds))]
		}
		model.change(func() { model.edit(random) })
		checkpoint := fmt.Sprintf("%s/%d.db", dir, night)
		var before map[string]string
		if night > 0 {
			before = filesIn(t, docs)
		}
		status := playNight(t, model, kind, random, append(slices.Clone(common), "-o", docs, "--since", last, "--checkpoint", checkpoint))
		model.change(func() { model.trouble = nil })
		t.Logf("night %d: %s, exit status %d", night, kind, status)

		after := filesIn(t, docs)
		if status != 0 && !maps.Equal(before, after) {
			t.Fatalf("a run that failed has turned\n%v\ninto\n%v", before, after)
		}
		for path := range model.versions {
			name := filename.ForPage(site.URL + path)
			isKept := strings.Contains(after[name], "# Page "+path) && strings.Contains(after["llms.txt"], name)
			if before[name] != "" && !isKept {
				t.Fatalf("%s is lost: %q", path, after[name])
			}
		}
		exported := call(t, "export", checkpoint).want(t, 0).stdout
		checkReports(t, model, site, reported, parseRecords(t, exported))
		last = checkpoint
		if viaJSON {
			last = WriteFile(t, "last.jsonl", exported)
		}
		if kind != "calm" {
			continue
		}
		fresh := t.TempDir() + "/"
		call(t, append(slices.Clone(common), "-o", fresh)...).want(t, 0)
		if want := filesIn(t, fresh); status != 0 || !maps.Equal(after, want) {
			t.Fatalf("the folder has\n%v\nand a fresh one\n%v", after, want)
		}
		for path := range model.versions {
			if reported[path] != model.content(path) || len(reported) != len(model.versions) {
				t.Fatalf("the reports give %v, and the site has %v", reported, model.versions)
			}
		}
	}
}

// playNight returns the run's exit status.
func playNight(t *testing.T, model *nightlySite, kind string, random *rand.Rand, args []string) int {
	flaky, left := fmt.Sprint("/p", random.IntN(16)), 1+random.IntN(12)
	reached := make(chan struct{})
	trouble := func(path string) any {
		switch {
		case kind == "down", kind == "flaky" && path == flaky:
			return Reply(http.StatusInternalServerError, "")
		case kind == "404", kind == "hollow" && path != "/":
			return Reply(http.StatusNotFound, "")
		case kind == "notice":
			return "<title>Down for maintenance</title><h1>We will be back shortly</h1>"
		case kind != "kill":
			return nil
		}
		left--
		if left == 0 {
			close(reached)
		}
		if left <= 0 {
			return Never
		}
		return nil
	}
	model.change(func() { model.trouble = trouble })
	switch kind {
	case "limit":
		args = append(args, "-n", fmt.Sprint(left))
	case "kill":
		run := subprocess(t, args...)
		must(t, run.Start())
		<-reached
		must(t, run.Process.Kill())
		_ = run.Wait()
		return run.ProcessState.ExitCode()
	}
	ended := call(t, args...)
	t.Log(ended.stderr)
	return ended.status
}

// checkReports holds each record to what the earlier ones have told, and adds what it tells.
func checkReports(t *testing.T, model *nightlySite, site *Site, reported map[string]string, records []crawl.Record) {
	t.Helper()
	for _, r := range records {
		path := site.Short(r.URL)[0]
		_, exists := model.versions[path]
		told, wasTold := reported[path]
		isRight := false
		switch content := model.content(path); r.Change {
		case crawl.ChangeNew:
			isRight, reported[path] = exists && !wasTold, content
		case crawl.ChangeChanged:
			isRight, reported[path] = exists && wasTold && told != content && r.Diff != "", content
		case crawl.ChangeSame:
			isRight = exists && told == content || r.Error != "" && !wasTold
		case crawl.ChangeGone:
			isRight = !exists && wasTold
			delete(reported, path)
		case crawl.ChangeUnknown:
			isRight = r.Error != ""
		case crawl.ChangeMissed:
			isRight = wasTold
		}
		if !isRight {
			t.Fatalf("%s is %s. It was %q, and is %q (%t)", path, r.Change, told, model.content(path), exists)
		}
	}
}
