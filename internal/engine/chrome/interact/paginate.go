package interact

import (
	"cmp"
	"context"
	"net/http"
	"slices"
	"time"

	"github.com/yoink-browser/yoink/internal/web/weburl"
)

// mostPagesTurned ends a list that has no end.
const mostPagesTurned = 1000

type pager struct{ Name, Href string }

// paginate turns the list's pages until none has anything new. Each gets the whole timeout.
func (s *selection) paginate(ctx context.Context) error {
	p := s.page
	p.NextPage = ""
	var spent []string
	for turned := 0; len(spent) < barrenClicks; {
		if s.wantsMore != nil && !s.wantsMore() {
			return errEnough
		}
		next, err := s.nextPager(ctx, spent)
		// With no list, a Next leads to some other kind of page.
		if err != nil || next == nil || s.advances == 0 {
			return err
		}
		if next.Href != "" && p.Spec.LeaveLinks {
			p.NextPage = next.Href
			return nil
		}
		if turned == mostPagesTurned {
			p.Warn("stopped after %d pages of the list, which is the limit: crawl follows its links to the end", mostPagesTurned)
			return nil
		}
		advances := s.advances
		s.deadline = time.Now().Add(p.Spec.Timeout)
		if err := s.turn(ctx, control{p.Tab.MainFrame(), next.Name}); err != nil {
			return err
		}
		switch status := p.Navigation.Progress().Response.Status; {
		case status >= http.StatusBadRequest && status != http.StatusNotFound:
			p.Warn("page %d of the list answers %d, so the rest is missing", turned+2, status)
			return nil
		case s.advances > advances:
			turned, spent = turned+1, nil
		case next.Href != "":
			return nil
		default:
			spent = append(spent, next.Name)
		}
	}
	return nil
}

// nextPager returns nil at the list's end.
func (s *selection) nextPager(ctx context.Context, spent []string) (*pager, error) {
	var offered []pager
	if err := s.page.askMain(ctx, &offered, "pagers"); err != nil {
		return nil, err
	}
	for _, next := range offered {
		if !slices.Contains(spent, next.Name) && (next.Href == "" || weburl.Hostname(next.Href) == weburl.Hostname(s.page.URL)) {
			return &next, nil
		}
	}
	return nil, nil
}

// turn reads the new page from its top, since a virtual list draws only what is in view.
func (s *selection) turn(ctx context.Context, next control) error {
	p := s.page
	before, err := p.look(ctx, next.frame)
	if err := cmp.Or(err, p.click(ctx, next)); err != nil || p.Navigation.Progress().Response.Status >= http.StatusBadRequest {
		return err
	}
	after, err := p.look(ctx, p.Tab.MainFrame())
	// A list that has only grown is read on from where it was.
	if err == nil && after.Length < before.Length+before.Length/20 {
		_, err = p.jump(ctx, false)
	}
	if err == nil {
		_, err = s.collect(ctx)
	}
	if err == nil {
		_, err = s.scroll(ctx)
	}
	return err
}
