package browser

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"
)

// frameState is what agent.settle returns.
type frameState struct {
	Idle        bool              `json:"idle"`
	Waited      bool              `json:"waited"`
	Parsed      bool              `json:"parsed"`
	Loaded      bool              `json:"loaded"`
	Links       int               `json:"links"`
	LinkChanges int               `json:"linkChanges"`
	Substantial bool              `json:"substantial"`
	Blank       bool              `json:"blank"`
	Refreshing  bool              `json:"refreshing"`
	Pending     []work            `json:"pending"`
	Flags       []string          `json:"flags"`
	URL         string            `json:"url"`
	Readings    []json.RawMessage `json:"readings"`
	// These are about the work that the wait passes over.
	CanRunEarly bool     `json:"canRunEarly"`
	Misjudged   []string `json:"misjudged"`
	Unfinished  bool     `json:"unfinished"`
}

// settleOrder is what agent.settle takes.
type settleOrder struct {
	Site      string   `json:"site"`
	Kinds     []string `json:"kinds"`
	Keys      []string `json:"keys"`
	RunEarly  bool     `json:"runEarly"`
	IDs       []string `json:"ids"`
	MaxWait   int64    `json:"maxWait"`
	Refresh   int      `json:"refresh"`
	ForceLoad bool     `json:"forceLoad"`
	Undrawn   bool     `json:"undrawn"`
}

// askFrames has every frame wait at once. A frame that can't answer now has a state that is not idle.
func (w *wait) askFrames(ctx context.Context, frames []*frame, site string) ([]frameState, error) {
	order := settleOrder{Site: site, Kinds: []string{}, Keys: w.skip, MaxWait: roundLength.Milliseconds(), Refresh: 2, ForceLoad: w.forceLoad, Undrawn: w.page.tab.undrawn}
	order.RunEarly, w.runEarly = w.runEarly, false
	if !w.patience.showsLinks {
		order.Refresh = 5
	}
	if w.patience.backgroundOver(now()) {
		order.Kinds = slices.Clone(backgroundKinds)
		if !w.hadForeign && w.patience.showsLinks {
			order.Kinds = append(order.Kinds, foreignRequest)
		}
	}
	states := make([]frameState, len(frames))
	var others sync.WaitGroup
	defer others.Wait()
	for i, f := range slices.Backward(frames) {
		order := order
		order.IDs = append([]string{}, w.dropped[f.id]...)
		if i == 0 {
			return states, w.askMain(ctx, f, order, &states[0])
		}
		others.Go(func() { states[i] = w.askChild(ctx, f, order) })
	}
	return nil, errStaleFrame
}

// askMain also makes the wait's opening call, and takes the readings that the page is likely to be asked for.
func (w *wait) askMain(ctx context.Context, f *frame, order settleOrder, state *frameState) error {
	t := w.page.tab
	encoded, err := json.Marshal(order)
	if err != nil {
		return err
	}
	// The first round of a full load is seldom the last.
	var ahead []string
	if w.rounds++; w.readAhead && (w.rounds > 1 || w.opening != "") {
		ahead = t.lastAsked
	}
	var readings strings.Builder
	for _, expression := range ahead {
		readings.WriteString("() => " + expression + ",")
	}
	expression := fmt.Sprintf("(%s, agent.settle(%s, [%s]))", cmp.Or(w.opening, "0"), encoded, readings.String())
	w.opening = ""
	err = t.askExpression(ctx, f, state, "settle", expression)
	w.page.answers, w.page.answeredAt = map[string]json.RawMessage{}, now()
	for i, reading := range state.Readings {
		w.page.answers[ahead[i]] = reading
	}
	return err
}

// askChild gives a frame that spins or hangs a few seconds, and then leaves it out.
func (w *wait) askChild(ctx context.Context, f *frame, order settleOrder) frameState {
	t := w.page.tab
	limited, cancel := context.WithTimeout(ctx, min(otherPatience, time.Until(w.patience.lastCall)+roundLength*2))
	defer cancel()
	var state frameState
	err := t.ask(limited, f, &state, "settle", order, []any{})
	if err == nil {
		return state
	}
	t.mu.Lock()
	// One that shares the main frame's process is only as slow as the page.
	hung := limited.Err() != nil && f.session != t.root
	t.mu.Unlock()
	if hung {
		t.giveUpOnFrame(f)
	}
	// If it is between documents, the tab's requests and events say so.
	return frameState{Idle: true, Parsed: true, Loaded: true}
}
