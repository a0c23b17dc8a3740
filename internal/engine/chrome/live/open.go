package live

import (
	"context"
	"errors"
	"fmt"

	"github.com/yoink-browser/yoink/internal/engine/chrome/process"
	"github.com/yoink-browser/yoink/internal/engine/chrome/tab"
	"github.com/yoink-browser/yoink/internal/engine/fetch"
)

// Open returns the page when it is ready. The page takes over the caller's place in the group's context.
func Open(ctx context.Context, group *tab.Group, plan Plan) (*Page, error) {
	p := &Page{Plan: plan, URL: plan.URL, group: group}
	if err := p.open(ctx); err != nil {
		p.Close()
		return nil, err
	}
	return p, nil
}

func (p *Page) open(ctx context.Context) error {
	if p.Tab = p.group.Take(ctx, p.App); p.Tab == nil {
		defer p.group.Warmed()
		return p.openInNewTab(ctx)
	}
	// Only a brief wait may follow one that left work running, since those are checked, and redone, together.
	moves, way := p.Mover != "" && p.Tab.App == p.App && (!p.Tab.Unfinished || len(p.Skip) > 0), p.load
	if moves {
		way = p.move
		defer func() { p.Report.MoveFailed = !p.Report.Moved }()
	}
	// The tab's last page may have hung or crashed it since. Then this one never got its turn.
	if err := p.arrive(ctx, way); err == nil || ctx.Err() != nil || errors.Is(err, process.ErrLost) || !moves && p.started() {
		return err
	}
	p.Tab.Close()
	return p.openInNewTab(ctx)
}

// started reports whether a failed page was shown, refused, or kept waiting by its server.
func (p *Page) started() bool {
	if p.Navigation == nil {
		return false
	}
	progress := p.Navigation.Progress()
	return progress.Documents > 0 || progress.Hops > 0 && progress.Response.Status == 0
}

func (p *Page) openInNewTab(ctx context.Context) (err error) {
	limited, cancel := context.WithTimeout(ctx, max(p.Spec.Timeout, process.AnswerTimeout))
	defer cancel()
	if p.Tab, err = p.group.NewTab(limited); err != nil {
		return p.failure(ctx, fmt.Errorf("opening a tab: %w", err))
	}
	p.Spoiled, p.Navigation = false, nil
	return p.Reload(ctx)
}

// Reload loads the page in full.
func (p *Page) Reload(ctx context.Context) error { return p.arrive(ctx, p.load) }

// arrive gets the page by one of the two ways, within the timeout.
func (p *Page) arrive(ctx context.Context, way func(context.Context) error) error {
	limited, cancel := context.WithTimeout(ctx, p.Spec.Timeout)
	defer cancel()
	p.flags, p.blocker = map[string]bool{}, "the server did not answer"
	err := p.group.PushCookies(limited)
	if err == nil && (p.Spec.Click != nil || p.Spec.Scroll) {
		err = p.Tab.SetDrawn(limited, true)
	}
	if err == nil && p.WantsResponse != nil {
		err = p.Tab.MakeRoomForResponses(limited)
	}
	if err == nil {
		err = way(limited)
	}
	if err == nil {
		return p.learn(ctx)
	}
	if errors.Is(err, context.DeadlineExceeded) && ctx.Err() == nil {
		err = fmt.Errorf("not ready after %v (%w): %s", p.Spec.Timeout, fetch.ErrTimeout, p.blocker)
		if p.Navigation == nil || p.Navigation.Progress().Documents == 0 {
			err = &fetch.NetworkError{Err: err}
		} else if faults := p.Navigation.Progress().Faults; len(faults) > 0 {
			err = fmt.Errorf("%w, and %w", err, faults[0])
		}
	}
	return p.failure(ctx, err)
}

func (p *Page) learn(ctx context.Context) error {
	if !p.Learn {
		return nil
	}
	err := p.Read(ctx, func(ctx context.Context) error { return p.Tab.Ask(ctx, p.Tab.MainFrame(), &p.Report, "outcomes") })
	for _, url := range p.Navigation.Progress().Abandoned {
		p.Report.Fruitless = append(p.Report.Fruitless, tab.WorkKey(url))
	}
	return err
}
