package machine

import "testing"

func TestConcurrencyFitsCoresAndMemory(t *testing.T) {
	for _, c := range []struct {
		cores     int
		mebibytes uint64
		want      int
	}{{2, 0, 2 * pagesPerCore}, {2, 1 << 16, 2 * pagesPerCore}, {128, 1 << 16, mostPages}, {8, 1024, 4}, {8, 128, 1}} {
		if got := concurrency(c.cores, c.mebibytes<<20); got != c.want {
			t.Errorf("%d cores and %d MiB give %d, want %d", c.cores, c.mebibytes, got, c.want)
		}
	}
}
