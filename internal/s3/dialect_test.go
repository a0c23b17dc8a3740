package s3

import (
	"crypto/md5"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
)

// A mockStore has one object. It wants a checksum, and an unsigned Accept-Encoding.
type mockStore struct {
	// refuse returns the status that a condition gets, or 0.
	refuse func(ifMatch, etag string) int
	mu     sync.Mutex
	version
	// rivalFollows has another run's upload land just after the next.
	rivalFollows bool
}

func (s *mockStore) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	s.mu.Lock()
	defer s.mu.Unlock()
	body, _ := io.ReadAll(r.Body)
	sum, status := md5.Sum(body), 0
	switch {
	case strings.Contains(r.Header.Get("Authorization"), "accept-encoding"):
		status = http.StatusForbidden
	case r.Method != http.MethodPut && s.etag == "":
		status = http.StatusNotFound
	case r.Method != http.MethodPut:
	case r.Header.Get("Content-Md5") != base64.StdEncoding.EncodeToString(sum[:]):
		status = http.StatusBadRequest
	case r.Header.Get("If-Match") != "":
		status = s.refuse(r.Header.Get("If-Match"), s.etag)
	}
	if status != 0 {
		w.WriteHeader(status)
		return
	}
	if r.Method == http.MethodPut {
		s.version = version{fmt.Sprintf(`"%x"`, sum), r.Header.Get("X-Amz-Meta-" + writerKey)}
		if s.rivalFollows {
			s.version = version{`"rival"`, "rival"}
		}
	}
	w.Header().Set("Etag", s.etag)
	w.Header().Set("X-Amz-Meta-"+writerKey, s.writer)
}

func useEndpoint(t *testing.T, url string) {
	for name, value := range map[string]string{
		"AWS_ENDPOINT_URL": url, "AWS_ACCESS_KEY_ID": "a", "AWS_SECRET_ACCESS_KEY": "b", "AWS_EC2_METADATA_DISABLED": "true",
	} {
		t.Setenv(name, value)
	}
}

func TestEachKindOfStoreKeepsACheckpoint(t *testing.T) {
	for name, c := range map[string]struct {
		refuse func(ifMatch, etag string) int
		want   conditions
	}{
		"refuses conditions": {func(string, string) int { return http.StatusNotImplemented }, absent},
		"ignores conditions": {func(string, string) int { return 0 }, absent},
		"refuses quotes": {func(ifMatch, etag string) int {
			return map[bool]int{false: http.StatusPreconditionFailed}[`"`+ifMatch+`"` == etag]
		}, unquoted},
	} {
		t.Run(name, func(t *testing.T) {
			store := &mockStore{refuse: c.refuse}
			server := httptest.NewServer(store)
			defer server.Close()
			useEndpoint(t, server.URL)
			path := filepath.Join(t.TempDir(), "copy")
			o, err := Open(t.Context(), "s3://shop/job.db", nil)
			must(t, err)
			owned, err := o.Own(t.Context(), path)
			must(t, err)
			for _, content := range []string{"first", "second"} {
				must(t, errors.Join(os.WriteFile(path, []byte(content), 0o600), owned.Replace(t.Context(), path)))
			}
			if owned.conditions != c.want {
				t.Errorf("conditions = %d, want %d", owned.conditions, c.want)
			}
			store.mu.Lock()
			store.rivalFollows = true
			store.mu.Unlock()
			if err := owned.Replace(t.Context(), path); c.want == absent && !errors.Is(err, ErrConflict) {
				t.Errorf("err = %v, want a conflict", err)
			}
		})
	}
}

func TestTheProfileChoosesTheAddressingStyle(t *testing.T) {
	useEndpoint(t, "http://store.test")
	path := filepath.Join(t.TempDir(), "config")
	must(t, os.WriteFile(path, []byte("[default]\nregion = a\n[profile oss]\r\ns3 =\r\n    addressing_style = virtual\r\nregion = b\r\n"), 0o600))
	t.Setenv("AWS_CONFIG_FILE", path)
	login := filepath.Join(t.TempDir(), "credentials")
	must(t, os.WriteFile(login, []byte("[oss]\naws_access_key_id = a\naws_secret_access_key = b\n"), 0o600))
	t.Setenv("AWS_SHARED_CREDENTIALS_FILE", login)
	for profile, want := range map[string]bool{"": true, "oss": false} {
		t.Setenv("AWS_PROFILE", profile)
		o, err := Open(t.Context(), "s3://shop/a", nil)
		if must(t, err); o.client.Options().UsePathStyle != want {
			t.Errorf("the profile %q has the wrong style", profile)
		}
	}
}

func TestTwoRunsOnOneOutputAreNoticedInEachKindOfStore(t *testing.T) {
	for name, status := range map[string]int{"ignores conditions": 0, "refuses them": 501, "wants no quotes": 412} {
		t.Run(name, func(t *testing.T) {
			store := &mockStore{refuse: func(string, string) int { return status }, version: version{`"monday"`, "monday"}}
			server := httptest.NewServer(store)
			defer server.Close()
			useEndpoint(t, server.URL)
			t.Setenv("TMPDIR", t.TempDir())
			begin := func() *Writer {
				w, err := object(t, "pages.jsonl").NewSoleWriter(t.Context())
				must(t, err)
				return w
			}
			stopped, first, second := begin(), begin(), begin()
			must(t, stopped.CloseProvisionally(t.Context()))
			must(t, first.Close(t.Context()))
			if err := second.Close(t.Context()); !errors.Is(err, ErrConflict) || store.writer != first.rivals.run {
				t.Errorf("the second run got %v, and the object is by %s", err, store.writer)
			}
			store.rivalFollows = true
			if err := begin().Close(t.Context()); !errors.Is(err, ErrConflict) {
				t.Errorf("a run that was overwritten at once got %v", err)
			}
		})
	}
}
