package warc

import (
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// A kill can cut the file at any byte.
func TestEveryCutKeepsTheWholeExchangesBeforeIt(t *testing.T) {
	dir := t.TempDir()
	file, err := os.Create(filepath.Join(dir, "a.warc.gz"))
	must(t, err)
	defer file.Close()
	w, err := Append(file, dir, "test")
	must(t, err)
	var ends []int64
	for _, url := range []string{"http://a.test/first", "http://a.test/copy"} {
		must(t, w.Write(Capture{
			URL: url, Time: time.Now(), Request: Request{Method: http.MethodPost, Header: http.Header{}, Body: []byte("id=1")},
			Status: http.StatusOK, Header: http.Header{}, Body: io.NewSectionReader(strings.NewReader("the same body"), 0, 13),
		}))
		ends = append(ends, w.Written().Size())
	}
	whole, err := io.ReadAll(w.Written())
	must(t, err)
	for cut := range int64(len(whole)) + 1 {
		_, err := file.WriteAt(whole[:cut], 0)
		must(t, err)
		must(t, file.Truncate(cut))
		w.size = cut
		must(t, w.recover())
		got, want := 0, 0
		must(t, Exchanges(w.Written(), func(Exchange) error { got++; return nil }, nil))
		for _, end := range ends {
			if end <= cut {
				want++
			}
		}
		if got != want {
			t.Fatalf("a cut at byte %d of %d leaves %d exchanges, want %d", cut, len(whole), got, want)
		}
	}
	w.Close()
}
