//go:build unix

package cluster

import (
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/yoink-browser/yoink/internal/tests3"
	. "github.com/yoink-browser/yoink/internal/testsite"
	"github.com/yoink-browser/yoink/internal/web/filename"
)

func TestS3(t *testing.T) {
	store := tests3.New(t)
	for name, test := range map[string]func(*testing.T, *tests3.Server){
		"killed and wiped": resumeOnAnotherMachine, "two runs": twoRunsOnOneCheckpoint, "mistakes": mistakesComeFirst, "folders": foldersAndReports,
		"archive": archiveOutlastsItsMachine,
	} {
		t.Run(name, func(t *testing.T) { test(t, store) })
	}
}

// onNewMachine starts the command with an empty disk, and returns that.
func onNewMachine(t *testing.T, args ...string) (command *exec.Cmd, disk string) {
	disk = t.TempDir()
	t.Setenv("TMPDIR", disk)
	return start(t, args...), disk
}

const treePages = 200

// stallingTree answers a third of its pages, and the rest once open is set.
func stallingTree(t *testing.T, open *atomic.Bool) *Site {
	return New(t, Pages{"/robots.txt": "", "*": By(func(r *http.Request) any {
		var n int
		_, _ = fmt.Sscanf(r.URL.Path, "/%d", &n)
		for n >= treePages/3 && !open.Load() && r.Context().Err() == nil {
			time.Sleep(10 * time.Millisecond)
		}
		return Links(fmt.Sprint("/", (2*n+1)%treePages), fmt.Sprint("/", (2*n+2)%treePages))
	})})
}

// awaitUpload returns the pages of a checkpoint once it has some.
func awaitUpload(t *testing.T, checkpoint string) []string {
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(100 * time.Millisecond) {
		if urls, _ := exec.Command(binary, "export", checkpoint, "-f", "urls").Output(); len(urls) > 0 {
			return strings.Fields(string(urls))
		}
	}
	t.Fatal("no checkpoint was uploaded")
	return nil
}

func wantEnding(t *testing.T, command *exec.Cmd, status int, says string) {
	t.Helper()
	_ = command.Wait() // the status is checked below
	if command.ProcessState.ExitCode() != status || !strings.Contains(fmt.Sprint(command.Stderr), says) {
		t.Errorf("%v ended with %v, and should with %d and %q: %s", command.Args[1:], command.ProcessState, status, says, command.Stderr)
	}
}

func wantEachPageOnce(t *testing.T, store *tests3.Server, key string) {
	t.Helper()
	output, err := store.Read(key)
	urls := slices.Sorted(strings.Lines(output))
	if distinct := len(slices.Compact(slices.Clone(urls))); err != nil || len(urls) != treePages || distinct != treePages {
		t.Errorf("got %d records of %d pages, want %d: %v", len(urls), distinct, treePages, err)
	}
}

func resumeOnAnotherMachine(t *testing.T, store *tests3.Server) {
	var open atomic.Bool
	site, checkpoint := stallingTree(t, &open), tests3.URL("killed/job.db")
	args := []string{"crawl", site.URL + "/0", "--render", "never", "-f", "urls", "-o", tests3.URL("killed/urls"), "--checkpoint", checkpoint, "--checkpoint-interval", "200ms"}
	killed, disk := onNewMachine(t, args...)
	saved := awaitUpload(t, checkpoint)
	must(t, killed.Process.Kill())
	_ = killed.Wait()
	must(t, os.RemoveAll(disk))
	if _, err := store.Read("killed/urls"); err == nil {
		t.Error("the killed run has left part of its output")
	}

	refused, _ := onNewMachine(t, args...)
	wantEnding(t, refused, 2, "--resume")
	asked := len(site.Hits(""))
	resumed, disk := onNewMachine(t, append(args, "--resume")...)
	for len(site.Hits("")) == asked {
		time.Sleep(10 * time.Millisecond)
	}
	// The crawl ends while the store is away.
	store.Down()
	open.Store(true)
	time.Sleep(time.Second)
	must(t, store.Up())
	finish(t, resumed)
	wantEachPageOnce(t, store, "killed/urls")
	for _, url := range saved {
		if hits := site.Hits(strings.TrimPrefix(url, site.URL)); len(hits) != 1 {
			t.Errorf("%s was in the checkpoint, and has been asked for %d times", url, len(hits))
		}
	}
	if exported := finish(t, start(t, "export", checkpoint, "-f", "urls")); len(exported) != treePages {
		t.Errorf("the last upload has %d pages", len(exported))
	}
	if left, _ := os.ReadDir(disk); len(left) > 0 {
		t.Errorf("local files are left: %v", left)
	}
}

