package schedule

import (
	"testing"
	"time"
)

func TestOtherHostsGoOnWhileOneIsSuspended(t *testing.T) {
	s, now := New(4, 0), time.Unix(0, 0)
	s.Offer(now, "down")
	s.Offer(now, "up")
	s.Suspend(now, "down")
	for name, _, admitted := s.Admit(now); admitted; name, _, admitted = s.Admit(now) {
		if name != "up" {
			t.Fatal("the suspended host got a slot")
		}
	}
	s.Restore(now, "down")
	if name, _, _ := s.Admit(now); name != "down" {
		t.Errorf("after the outage, %q got the slot", name)
	}
}

func TestProbesThinOutAndEndAtTheLongestWait(t *testing.T) {
	const maxWait = 15 * time.Minute
	start := time.Unix(0, 0)
	now, outage, probes := start, Outage{Since: start}, 0
	for ; outage.Extend(now, 0, maxWait); probes++ {
		if gap := outage.NextProbe.Sub(now); gap <= 0 || gap > longestGap {
			t.Fatalf("a gap of %v", gap)
		}
		now = outage.NextProbe
	}
	if now.Sub(start) != maxWait || probes > 50 {
		t.Errorf("gave up after %v and %d probes", now.Sub(start), probes)
	}
	if (&Outage{Since: start}).Extend(start, time.Hour, maxWait) {
		t.Error("a Retry-After past the longest wait is waited for")
	}
}
