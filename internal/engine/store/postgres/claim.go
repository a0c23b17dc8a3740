package postgres

import (
	"context"
	"slices"
	"time"

	"github.com/yoink-browser/yoink/internal/engine/store"
)

const (
	// holdLimit is how long an offer waits for a slot here before other processes get their chance.
	holdLimit = 250 * time.Millisecond
	// snooze puts the jobs of a host that can't be served now behind those of other hosts.
	snooze = 100 * time.Millisecond
	// sparesPerHost is how many offers are kept for a host whose places are taken.
	sparesPerHost = 2
	// idleInterval paces the look at whether the crawl has ended.
	idleInterval = 50 * time.Millisecond
)

// A claimer is the state of Claim, which has one caller.
type claimer struct {
	held []*offer
	// unsettled offers have gone back for want of a slot. They keep River from fetching until there is one.
	unsettled []*offer
}

// Each host that has entries queued has an offer too, unless it is shelved. So the offers show whether any is left to work on.
const selectStatus = `
SELECT max_pages, done, queued, leased, shelved,
  EXISTS (SELECT FROM yoink.offers WHERE holder IS NULL AND NOT is_retry AND host <> ALL(shelved)),
  CASE WHEN shelved = '{}' THEN false ELSE NOT EXISTS (SELECT FROM yoink.offers WHERE host <> ALL(shelved)) END
FROM yoink.crawl, (SELECT ARRAY(SELECT host FROM yoink.hosts WHERE ` + isShelved + ` ORDER BY host) AS shelved OFFSET 0) s`

func (s *Queue) Changed() <-chan struct{} { return s.changed }

func (s *Queue) Claim(ctx context.Context, demand store.Demand) (supply store.Supply, err error) {
	if s.river == nil {
		if err := s.join(ctx); err != nil {
			return supply, err
		}
	}
	if supply.Tasks, err = s.settleOffers(ctx, demand); err != nil {
		return supply, err
	}
	for len(s.offers) > 0 {
		s.held = append(s.held, <-s.offers)
	}
	supply.Recheck = idleInterval
	for _, o := range s.held {
		if wait := time.Until(o.notBefore); wait > 0 {
			supply.Recheck = min(supply.Recheck, wait)
		} else {
			supply.Hosts = append(supply.Hosts, o.host)
		}
	}
	// While pages keep coming, the crawl is not at its end.
	if demand.Full || slices.ContainsFunc(supply.Tasks, func(task *store.Task) bool { return task != nil }) {
		return supply, nil
	}
	var t totals
	var onOffer, onlyShelved bool
	err = s.queryRow(ctx, s.sql(selectStatus), nil, &t.maxPages, &t.done, &t.queued, &t.inHand, &supply.Shelved, &onOffer, &onlyShelved)
	supply.Starving, supply.Drained = !onOffer || !t.hasRoom(), t.inHand == 0 && (t.queued == 0 || !t.hasRoom() || onlyShelved)
	return supply, err
}

// settleOffers turns the offers that are wanted into tasks, and gives back those that should not wait here.
func (s *Queue) settleOffers(ctx context.Context, demand store.Demand) ([]*store.Task, error) {
	if !demand.Full || len(demand.Wants) > 0 {
		for _, o := range s.unsettled {
			close(o.settled)
		}
		s.unsettled = nil
	}
	var bids []*bid
	byWant, spares := make([]*bid, len(demand.Wants)), map[string]int{}
	for _, o := range s.held {
		if time.Now().Before(o.notBefore) {
			continue
		}
		b := &bid{offer: o}
		for i, want := range demand.Wants {
			if !b.wanted && want.Host == o.host && byWant[i] == nil {
				byWant[i], b.wanted, b.interval = b, true, want.Interval
			}
		}
		b.noSlot = demand.Full && !b.wanted
		if b.wanted || time.Since(o.at) > holdLimit || !b.noSlot && spares[o.host] == sparesPerHost {
			bids = append(bids, b)
		} else {
			spares[o.host]++
		}
	}
	if len(bids) > 0 {
		if err := s.grant(ctx, bids); err != nil {
			return nil, err
		}
	}
	tasks := make([]*store.Task, len(byWant))
	for _, b := range bids {
		if s.conclude(b); b.wanted {
			tasks[slices.Index(byWant, b)] = b.task
		}
	}
	return tasks, nil
}

func (s *Queue) conclude(b *bid) {
	if b.wait > 0 {
		b.notBefore = time.Now().Add(b.wait)
		return
	}
	s.held = slices.DeleteFunc(s.held, func(o *offer) bool { return o == b.offer })
	if b.task != nil {
		s.mu.Lock()
		s.inHand[b.token] = true
		s.mu.Unlock()
	}
	if b.noSlot {
		s.unsettled = append(s.unsettled, b.offer)
	} else {
		close(b.settled)
	}
}
