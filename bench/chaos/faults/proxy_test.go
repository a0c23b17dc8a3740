package faults

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"reflect"
	"testing"
	"time"
)

var site = http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, "a whole body") })

func get(url string) string {
	response, err := http.Get(url)
	if err != nil {
		return "no response"
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	if errors.Is(err, io.ErrUnexpectedEOF) {
		return "only " + string(body)
	}
	return fmt.Sprint(response.StatusCode, response.Header["Retry-After"])
}

func TestWhatAClientSeesOfEachFault(t *testing.T) {
	want := map[Fault]string{
		BadGateway: "502 []", Unavailable: "503 []", Timeout: "504 []", TooMany: "429 []", RetryAfter: "429 [3600]",
		Reset: "no response", CutBody: "only a whol",
	}
	for _, fault := range Faults {
		server := httptest.NewServer(NewProxy(site, Plan{Outages: []Outage{{Target: API, Fault: fault, Length: time.Hour}}}))
		if got, other := get(server.URL+"/api/a"), get(server.URL+"/a"); got != want[fault] || other != "200 []" {
			t.Errorf("%s: the API gave %q, want %q, and a document gave %q", fault, got, want[fault], other)
		}
		server.Close()
	}
}

func TestAnOutageBeginsByCountAndEndsByTime(t *testing.T) {
	p := NewProxy(site, Plan{Outages: []Outage{{Target: Site, Fault: Reset, After: 2, Length: 2 * time.Second}}})
	for second, want := range []Fault{"", "", Reset, Reset, "", ""} {
		if got, _ := p.decide("/a.js", time.Unix(int64(second), 0)); got != want {
			t.Errorf("second %d: got %q, want %q", second, got, want)
		}
	}
}

func TestAGlitchHappensOnce(t *testing.T) {
	p := NewProxy(site, Plan{Glitches: map[Target]float64{Robots: 1}})
	first, _ := p.decide("/robots.txt", time.Now())
	second, _ := p.decide("/robots.txt", time.Now())
	if first == "" || second != "" {
		t.Errorf("got %q, then %q", first, second)
	}
}

func TestFiftySeedsTryEveryFaultAndTarget(t *testing.T) {
	faults, targets := map[Fault]bool{}, map[Target]bool{}
	for seed := range uint64(50) {
		plan := NewPlan(seed+1, 60, 30*time.Second)
		if !reflect.DeepEqual(plan, NewPlan(seed+1, 60, 30*time.Second)) {
			t.Errorf("seed %d gives two plans", seed+1)
		}
		for _, o := range plan.Outages {
			faults[o.Fault], targets[o.Target] = true, true
			if o.Length < time.Second || o.Length > 30*time.Second {
				t.Errorf("seed %d: %s", seed+1, o)
			}
		}
	}
	if len(faults) != len(Faults) || len(targets) != 5 {
		t.Errorf("tried only %v on %v", faults, targets)
	}
}
