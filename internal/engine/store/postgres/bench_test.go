package postgres

import (
	"fmt"
	"sync"
	"testing"

	"github.com/yoink-browser/yoink/internal/engine/store/storetest"
	"github.com/yoink-browser/yoink/internal/testpg"
)

// BenchmarkQueue claims and commits pages with 20 links each, of which 2 are new.
func BenchmarkQueue(b *testing.B) {
	url := server.Database(b)
	d := open(b, url, Options{Concurrency: 32})
	key := func(n int) string { return fmt.Sprint("shop.example/products/item-", n) }
	d.Width = 32
	d.Start(-1, b.N, key(0))
	b.ResetTimer()
	var commits sync.WaitGroup
	for page, task := 0, d.Next(); task != nil; page, task = page+1, d.Next() {
		keys := []string{key(2*page + 1), key(2*page + 2)}
		for i := range 18 {
			keys = append(keys, key(page*i/18))
		}
		commits.Go(func() {
			if err := d.Commit(b.Context(), task, storetest.Page(task, storetest.Links(keys...))); err != nil {
				b.Error(err)
			}
		})
	}
	commits.Wait()
	b.ReportMetric(float64(b.N)/b.Elapsed().Seconds(), "pages/s")
	var size float64
	d.Must(testpg.Query(url, "SELECT pg_total_relation_size('yoink.entries')::float8", &size))
	b.ReportMetric(size/float64(b.N), "bytes/page")
}
