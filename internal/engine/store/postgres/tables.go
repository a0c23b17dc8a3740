package postgres

import (
	"context"
	"crypto/sha256"
	"fmt"
	"regexp"
	"strings"

	"github.com/jackc/pgx/v5"
)

// chooseSchema prefers the schema yoink. A role that can neither use nor make that one gets its own default schema.
const chooseSchema = `
SELECT CASE
  WHEN EXISTS (SELECT FROM pg_namespace WHERE nspname = 'yoink' AND has_schema_privilege(oid, 'USAGE')) THEN 'yoink'
  WHEN NOT has_database_privilege(current_database(), 'CREATE') AND has_schema_privilege(current_schema(), 'CREATE') THEN current_schema()
  ELSE 'yoink' END`

// ValidName matches the names that fit into a table's.
var ValidName = regexp.MustCompile(`^[A-Za-z0-9][A-Za-z0-9._-]{0,47}$`)

// tables says where one crawl is kept. Statements are written for yoink.entries, which for the crawl named shop is
// yoink."shop:entries". So each crawl has small indexes and a lock of its own, and all share one schema with River.
type tables struct {
	schema, prefix string
	// queue is the crawl's queue in River, which allows fewer characters than a name has.
	queue  string
	rename *strings.Replacer
}

func newTables(schema, name string) tables {
	sum := sha256.Sum256([]byte(name))
	t := tables{schema: schema, queue: fmt.Sprintf("crawl-%x", sum[:12])}
	if name != "" {
		t.prefix = name + ":"
	}
	var pairs []string
	for _, table := range []string{"crawl", "dropped", "entries", "hosts", "notes", "offers", "records", "tokens", "workers"} {
		pairs = append(pairs, "yoink."+table, pgx.Identifier{schema, t.prefix + table}.Sanitize())
	}
	pairs = append(pairs, "yoink.river_job", pgx.Identifier{schema, "river_job"}.Sanitize())
	t.rename = strings.NewReplacer(pairs...)
	return t
}

func (t tables) sql(query string) string { return t.rename.Replace(query) }

func (t tables) batch(batch *pgx.Batch) *pgx.Batch {
	for _, query := range batch.QueuedQueries {
		query.SQL = t.sql(query.SQL)
	}
	return batch
}

// A Crawl is one of those that have begun in a database.
type Crawl struct {
	Name string
	// Run changes with each resume.
	Run     string
	HasWork bool
}

const selectNames = `
SELECT ARRAY(SELECT rtrim(left(relname, -5), ':') FROM pg_class JOIN pg_namespace n ON n.oid = relnamespace
  WHERE nspname = $1 AND relkind = 'r' AND (relname = 'crawl' OR relname LIKE '%:crawl') ORDER BY pg_class.oid)`

// Crawls lists the database's crawls, the oldest first.
func (s *Queue) Crawls(ctx context.Context) (crawls []Crawl, err error) {
	err = s.retry(ctx, func(ctx context.Context) error {
		var names []string
		if err := s.pool.QueryRow(ctx, selectNames, s.schema).Scan(&names); err != nil {
			return err
		}
		crawls = nil
		var batch pgx.Batch
		for _, name := range names {
			const query = "SELECT begun_by, queued > 0 AND (max_pages = 0 OR done < max_pages) FROM yoink.crawl WHERE begun_by IS NOT NULL"
			crawl := Crawl{Name: name}
			batch.Queue(newTables(s.schema, name).sql(query)).Query(eachRow(func() { crawls = append(crawls, crawl) }, &crawl.Run, &crawl.HasWork))
		}
		return s.pool.SendBatch(ctx, &batch).Close()
	})
	return crawls, err
}
