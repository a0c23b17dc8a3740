package fetch

import (
	"context"
	"errors"
	"io"
	"net/http"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/yoink-browser/yoink/internal/web/identity"
)

// A slowServer sends a byte after each of its pauses. With redirects, it first takes a pause for each of those.
type slowServer struct {
	pauses    []time.Duration
	redirects int
	ctx       context.Context
}

func (s *slowServer) CloseIdleConnections() {}

func (s *slowServer) RoundTrip(request *http.Request) (*http.Response, error) {
	s.ctx = request.Context()
	response := &http.Response{StatusCode: http.StatusOK, Header: http.Header{"Content-Type": {"text/html"}}, Body: io.NopCloser(s)}
	if s.redirects == 0 {
		return response, nil
	}
	s.redirects--
	response.StatusCode, response.Header, response.Body = http.StatusFound, http.Header{"Location": {"/next"}}, http.NoBody
	if _, err := s.Read(make([]byte, 1)); err != nil {
		return nil, err
	}
	return response, nil
}

func (s *slowServer) Read(into []byte) (int, error) {
	if len(s.pauses) == 0 {
		return 0, io.EOF
	}
	select {
	case <-time.After(s.pauses[0]):
		s.pauses, into[0] = s.pauses[1:], 'a'
		return 1, nil
	case <-s.ctx.Done():
		return 0, s.ctx.Err()
	}
}

func TestTheTimeoutIsForAWholePageAndForEachSilenceOfADownload(t *testing.T) {
	const timeout, pause = 30 * time.Second, 20 * time.Second
	page := func(ctx context.Context, c *Client, request Request) error {
		_, err := c.Document(ctx, request)
		return err
	}
	download := func(ctx context.Context, c *Client, request Request) error {
		_, body, err := c.Stream(ctx, request)
		if err != nil {
			return err
		}
		defer body.Close()
		_, err = io.ReadAll(body)
		return err
	}
	for name, c := range map[string]struct {
		get      func(context.Context, *Client, Request) error
		server   slowServer
		takes    time.Duration
		timesOut bool
	}{
		"a page in time":     {page, slowServer{pauses: []time.Duration{pause}}, pause, false},
		"a page that drips":  {page, slowServer{pauses: []time.Duration{pause, pause}}, timeout, true},
		"slow redirects":     {page, slowServer{pauses: []time.Duration{pause, pause}, redirects: 2}, timeout, true},
		"a long download":    {download, slowServer{pauses: []time.Duration{pause, pause, pause}}, 3 * pause, false},
		"a stalled download": {download, slowServer{pauses: []time.Duration{pause, time.Hour}}, pause + timeout, true},
	} {
		synctest.Test(t, func(t *testing.T) {
			id, err := identity.New(identity.Config{})
			if err != nil {
				t.Fatal(err)
			}
			client := NewClient(id, timeout)
			client.anywhere, client.confined = &c.server, &c.server
			// The wait for the host's turn is no part of the timeout.
			guard := Guard{Pace: func() { time.Sleep(time.Hour) }}
			began := time.Now().Add(time.Hour)
			err = c.get(t.Context(), client, Request{URL: "http://127.0.0.1/", MaxSize: 100, Guard: guard})
			if took := time.Since(began); took != c.takes || errors.Is(err, ErrTimeout) != c.timesOut || MayPass(err) != c.timesOut {
				t.Errorf("%s took %v and gave %v", name, took, err)
			}
		})
	}
}

func TestThePacerSpacesEachHostAlone(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		pacer, began := NewPacer(), time.Now()
		var turns []time.Duration
		for _, host := range []string{"a", "a", "b", "a", "b", "b"} {
			pacer.Wait(t.Context(), host, time.Second)
			turns = append(turns, time.Since(began)/time.Second)
		}
		if want := []time.Duration{0, 1, 1, 2, 2, 3}; !slices.Equal(turns, want) {
			t.Errorf("turns = %d, want %d", turns, want)
		}
		ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
		defer cancel()
		pacer.Wait(ctx, "c", time.Hour)
		pacer.Wait(ctx, "c", time.Hour)
		if took := time.Since(began); took != time.Minute+3*time.Second {
			t.Errorf("a wait past its context ended after %v", took)
		}
	})
}

func TestRetryAfterInBothForms(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		date := func(from time.Duration) string { return time.Now().Add(from).UTC().Format(http.TimeFormat) }
		for value, want := range map[string]time.Duration{"90": 90 * time.Second, date(time.Hour): time.Hour, date(-time.Hour): 0, "soon": 0} {
			if got := RetryAfter(NewStatusError(http.StatusTooManyRequests, http.Header{"Retry-After": {value}})); got != want {
				t.Errorf("%s gave %v, want %v", value, got, want)
			}
		}
	})
}
