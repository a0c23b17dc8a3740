package schedule

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"
	"time"
)

var epoch = time.Unix(1_000_000, 0)

// known returns a scheduler whose hosts have work, and no crawl delay.
func known(concurrency int, rate float64, hosts ...string) *Scheduler {
	s := New(concurrency, rate)
	for _, name := range hosts {
		s.Offer(epoch, name)
		s.SetCrawlDelay(epoch.Add(-24*time.Hour), name, 0)
	}
	return s
}

// room counts the slots that each host can take now, and gives them back.
func room(s *Scheduler, now time.Time) map[string]int {
	taken := map[string]int{}
	for name, _, ok := s.Admit(now); ok; name, _, ok = s.Admit(now) {
		taken[name]++
	}
	for name, count := range taken {
		for range count {
			s.Release(now, name)
		}
	}
	return taken
}

func TestShares(t *testing.T) {
	finish := func(s *Scheduler) {
		s.Offer(epoch, "b")
		s.Readmit(epoch, "b")
		s.Withdraw(epoch, "b")
	}
	for name, test := range map[string]struct {
		prepare func(*Scheduler)
		after   time.Duration
		want    map[string]int
	}{
		"a lone host has every slot":             {func(*Scheduler) {}, 0, map[string]int{"a": 8}},
		"one page goes before robots.txt":        {func(s *Scheduler) { s.Offer(epoch, "b") }, 0, map[string]int{"a": 6, "b": 1}},
		"a host that just ended keeps its share": {finish, 0, map[string]int{"a": 6}},
		"a host that has ended takes none":       {finish, linger, map[string]int{"a": 8}},
		"a paused host has none":                 {func(s *Scheduler) { s.Pause(epoch, "a", time.Minute) }, time.Second, map[string]int{}},
		"a pause ends":                           {func(s *Scheduler) { s.Pause(epoch, "a", time.Minute) }, time.Minute, map[string]int{"a": 8}},
		"a shorter pause does not end a longer": {func(s *Scheduler) {
			s.Pause(epoch, "a", time.Minute)
			s.Pause(epoch, "a", time.Second)
		}, 2 * time.Second, map[string]int{}},
		"refusals that come together halve it once": {func(s *Scheduler) {
			s.Answered(epoch, "a", true)
			s.Answered(epoch, "a", true)
		}, 0, map[string]int{"a": 4}},
		"good pages win a slot back": {func(s *Scheduler) {
			s.Answered(epoch, "a", true)
			for range recoveryPages {
				s.Answered(epoch, "a", false)
			}
		}, 0, map[string]int{"a": 5}},
	} {
		s := known(8, 0, "a")
		test.prepare(s)
		if got := room(s, epoch.Add(test.after)); !maps.Equal(got, test.want) {
			t.Errorf("%s: room = %v, want %v", name, got, test.want)
		}
	}
}

func TestTheSlowerOfRateAndCrawlDelaySetsThePace(t *testing.T) {
	for delay, want := range map[time.Duration]time.Duration{0: 200 * time.Millisecond, 3 * time.Second: 3 * time.Second} {
		s := known(8, 5, "a")
		s.SetCrawlDelay(epoch, "a", delay)
		for now, i := epoch, 0; i < 5; i++ {
			next := s.Wake(now)
			if next.Sub(now) != want || len(room(s, next.Add(-1))) != 0 || room(s, next)["a"] != 1 {
				t.Fatalf("with a delay of %v, page %d is due after %v, want one page after %v", delay, i, next.Sub(now), want)
			}
			now = next
		}
	}
}

// Pages take random times. No host may get two turns more than another, break its pace, or leave a slot unused.
func TestTwentyThousandHostsAreServedInTurnAndAtTheirPace(t *testing.T) {
	const hosts, slots, rounds, interval = 20_000, 32, 3, 4 * time.Second
	names := make([]string, hosts)
	for i := range names {
		names[i] = fmt.Sprint("host", i)
	}
	s, random, now := known(slots, float64(time.Second)/float64(interval), names...), rand.New(rand.NewPCG(1, 2)), epoch
	served, last := map[string]int{}, map[string]time.Time{}
	var loading []string
	for count := 0; count < hosts*rounds; {
		name, _, ok := s.Admit(now)
		switch {
		case ok:
			if served[name] > count/hosts+1 || served[name] > 0 && now.Sub(last[name]) < interval {
				t.Fatalf("at page %d, %s gets turn %d after %v", count, name, served[name]+1, now.Sub(last[name]))
			}
			count, loading, last[name] = count+1, append(loading, name), now
			served[name]++
		case len(loading) < slots && !s.Wake(now).After(now), len(loading) > slots:
			t.Fatalf("%d of %d slots are used, and no turn is awaited", len(loading), slots)
		case len(loading) == 0:
			now = s.Wake(now)
		default:
			i := random.IntN(len(loading))
			now = now.Add(time.Duration(random.IntN(200)) * time.Microsecond)
			s.Release(now, loading[i])
			loading = slices.Delete(loading, i, i+1)
		}
	}
	if len(served) != hosts {
		t.Errorf("%d hosts were served", len(served))
	}
}

func TestIdleHostsAreForgotten(t *testing.T) {
	s := New(1, 0)
	for i := range 2 * mostIdleHosts {
		s.Offer(epoch, fmt.Sprint(i))
		name, _, _ := s.Admit(epoch)
		s.Withdraw(epoch, name)
	}
	if len(s.busy) != 0 || s.idle.Len() != mostIdleHosts {
		t.Errorf("%d busy hosts and %d idle", len(s.busy), s.idle.Len())
	}
}

func TestBackoffDoublesUpToAMinute(t *testing.T) {
	for retries, least := range map[int]time.Duration{0: 500 * time.Millisecond, 1: time.Second, 4: 8 * time.Second, 7: time.Minute, 1000: time.Minute} {
		if got := Backoff(retries); got < least || got > least*5/4 {
			t.Errorf("Backoff(%d) = %v, want %v and up to a quarter more", retries, got, least)
		}
	}
}
