package replay

import (
	"archive/zip"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/yoink-browser/yoink/internal/testsite"
	"github.com/yoink-browser/yoink/internal/web/egress"
)

func record(kind, url, fields, block string) string {
	return fmt.Sprintf("WARC/1.0\r\nWARC-Type: %s\r\nWARC-Target-URI: <%s>\r\nWARC-Date: 2024-05-04T18:30:00Z\r\n%sContent-Length: %d\r\n\r\n%s\r\n\r\n",
		kind, url, fields, len(block), block)
}

func page(url, body string) string {
	return record("response", url, "", "HTTP/1.1 200 OK\r\n\r\n"+body)
}

// foreign has the habits of other tools: the request first, chunks, HTTP/2, stale lengths, and revisits with no head.
var foreign = []string{
	record("warcinfo", "", "", "software: another"),
	record("request", "http://a.test/api", "WARC-Record-ID: <r>\r\n", "POST /api HTTP/1.1\r\n\r\nid=1"),
	record("response", "http://a.test/api", "WARC-Concurrent-To: <r>\r\nWARC-Payload-Digest: sha1:A\r\n",
		"HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n3\r\none\r\n0\r\n\r\n"),
	record("revisit", "http://a.test/again", "WARC-Payload-Digest: sha1:A\r\n", ""),
	record("response", "http://a.test/joined", "", "HTTP/2 200\r\ntransfer-encoding: chunked\r\ncontent-length: 2\r\n\r\njoined"),
	record("response", "http://a.test/flaky", "", "HTTP/1.1 200 OK\r\n\r\ngood"), record("response", "http://a.test/flaky", "", "HTTP/1.1 503 Down\r\n\r\nbad"),
	page("http://a.test/time?_=1714847400123", "timed"), page("http://a.test/one?r=ab12cd34", "random"),
	page("http://a.test/item?id=a1b2c3d4", "first"), page("http://a.test/item?id=e5f6a7b8", "second"),
	page("http://a.test/search?q=assam", "found"),
}

func zipped(parts ...string) string {
	var all bytes.Buffer
	for _, part := range parts {
		w := gzip.NewWriter(&all)
		_, _ = io.WriteString(w, part)
		_ = w.Close()
	}
	return all.String()
}

func deflatedPackage(warc string) string {
	var all bytes.Buffer
	w := zip.NewWriter(&all)
	file, _ := w.Create("archive/data.warc")
	_, _ = io.WriteString(file, warc)
	_ = w.Close()
	return all.String()
}

func ask(t testing.TB, a *Archive, method, url, body string) string {
	request, _ := http.NewRequestWithContext(t.Context(), method, url, strings.NewReader(body))
	response, err := a.RoundTrip(request)
	if errors.Is(err, egress.ErrNotArchived) {
		return "missing"
	} else if err != nil {
		return err.Error()
	}
	defer response.Body.Close()
	text, _ := io.ReadAll(response.Body)
	return string(text)
}

func TestOtherToolsFilesReplay(t *testing.T) {
	plain := strings.Join(foreign, "")
	for name, content := range map[string]string{"plain": plain, "members": zipped(foreign...), "one member": zipped(plain), "zip": deflatedPackage(plain)} {
		a, err := Open(t.Context(), []string{testsite.WriteFile(t, "archive", content)})
		if err != nil {
			t.Fatal(name, err)
		}
		defer a.Close()
		for request, want := range map[[3]string]string{
			{"POST", "/api", "id=1"}: "one", {"POST", "/api", "id=2"}: "missing", {"GET", "/api"}: "missing",
			{"GET", "/again"}: "one", {"GET", "/joined"}: "joined", {"GET", "/flaky"}: "good", {"HEAD", "/flaky"}: "",
			{"GET", "/time?_=1714847999999"}: "timed", {"GET", "/one?r=ff99ee88"}: "random",
			{"GET", "/item?id=a1b2c3d4"}: "first", {"GET", "/item?id=0a0b0c0d"}: "missing", {"GET", "/search?q=darjeeling"}: "missing",
		} {
			if got := ask(t, a, request[0], "http://a.test"+request[1], request[2]); got != want {
				t.Errorf("%s: %q gives %q, want %q", name, request, got, want)
			}
		}
	}
}

func TestBadFilesGetAClearError(t *testing.T) {
	whole := zipped(foreign...)
	for content, want := range map[string]string{
		"": "neither", "<html>": "neither", whole[:len(whole)-9]: "cut short", whole + "junk": "no WARC record", "PK\x03\x04": "damaged WACZ",
		"WARC/1.1\r\nContent-Length: 99999999999\r\n\r\n": "limit of 4 GiB", "WARC/1.1\r\n" + strings.Repeat("a", 1<<17): "limit of 64 KiB",
		deflatedPackage(strings.Repeat("a", 100<<20)): "times its size",
	} {
		if _, err := Open(t.Context(), []string{testsite.WriteFile(t, "archive", content)}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.20q gives %v, want %q", content, err, want)
		}
	}
}

func FuzzAnArchiveIsRefusedOrAnswers(f *testing.F) {
	plain := strings.Join(foreign, "")
	for _, seed := range []string{plain, zipped(foreign...), deflatedPackage(plain)} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, content string) {
		a, err := Open(t.Context(), []string{testsite.WriteFile(t, "archive", content)})
		if err != nil {
			return
		}
		defer a.Close()
		for _, path := range []string{"/again", "/joined", "/time?_=1714847999999"} {
			if got := ask(t, a, "GET", "http://a.test"+path, ""); len(got) > 2000*len(content) {
				t.Errorf("%d bytes gave %d", len(content), len(got))
			}
		}
	})
}
