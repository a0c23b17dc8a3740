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
	// granted tasks have their places at the gate, and go to the next calls.
	granted []*store.Task
	// unsettled offers have gone back for want of a slot. They keep River from fetching until there is one.
	unsettled []*offer
}

func (s *Queue) Claim(ctx context.Context, gate store.Gate) (*store.Task, error) {
	s.leaving.Store(false)
	task, err := s.claim(ctx, gate)
	s.leaving.Store(ctx.Err() != nil)
	return task, err
}

func (s *Queue) claim(ctx context.Context, gate store.Gate) (*store.Task, error) {
	if s.river == nil {
		if err := s.join(ctx); err != nil {
			return nil, err
		}
	}
	for len(s.granted) == 0 {
		if ctx.Err() != nil {
			return nil, context.Cause(ctx)
		}
		for len(s.offers) > 0 {
			s.held = append(s.held, <-s.offers)
		}
		if err := s.settleOffers(ctx, gate); err != nil {
			return nil, err
		}
		if len(s.granted) > 0 || len(s.offers) > 0 && !gate.Full() {
			continue
		}
		if err := s.idle(ctx, gate); err != nil {
			return nil, err
		}
	}
	task := s.granted[0]
	s.granted = s.granted[1:]
	return task, nil
}

// settleOffers turns the offers that the gate admits into tasks, and gives back those that should not wait here.
func (s *Queue) settleOffers(ctx context.Context, gate store.Gate) error {
	if !gate.Full() {
		for _, o := range s.unsettled {
			close(o.settled)
		}
		s.unsettled = nil
	}
	var bids []*bid
	spares := map[string]int{}
	for _, o := range s.held {
		if time.Now().Before(o.notBefore) {
			continue
		}
		interval, entered := gate.Enter(o.host)
		switch overdue := time.Since(o.at) > holdLimit; {
		case entered:
			bids = append(bids, &bid{offer: o, entered: true, interval: interval})
		case gate.Full():
			if overdue {
				bids = append(bids, &bid{offer: o, noSlot: true})
			}
		case overdue || spares[o.host] == sparesPerHost:
			bids = append(bids, &bid{offer: o})
		default:
			spares[o.host]++
		}
	}
	if len(bids) == 0 {
		return nil
	}
	err := s.grant(ctx, bids)
	for _, b := range bids {
		if b.entered && (err != nil || b.task == nil) {
			gate.Leave(b.host)
		}
		if err == nil {
			s.conclude(b)
		}
	}
	return err
}

func (s *Queue) conclude(b *bid) {
	if b.wait > 0 {
		b.notBefore = time.Now().Add(b.wait)
		return
	}
	s.held = slices.DeleteFunc(s.held, func(o *offer) bool { return o == b.offer })
	if b.task != nil {
		s.mu.Lock()
		s.inHand[b.job] = true
		s.mu.Unlock()
		s.granted = append(s.granted, b.task)
	}
	if b.noSlot {
		s.unsettled = append(s.unsettled, b.offer)
	} else {
		close(b.settled)
	}
}

// idle notices the end of the crawl, or waits for something to change.
func (s *Queue) idle(ctx context.Context, gate store.Gate) error {
	if !gate.Full() {
		var t totals
		var onOffer bool
		const query = "SELECT max_pages, done, queued, in_hand, EXISTS (SELECT FROM yoink.entries WHERE state = 1) FROM yoink.crawl"
		if err := s.queryRow(ctx, query, nil, &t.maxPages, &t.done, &t.queued, &t.inHand, &onOffer); err != nil {
			return err
		}
		if t.inHand == 0 && (t.queued == 0 || !t.hasRoom()) {
			return store.ErrDrained
		}
		if !onOffer || !t.hasRoom() {
			gate.Starving()
		}
	}
	wait := idleInterval
	for _, o := range s.held {
		if o.notBefore.IsZero() {
			continue
		}
		if wait = min(wait, time.Until(o.notBefore)); !time.Now().Before(o.notBefore) {
			o.notBefore = time.Time{}
		}
	}
	select {
	case o := <-s.offers:
		s.held = append(s.held, o)
	case <-gate.Changed():
	case <-s.ended:
	case <-time.After(wait):
	case <-ctx.Done():
	case <-s.life.Done():
		return errClosed
	}
	return nil
}
