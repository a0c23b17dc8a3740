package pageload

import (
	"errors"
	"testing"
	"testing/synctest"
	"time"

	"github.com/yoink-browser/yoink/internal/engine/chrome/live"
	"github.com/yoink-browser/yoink/internal/engine/chrome/process"
	"github.com/yoink-browser/yoink/internal/engine/fetch"
	"github.com/yoink-browser/yoink/internal/page/markdown"
)

func TestARequestThatHasWorkedGetsMorePagesBeforeItCountsAsBroken(t *testing.T) {
	l := &Loader{history: newRequestHistory()}
	witness := Witness{URL: "https://a.test/1"}
	for _, key := range requestKeys("https://a.test/api/item/1") {
		l.history.byKey.Add(key, requestRecord{workedOn: witness})
	}
	for url, want := range map[string]int{"https://a.test/api/item/27?v=2": lostPages, "https://a.test/beacon": 1} {
		faults, pages := []*fetch.RequestError{{URL: url}}, 0
		if isUnproven := l.Unproven(faults) != ""; isUnproven != (want == 1) || l.WitnessFor(url) != witness {
			t.Errorf("%s is unproven: %t, and has the witness %v", url, isUnproven, l.WitnessFor(url))
		}
		for ; pages <= lostPages && !l.history.isBroken(faults[0]); pages++ {
			l.GiveUpOn(faults, false)
		}
		if pages != want {
			t.Errorf("%s counted as broken after %d pages, want %d", url, pages, want)
		}
	}
}

func TestAPageThatKillsEveryBrowserEnds(t *testing.T) {
	for losses, fails := range map[int]bool{lostBrowserTries - 1: false, lostBrowserTries: true} {
		tries := 0
		err := DespiteLostBrowsers(func() error {
			tries++
			return map[bool]error{true: process.ErrLost}[tries <= losses]
		})
		if (err != nil) != fails || errors.Is(err, process.ErrLost) || tries != lostBrowserTries {
			t.Errorf("%d losses gave %v after %d tries", losses, err, tries)
		}
	}
}

func TestAConversionGetsThePagesTimeout(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p, began := &Page{plan: live.Plan{Spec: live.Spec{Timeout: time.Minute}}}, time.Now()
		ctx, cancel := p.conversionLimit(t.Context())
		defer cancel()
		<-ctx.Done()
		_, err := markdown.FromFrames(ctx, []markdown.Frame{{Tokens: []string{"'tea"}}}, false)
		if !errors.Is(err, fetch.ErrTimeout) || time.Since(began) != time.Minute {
			t.Errorf("after %v, err = %v", time.Since(began), err)
		}
	})
}
