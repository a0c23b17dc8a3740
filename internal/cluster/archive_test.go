//go:build unix

package cluster

import (
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/yoink-browser/yoink/internal/tests3"
	. "github.com/yoink-browser/yoink/internal/testsite"
)

func TestEachWorkerWritesItsPartOfTheArchive(t *testing.T) {
	t.Parallel()
	site, dir := New(t, Pages{"/": Links(Numbered("/p/", 20)...), "/robots.txt": "", "*": meeting("A product")}), t.TempDir()
	shared := []string{"--checkpoint", server.Database(t), "-c", "2", "--header"}
	worker := start(t, slices.Concat([]string{"worker"}, shared, []string{"X-Who: worker"})...)
	job := []string{"crawl", site.URL, "-f", "urls", "--strict", "--follow-trap", "*"}
	live := finish(t, start(t, slices.Concat(job, shared, []string{"X-Who: crawl", "--archive", filepath.Join(dir, "a.wacz")})...))
	finish(t, worker)
	parts, _ := filepath.Glob(filepath.Join(dir, "*"))
	replayed := finish(t, start(t, append(job, "--replay", filepath.Join(dir, "a*.wacz"))...))
	if len(parts) != 2 || len(live) != 21 || !slices.Equal(replayed, live) {
		t.Errorf("the parts %v replay as %v, want %v", parts, replayed, live)
	}
}

func archiveOutlastsItsMachine(t *testing.T, _ *tests3.Server) {
	var open atomic.Bool
	site, checkpoint, archive := stallingTree(t, &open), tests3.URL("archived/job.db"), tests3.URL("archived/site.wacz")
	job := []string{"crawl", site.URL + "/0", "--render", "never", "-f", "urls", "--strict"}
	args := slices.Concat(job, []string{"--archive", archive, "--checkpoint", checkpoint, "--checkpoint-interval", "200ms", "--resume"})
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	killed, _ := onNewMachine(t, args...)
	awaitUpload(t, checkpoint)
	must(t, killed.Process.Kill())
	_ = killed.Wait()

	open.Store(true)
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	resumed, _ := onNewMachine(t, args...)
	live := finish(t, resumed)
	if replayed := finish(t, start(t, append(job, "--replay", archive)...)); len(live) != treePages || !slices.Equal(replayed, live) {
		t.Errorf("the replay has\n%s\nand the crawl %d pages", strings.Join(replayed, ""), len(live))
	}
}
