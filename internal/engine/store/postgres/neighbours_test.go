package postgres

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/yoink-browser/yoink/internal/testpg"
)

const (
	// othersJobs would be rescued, scheduled or deleted by River's leader. The last has the kind and queue of our format 1.
	othersJobs = `INSERT INTO yoink.river_job (id, state, attempted_at, finalized_at, scheduled_at, max_attempts, args, kind, queue)
		SELECT id, state::yoink.river_job_state, past, CASE WHEN is_final THEN past END, past, 3, '{"to": "a"}', kind, queue
		FROM (SELECT now() - interval '30 days') AS month (past), (VALUES
			(1001, 'running', false, 'mail', 'mail'), (1002, 'completed', true, 'mail', 'mail'), (1003, 'discarded', true, 'mail', 'default'),
			(1004, 'scheduled', false, 'mail', 'mail'), (1005, 'available', false, 'page', 'default')) AS jobs (id, state, is_final, kind, queue)`
	selectOthersJobs = "SELECT string_agg(j::text, ' ' ORDER BY id) FROM yoink.river_job j WHERE id > 1000"
)

func TestAnotherProgramsJobsAreLeftAlone(t *testing.T) {
	t.Parallel()
	url := restore(t, "checkpoint-v1.sql")
	d := open(t, url, Options{lease: time.Second})
	var before, after string
	d.Must(testpg.Query(url, othersJobs+"; UPDATE yoink.crawl SET max_pages = 0"))
	d.Must(testpg.Query(url, selectOthersJobs, &before))
	d.Equal("records", len(d.Drain()), 3)
	// A worker died with this job in hand.
	d.Must(testpg.Query(url, fmt.Sprintf(`INSERT INTO yoink.river_job (state, attempted_at, max_attempts, args, kind, queue)
		VALUES ('running', now() - interval '1 hour', 1, '{"token": 999}', 'page', '%s')`, d.Queue.(*Queue).queue)))
	for ours := 1; ours > 0; time.Sleep(20 * time.Millisecond) {
		d.Must(testpg.Query(url, "SELECT count(*) FROM yoink.river_job WHERE id <= 1000", &ours))
	}
	var leaders int
	d.Must(testpg.Query(url, "SELECT count(*) FROM yoink.river_leader", &leaders))
	d.Equal("leaders", leaders, 0)
	d.Must(d.Close())
	d.Must(testpg.Query(url, selectOthersJobs, &after))
	d.Equal("the other program's jobs", after, before)
}

func TestARoleAndASchemaOfAnyName(t *testing.T) {
	t.Parallel()
	admin := server.Database(t)
	open(t, admin, Options{}).Must(testpg.Query(admin, fmt.Sprintf(`CREATE ROLE "web-crawler" LOGIN PASSWORD '%s';
		CREATE SCHEMA "web-crawler" AUTHORIZATION "web-crawler"`, server.Password)))
	role := strings.Replace(admin, "//yoink:", "//web-crawler:", 1)
	pooled := server.Bouncer(t, admin, "pool_mode = transaction")
	crawlIn := func(schema, url string) {
		d := open(t, url, Options{})
		d.Start(-1, 0, "a/1")
		d.Equal("records", d.Drain(), []string{"a/1"})
		d.Must(testpg.Query(admin, fmt.Sprintf("SELECT FROM %q.crawl, %[1]q.river_job", schema)))
	}
	crawlIn("web-crawler", role)
	crawlIn("2026 Team", admin+"&search_path=%222026%20Team%22")

	_, err := Open(t.Context(), pooled+"&search_path=night-shift", Options{})
	if err == nil || !strings.Contains(err.Error(), `SET search_path = "night-shift"`) {
		t.Fatalf("behind a pooler, err = %v", err)
	}
	other := server.Database(t)
	var database string
	d := open(t, other, Options{})
	d.Must(testpg.Query(other, "SELECT current_database()", &database))
	d.Must(testpg.Query(other, fmt.Sprintf(`CREATE SCHEMA "night-shift"; ALTER DATABASE %q SET search_path = "night-shift"`, database)))
	admin = other
	crawlIn("night-shift", server.Bouncer(t, other, "pool_mode = transaction")+"&search_path=night-shift")
}
