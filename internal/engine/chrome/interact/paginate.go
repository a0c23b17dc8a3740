package interact

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"slices"
	"time"

	"github.com/yoink-browser/yoink/internal/page/element"
	"github.com/yoink-browser/yoink/internal/web/weburl"
)

// mostPagesTurned ends a list that has no end.
const mostPagesTurned = 1000

// A pager is a control that leads to more of a list.
type pager struct {
	Name, Href string
	// IsSure is set for one that says "next", and IsUnseen for a link that the page has only for machines.
	IsSure, IsUnseen bool
}

// A pagination is the state of a list whose pages are being turned.
type pagination struct {
	*selection
	// heading has the words of the first page's title and h1.
	heading []string
	// spent has the names of the buttons that have drawn nothing since the list last grew, and visited the links that were followed.
	spent   []string
	visited map[string]bool
	turned  int
}

// paginate turns the list's pages until none has anything new. Each gets the whole timeout.
func (s *selection) paginate(ctx context.Context) (err error) {
	p := s.page
	p.NextPage = ""
	// With no list, a Next leads to some other kind of page.
	if s.advances == 0 {
		return nil
	}
	list := &pagination{selection: s, visited: map[string]bool{p.URL: true}}
	if list.heading, err = p.heading(ctx); err != nil {
		return err
	}
	if err := list.turnAll(ctx); err != nil {
		return err
	}
	list.noteFailedData()
	return nil
}

func (l *pagination) turnAll(ctx context.Context) error {
	p := l.page
	for barren := 0; barren < barrenClicks; {
		if l.wantsMore != nil && !l.wantsMore() {
			return errEnough
		}
		next, err := l.nextPager(ctx)
		switch {
		case err != nil || next == nil:
			return err
		case next.Href != "" && p.Spec.LeaveLinks:
			p.NextPage = next.Href
			return nil
		case l.turned == mostPagesTurned:
			p.Warn("stopped after %d pages of the list, which is the limit: crawl follows its links to the end", mostPagesTurned)
			return nil
		}
		advances := l.advances
		fault, err := l.turn(ctx, next)
		switch {
		case err != nil:
			return err
		case fault != "":
			p.Warn("page %d of the list %s, so the rest may be missing", l.turned+2, fault)
			return l.leaveStrayPage(ctx)
		case l.advances > advances:
			l.turned, l.spent, barren = l.turned+1, nil, 0
		case next.Href != "":
			l.noteFailedData()
			l.turned, barren = l.turned+1, barren+1
		default:
			l.spent, barren = append(l.spent, next.Name), barren+1
		}
	}
	return nil
}

// noteFailedData tells a list that has broken off from one that has ended, which look alike.
func (l *pagination) noteFailedData() {
	if progress := l.page.Navigation.Progress(); progress.FailedData > l.failedData {
		l.page.Warn("the list stopped growing after %s, so the rest may be missing", progress.LastFailedData)
	}
}

// leaveStrayPage keeps an error page out of the record's title, text and fields.
func (l *pagination) leaveStrayPage(ctx context.Context) error {
	err := l.page.Reload(ctx)
	l.failedData = l.page.Navigation.Progress().FailedData
	return err
}

// nextPager returns nil at the list's end.
func (l *pagination) nextPager(ctx context.Context) (*pager, error) {
	var offered []pager
	if err := l.page.askMain(ctx, &offered, "pagers"); err != nil {
		return nil, err
	}
	abroad := ""
	for _, next := range offered {
		switch {
		// A list that grows in place leaves its link for machines as it was.
		case slices.Contains(l.spent, next.Name) || next.IsUnseen && l.advances > l.turned+1:
		case next.Href == "":
			return &next, nil
		case weburl.Site(next.Href) != weburl.Site(l.page.URL):
			if next.IsSure {
				abroad = next.Href
			}
		case !l.visited[next.Href]:
			return &next, nil
		}
	}
	if abroad != "" {
		l.page.Warn("the list goes on at another site, %s, so the rest is missing", weburl.Mask(abroad))
	}
	return nil, nil
}

// turn presses a pager, and reads what it draws. It returns a fault if that is no page of the list.
func (l *pagination) turn(ctx context.Context, next *pager) (fault string, err error) {
	p, advances := l.page, l.advances
	l.deadline = time.Now().Add(p.Spec.Timeout)
	before, err := p.look(ctx, p.Tab.MainFrame())
	if err := cmp.Or(err, p.click(ctx, control{p.Tab.MainFrame(), next.Name})); err != nil {
		return "", err
	}
	progress := p.Navigation.Progress()
	if status := progress.Response.Status; status >= http.StatusBadRequest {
		return fmt.Sprint("answers ", status), nil
	}
	heading, err := p.heading(ctx)
	if err != nil {
		return "", err
	}
	hasLeft := progress.Documents > 1 // a click starts the count anew
	isStray := hasLeft && slices.ContainsFunc(l.heading, func(word string) bool { return !slices.Contains(heading, word) })
	stray := "leads to another kind of page, " + weburl.Mask(p.URL)
	// This is known before the page is read, so that none of a sign-in page gets into the Markdown.
	if isStray && next.Href != "" && !l.visited[p.URL] && stemOf(p.URL) != stemOf(next.Href) {
		return stray, nil
	}
	if err := l.readOn(ctx, before.Length); err != nil {
		return "", err
	}
	if isStray && l.advances == advances && !l.visited[p.URL] {
		return stray, nil
	}
	// A link that a script stands behind may keep its address, and yet load more each time.
	if next.Href != "" && (hasLeft || l.advances == advances) {
		l.visited[next.Href], l.visited[p.URL] = true, true
	}
	return "", nil
}

// readOn reads a new page from its top, since a virtual list draws only what is in view. One that has only grown stays where it is.
func (l *pagination) readOn(ctx context.Context, lengthBefore int) error {
	p := l.page
	after, err := p.look(ctx, p.Tab.MainFrame())
	if err == nil && after.Length < lengthBefore+lengthBefore/20 {
		_, err = p.jump(ctx, false)
	}
	if err == nil {
		_, err = l.collect(ctx)
	}
	if err == nil {
		_, err = l.scroll(ctx)
	}
	return err
}

func (p *Page) heading(ctx context.Context) ([]string, error) {
	var text string
	err := p.askMain(ctx, &text, "heading")
	return element.Words(text), err
}

// stemOf returns the first word of an address's path, which a redirect to a page's proper address keeps.
func stemOf(url string) string {
	return cmp.Or(element.Words(weburl.Split(url).Path)...)
}
