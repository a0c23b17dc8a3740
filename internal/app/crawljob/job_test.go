package crawljob

import (
	"context"
	"errors"
	"io"
	"path/filepath"
	"testing"
	"time"

	"github.com/yoink-browser/yoink/crawl"
	"github.com/yoink-browser/yoink/internal/app/console"
	"github.com/yoink-browser/yoink/internal/app/output"
	"github.com/yoink-browser/yoink/internal/testsite"
	"github.com/yoink-browser/yoink/load"
)

// A slowOutput calls write for each record, and keeps the job's verdict.
type slowOutput struct {
	write   func()
	verdict error
}

func (o *slowOutput) WriteRecords(_ context.Context, use func(output.RecordWriter) error) error {
	o.verdict = use(o)
	return o.verdict
}

func (o *slowOutput) Write(*crawl.Record) error {
	o.write()
	return nil
}

func (*slowOutput) Close() error { return nil }

func TestAReplayThatIsCutOffIsNotWhole(t *testing.T) {
	site := testsite.New(t, testsite.Pages{"*": testsite.Links(testsite.Numbered("/", 60)...)})
	opts := Options{Crawl: crawl.Options{StartURLs: []string{site.URL}, Checkpoint: filepath.Join(t.TempDir(), "job.db"), Resume: true, Load: load.Options{Render: load.Never}}}
	run := func(ctx context.Context, write func()) error {
		job, err := New(ctx, opts, console.New(io.Discard, console.Options{}))
		if err != nil {
			t.Fatal(err)
		}
		defer job.Close()
		out := &slowOutput{write: write}
		_ = job.Run(ctx, out)
		return out.verdict
	}
	if err := run(t.Context(), func() {}); err != nil {
		t.Fatal(err)
	}
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	// At this pace the replay would take a minute, so the stop cuts it off.
	err := run(ctx, func() { stop(); time.Sleep(time.Second) })
	if _, isWhole := errors.AsType[*output.EarlyStop](err); isWhole || !errors.Is(err, context.Canceled) {
		t.Errorf("got %#v", err)
	}
}
