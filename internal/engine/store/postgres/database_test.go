package postgres

import (
	"errors"
	"fmt"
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
	t.Parallel()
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
	t.Parallel()
	url := server.Database(t)
	first, second := open(t, url, Options{}), open(t, url, Options{})
	first.Start(-1, 0, "a/1")
	if err := second.Begin(t.Context(), store.Job{Settings: []byte("{}")}, storetest.Entries("b/1")); !errors.Is(err, errBegunMeanwhile) {
		t.Errorf("the second Begin gave %v", err)
	}
}

func TestADatabaseThatCannotBeUsedIsRefused(t *testing.T) {
	t.Parallel()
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

// restore loads a fixture, which is never made again: it stands for the databases that users have.
func restore(t *testing.T, fixture string) (url string) {
	url = server.Database(t)
	d := open(t, url, Options{})
	dump, err := os.ReadFile("testdata/" + fixture)
	d.Must(errors.Join(err, testpg.Query(url, "CREATE SCHEMA yoink")))
	pool, err := pgxpool.New(t.Context(), url)
	d.Must(err)
	defer pool.Close()
	migrator, err := rivermigrate.New(riverpgxv5.New(pool), &rivermigrate.Config{Schema: "yoink", Logger: slog.New(slog.DiscardHandler)})
	d.Must(err)
	_, err = migrator.Migrate(t.Context(), rivermigrate.DirectionUp, &rivermigrate.MigrateOpts{TargetVersion: 8})
	d.Must(errors.Join(err, testpg.Query(url, string(dump))))
	return url
}

// Each fixture has one record and two queued pages.
func TestADatabaseOfEachVersionResumes(t *testing.T) {
	t.Parallel()
	for version := 1; version <= SchemaVersion; version++ {
		d := open(t, restore(t, fmt.Sprintf("checkpoint-v%d.sql", version)), Options{})
		job, err := d.Job(t.Context())
		d.Must(err)
		d.Equal("records before the resume", d.Totals().Done, 1)
		stored, err := d.Queue.(*Queue).version(t.Context())
		d.Must(err)
		d.Equal("version after reading", stored, version)
		job.MaxPages = 0
		d.Must(d.Begin(t.Context(), *job, nil))
		if records := d.Drain(); len(records) != 3 || !strings.Contains(strings.Join(records, ""), `"title":"Shop"`) {
			t.Errorf("version %d: records = %q, want the stored one and two more", version, records)
		}
	}
}

func TestAWorkerUpgradesVersion1InMidCrawl(t *testing.T) {
	t.Parallel()
	url := restore(t, "checkpoint-v1.sql")
	d := open(t, url, Options{})
	// One page is in a worker's hands, and the other waits for its second attempt.
	d.Must(testpg.Query(url, `UPDATE yoink.crawl SET max_pages = 3, in_hand = 1;
		UPDATE yoink.entries SET state = 2, attempts = id - 2 WHERE id > 1;
		UPDATE yoink.river_job SET state = 'pending', attempted_at = now() WHERE id = 2`))
	first, second := d.Next(), d.Next()
	d.Equal("attempts", first.Attempts+second.Attempts, 1)
	d.Finish(first)
	d.Finish(second)
	d.Equal("records", len(d.Drain()), 3)
	d.Equal("a process of version 1 can go on", testpg.Query(url, "SELECT in_hand FROM yoink.crawl FOR UPDATE") == nil, false)
}

func TestARoleThatOwnsOnlyASchema(t *testing.T) {
	t.Parallel()
	for i, c := range []struct{ schema, parameter string }{{"yoink", ""}, {"tenant1", ""}, {"Team", "&search_path=Team"}, {"", ""}} {
		admin, role := server.Database(t), fmt.Sprint("tenant", i)
		d := open(t, admin, Options{})
		d.Must(testpg.Query(admin, fmt.Sprintf("DROP SCHEMA public; DROP ROLE IF EXISTS %s; CREATE ROLE %[1]s LOGIN PASSWORD '%s'", role, server.Password)))
		url := strings.Replace(admin, "//yoink:", "//"+role+":", 1) + c.parameter
		if c.schema == "" {
			if err := open(t, url, Options{}).Begin(t.Context(), store.Job{}, nil); err == nil || !strings.Contains(err.Error(), "CREATE SCHEMA yoink AUTHORIZATION") {
				t.Errorf("with no schema, err = %v", err)
			}
			continue
		}
		d.Must(testpg.Query(admin, fmt.Sprintf("CREATE SCHEMA %q AUTHORIZATION %s", c.schema, role)))
		for _, name := range []string{"", "second"} {
			d = open(t, url, Options{Name: name})
			d.Start(-1, 0, "a/"+name)
			d.Equal("records", d.Drain(), []string{"a/" + name})
		}
		d.Must(testpg.Query(admin, fmt.Sprintf("SELECT FROM %q.crawl", c.schema)))
	}
}

func TestAJobThatWasFetchedAndNeverAnsweredComesBack(t *testing.T) {
	t.Parallel()
	url := server.Database(t)
	stuck, other := open(t, url, Options{lease: time.Hour}), open(t, url, Options{lease: time.Second})
	stuck.Start(-1, 0, "a/1")
	// The first Claim starts River, and no second one follows.
	supply, err := stuck.Claim(t.Context(), store.Demand{})
	if stuck.Must(err); len(supply.Hosts) == 0 {
		<-stuck.Changed()
	}
	other.Equal("records", other.Drain(), []string{"a/1"})
}

func TestAPauseAndAShelvedHostHoldForOtherProcesses(t *testing.T) {
	t.Parallel()
	url := server.Database(t)
	first, second := open(t, url, Options{}), open(t, url, Options{})
	first.Start(-1, 0, "paused/1", "shelved/1")
	const pause = 500 * time.Millisecond
	before := time.Now()
	first.Must(errors.Join(first.Pause(t.Context(), "paused", pause), first.Shelve(t.Context(), "shelved")))
	second.Equal("records", second.Drain(), []string{"paused/1"})
	second.Equal("waited", time.Since(before) >= pause, true)
}

func TestEndRefusesThePagesInHand(t *testing.T) {
	t.Parallel()
	url := server.Database(t)
	first, worker := open(t, url, Options{}), open(t, url, Options{})
	first.Start(-1, 0, "a/1", "a/2")
	task := worker.Next()
	first.Must(first.Queue.(*Queue).End(t.Context()))
	worker.Equal("commit", worker.Commit(t.Context(), task, storetest.Page(task)), store.ErrStale)
	worker.Equal("records", len(worker.Drain()), 0)
	first.Start(-1, 0)
	worker.Equal("records after the resume", len(worker.Drain()), 2)
}