func twoRunsOnOneCheckpoint(t *testing.T, store *tests3.Server) {
	var open atomic.Bool
	site, checkpoint := stallingTree(t, &open), tests3.URL("two/job.db")
	args := []string{"crawl", site.URL + "/0", "--render", "never", "-f", "urls", "-o", tests3.URL("two/urls"), "--checkpoint", checkpoint, "--resume"}
	first := start(t, append(args, "--checkpoint-interval", "200ms")...)
	awaitUpload(t, checkpoint)
	must(t, first.Process.Signal(syscall.SIGSTOP))
	second := start(t, append(args, "--max-time", "1s")...)
	// It fails only if the site stalls every page that is left.
	if second.Wait() != nil {
		wantEnding(t, second, 1, "no page was done")
	}
	must(t, first.Process.Signal(syscall.SIGCONT))
	wantEnding(t, first, 1, "another run has written it")

	// A clean stop uploads too.
	asked := len(site.Hits("/robots.txt"))
	stopped := start(t, append(args, "--checkpoint-interval", "1h")...)
	open.Store(true)
	for len(site.Hits("/robots.txt")) == asked || len(site.Hits(fmt.Sprint("/", treePages-1))) == 0 {
		time.Sleep(5 * time.Millisecond)
	}
	must(t, stopped.Process.Signal(syscall.SIGTERM))
	_ = stopped.Wait() // it may have ended by itself
	if exported := finish(t, start(t, "export", checkpoint, "-f", "urls")); len(exported) <= treePages/3 {
		t.Errorf("the checkpoint has %d pages after the stop", len(exported))
	}
	finish(t, start(t, args...))
	wantEachPageOnce(t, store, "two/urls")
}

func mistakesComeFirst(t *testing.T, _ *tests3.Server) {
	site := New(t, Pages{"*": "page"})
	for _, c := range []struct{ variable, value, flags, says string }{
		{flags: "-o s3://missing/pages.jsonl", says: "there is no bucket missing"},
		{flags: "-o s3://missing/pages/", says: "there is no bucket missing"},
		{flags: "--checkpoint s3://missing/job.db", says: "there is no bucket missing"},
		{flags: "--download *.pdf --download-dir s3://missing/files", says: "there is no bucket missing"},
		{flags: "--checkpoint s3://crawls", says: "s3://BUCKET/KEY"},
		{flags: "--checkpoint s3://crawls/x -o s3://crawls/x", says: "would write over"},
		{"AWS_ACCESS_KEY_ID", "unknown", "-o s3://crawls/x", "AWS_ACCESS_KEY_ID"},
		{"AWS_SECRET_ACCESS_KEY", "wrong", "--checkpoint s3://crawls/x", "AWS_SECRET_ACCESS_KEY"},
		{"AWS_ACCESS_KEY_ID", "", "-o s3://crawls/x", "there are no credentials"},
	} {
		t.Run("", func(t *testing.T) {
			if c.variable != "" {
				t.Setenv(c.variable, c.value)
			}
			wantEnding(t, start(t, append([]string{"crawl", site.URL}, strings.Fields(c.flags)...)...), 2, c.says)
		})
	}
	wantEnding(t, start(t, "stats", tests3.URL("absent")), 1, "no such object")
	if hits := site.Hits(""); len(hits) > 0 {
		t.Errorf("requests were sent: %v", hits)
	}
}

func foldersAndReports(t *testing.T, store *tests3.Server) {
	site := New(t, Pages{"/": "<title>Front</title><p>Welcome</p>" + Links("/manual.pdf"), "/manual.pdf": Reply(http.StatusOK, "%PDF", "Content-Type", "application/pdf")})
	finish(t, start(t, "crawl", site.URL, "--render", "never", "-o", tests3.URL("site/pages/"), "--checkpoint", tests3.URL("site/job.db"),
		"--download", "*.pdf", "--download-dir", tests3.URL("site/files")))
	finish(t, start(t, "export", tests3.URL("site/job.db"), "-o", tests3.URL("site/pages.jsonl")))
	finish(t, start(t, "stats", tests3.URL("site/pages.jsonl"), "--html", tests3.URL("site/report.html")))
	finish(t, start(t, "stats", tests3.URL("site/job.db")))
	for key, has := range map[string]string{
		"pages/llms.txt": "[Front]", "pages/" + filename.ForPage(site.URL+"/"): "Welcome",
		"files/" + filename.ForFile(site.URL+"/manual.pdf", ".pdf"): "%PDF", "report.html": "manual.pdf",
	} {
		if content, err := store.Read("site/" + key); !strings.Contains(content, has) {
			t.Errorf("%s lacks %q: %v", key, has, err)
		}
	}
}
