package crawl

import (
	"context"
	"strings"

	"github.com/yoink-browser/yoink/internal/feature/archive"
)

func (o Options) checkArchive() error {
	switch {
	case o.Archive == "":
		return nil
	case len(o.Load.Replay) > 0:
		return badOption("Archive", " keeps what a site sends, and Options.Replay asks no site: leave one out")
	case o.Load.Browser.RemoteURL != "":
		return badOption("Archive", " needs a browser of our own, since it can't see what one at Options.RemoteURL fetches")
	}
	if err := archive.CheckName(o.Archive); err != nil {
		return badOption("Archive", " %w", err)
	}
	return nil
}

// openArchive comes last, so that a run that is refused leaves the file as it was.
func (c *Crawler) openArchive(ctx context.Context, resumes, isWorker bool) (err error) {
	o := c.options
	if o.Archive == "" {
		return nil
	}
	c.archive, err = archive.Open(ctx, archive.Options{
		Location: o.Archive, Resume: resumes, IsWorker: isWorker, LoggedIn: c.settings.LoggedIn, Passwords: o.Login.passwords(), Logger: o.Logger,
	}, c.loader)
	if err != nil {
		return badOption("Archive", " %s: %w", o.Archive, err)
	}
	if c.mirror != nil {
		c.mirror.BeforeUpload = c.archive.Save
	}
	// The browser is closed first, so that the exchanges that it still has open are kept.
	c.closers = append(c.closers, func() error {
		c.loader.Close()
		return c.archive.Close(c.brokeOff.Load())
	})
	return nil
}

// passwords returns what the steps type. The first of several is taken for the user's name, which pages show,
// unless its field is named as a password's.
func (l *Login) passwords() (typed []string) {
	if l == nil {
		return nil
	}
	startsWithPassword := false
	for _, step := range l.Steps {
		if step.Fill != "" {
			startsWithPassword = startsWithPassword || len(typed) == 0 && strings.Contains(strings.ToLower(step.Fill), "pass")
			typed = append(typed, step.With)
		}
	}
	if len(typed) > 1 && !startsWithPassword {
		return typed[1:]
	}
	return typed
}
