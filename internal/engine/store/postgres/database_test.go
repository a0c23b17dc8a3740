package postgres

import (
	"errors"
	"log/slog"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/riverqueue/river/riverdriver/riverpgxv5"
	"github.com/riverqueue/river/rivermigrate"

	"github.com/yoink-browser/yoink/internal/engine/store"
	"github.com/yoink-browser/yoink/internal/engine/store/storetest"
	"github.com/yoink-browser/yoink/internal/testpg"
)

func TestAWorkerPastItsLeaseCannotCommit(t *testing.T) {
	url := server.Database(t)
	// The first renews its lease far too seldom for the second.
	slow, other := open(t, url, Options{lease: time.Hour}), open(t, url, Options{lease: 2 * time.Second})
	slow.Start(-1, 0, "a/1")
	stale := slow.Next()
	again := other.Next()
	other.Equal("attempts spent", again.Attempts, 0)
	if err := slow.Commit(t.Context(), stale, storetest.Page(stale)); !errors.Is(err, store.ErrStale) {
		t.Errorf("the stale commit gave %v", err)
	}
	other.Finish(again)
	other.Equal("records", other.Totals().Done, 1)
}

func TestOfTwoCrawlsThatBeginAtOnceOneFails(t *testing.T) {
	url := server.Database(t)
	first, second := open(t, url, Options{}), open(t, url, Options{})
	first.Start(-1, 0, "a/1")
	if err := second.Begin(t.Context(), store.Job{Settings: []byte("{}")}, storetest.Entries("b/1")); !errors.Is(err, errBegunMeanwhile) {
		t.Errorf("the second Begin gave %v", err)
	}
}

func TestADatabaseThatCannotBeUsedIsRefused(t *testing.T) {
	newer := server.Database(t)
	d := open(t, newer, Options{})
	d.Start(-1, 0, "a/1")
	d.Must(testpg.Query(newer, "UPDATE yoink.crawl SET version = 99"))
	for url, says := range map[string]string{
		newer:                                 "newer yoink-browser",
		server.URL("missing"):                 "does not exist",
		"postgres://me:se/cret@127.0.0.1/any": "percent-encode",
	} {
		if _, err := Open(t.Context(), url, Options{}); err == nil || !strings.Contains(err.Error(), says) || strings.Contains(err.Error(), "cret") {
			t.Errorf("err = %v, want %q and no password", err, says)
		}
	}
}

// The fixture is never made again: it stands for the databases that users have. It has one record and two queued pages.
func TestADatabaseOfVersion1Resumes(t *testing.T) {
	url := server.Database(t)
	d := open(t, url, Options{})
	fixture, err := os.ReadFile("testdata/checkpoint-v1.sql")
	d.Must(errors.Join(err, testpg.Query(url, "CREATE SCHEMA yoink")))
	pool, err := pgxpool.New(t.Context(), url)
	d.Must(err)
	defer pool.Close()
	migrator, err := rivermigrate.New(riverpgxv5.New(pool), &rivermigrate.Config{Schema: schemaName, Logger: slog.New(slog.DiscardHandler)})
	d.Must(err)
	_, err = migrator.Migrate(t.Context(), rivermigrate.DirectionUp, &rivermigrate.MigrateOpts{TargetVersion: 8})
	d.Must(errors.Join(err, testpg.Query(url, string(fixture))))

	job, err := d.Job(t.Context())
	d.Must(err)
	job.MaxPages = 0
	d.Must(d.Begin(t.Context(), *job, nil))
	if records := d.Drain(); len(records) != 3 || !strings.Contains(strings.Join(records, ""), `"title":"Shop"`) {
		t.Errorf("records = %q, want the stored one and two more", records)
	}
}
