package ready

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/yoink-browser/yoink/internal/engine/chrome/tab"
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
	Site              string   `json:"site"`
	Kinds             []string `json:"kinds"`
	Keys              []string `json:"keys"`
	RunEarly          bool     `json:"runEarly"`
	IDs               []string `json:"ids"`
	MaxWait           int64    `json:"maxWait"`
	Refresh           int      `json:"refresh"`
	ForceLoad         bool     `json:"forceLoad"`
	Undrawn           bool     `json:"undrawn"`
	DeclaresNoShadows bool     `json:"declaresNoShadows"`
}

// askFrames has every frame wait at once. A frame that can't answer now has a state that is not idle.
func (w *wait) askFrames(ctx context.Context, frames []*tab.Frame, site string) ([]frameState, error) {
	order := settleOrder{Site: site, Kinds: []string{}, Keys: append([]string{}, w.Skip...), MaxWait: roundLength.Milliseconds(), Refresh: 2, ForceLoad: w.forceLoad, Undrawn: w.tab.Undrawn}
	order.RunEarly, w.runEarly = w.runEarly, false
	if !w.budget.showsLinks {
		order.Refresh = 5
	}
	if w.budget.backgroundOver(time.Now()) {
		order.Kinds = slices.Clone(backgroundKinds)
		if !w.hadForeign && w.budget.showsLinks {
			order.Kinds = append(order.Kinds, foreignRequest)
		}
	}
	states := make([]frameState, len(frames))
	var others sync.WaitGroup
	defer others.Wait()
	for i, f := range slices.Backward(frames) {
		order := order
		order.IDs = append([]string{}, w.dropped[f.ID]...)
		if i == 0 {
			return states, w.askMain(ctx, f, order, &states[0])
		}
		others.Go(func() { states[i] = w.askChild(ctx, f, order) })
	}
	return nil, tab.ErrStaleFrame
}

// askMain also makes the opening call, and takes the readings that the page is likely to be asked for.
func (w *wait) askMain(ctx context.Context, f *tab.Frame, order settleOrder, state *frameState) error {
	order.DeclaresNoShadows = w.navigation.DeclaresNoShadows()
	encoded, _ := json.Marshal(order) // plain data
	var readings strings.Builder
	// The first round of a full load is seldom the last, and nor is one in which a script is on its way.
	w.rounds++
	if (w.rounds > 1 || w.Opening.Expression != "") && !w.tab.AwaitsRequests() {
		for _, call := range w.ReadAhead {
			readings.WriteString("() => " + call.Expression + ",")
		}
	}
	expression := fmt.Sprintf("(%s, agent.settle(%s, [%s]))", cmp.Or(w.Opening.Expression, "0"), encoded, readings.String())
	w.Opening = tab.Call{}
	err := w.tab.Run(ctx, f, state, tab.Call{Expression: expression})
	w.result.Answers = map[tab.Call]json.RawMessage{}
	for i, reading := range state.Readings {
		w.result.Answers[w.ReadAhead[i]] = reading
	}
	return err
}

// askChild gives a frame that spins or hangs a few seconds, and then leaves it out.
func (w *wait) askChild(ctx context.Context, f *tab.Frame, order settleOrder) frameState {
	t := w.tab
	limited, cancel := context.WithTimeout(ctx, min(otherLimit, time.Until(w.budget.cutoff)+roundLength*2))
	defer cancel()
	var state frameState
	err := t.Ask(limited, f, &state, "settle", order, []any{})
	if err == nil {
		return state
	}
	// One that shares the main frame's process is only as slow as the page.
	if limited.Err() != nil && t.InOwnProcess(f) {
		t.GiveUpOnFrame(f)
	}
	// If it is between documents, the tab's requests and events say so.
	return frameState{Idle: true, Parsed: true, Loaded: true}
}
