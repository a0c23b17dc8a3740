package login

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"github.com/yoink-browser/yoink/internal/engine/fetch"
	"github.com/yoink-browser/yoink/internal/engine/pipeline"
	"github.com/yoink-browser/yoink/internal/engine/visit"
)

const (
	// mostRenewals is how many logins one page may be tried again after.
	mostRenewals = 3
	// After mostNeedless logins that did not help the page that asked for them, there is one in needlessGap at most.
	mostNeedless, needlessGap = 3, time.Minute
)

// A keeper keeps a crawl signed in. It is safe for concurrent use.
type keeper struct {
	form    *Form
	retries int
	log     *slog.Logger
	// gate is shared by the pages in flight. A login waits for them, since their late answers could replace its cookies.
	gate     sync.RWMutex
	needless atomic.Int32
	signHistory

	// deciding lets one page at a time find out whether the session is lost. It guards the rest.
	deciding sync.Mutex
	// at is also guarded by gate.
	at loginPages
	// signedIn is when the last login ended, and checked when the last check began that found the session alive.
	signedIn, checked time.Time
	failure           error
}

// begin signs in, unless that has been done.
func (k *keeper) begin(ctx context.Context) error {
	k.deciding.Lock()
	defer k.deciding.Unlock()
	if k.failure != nil || !k.signedIn.IsZero() {
		return k.failure
	}
	err := visit.WithRetries(ctx, k.retries, func() (bool, error) {
		err := k.signIn(ctx)
		return fetch.MayPass(err), err
	})
	if fetch.MayPass(err) {
		return fmt.Errorf("%w: %w", ErrFailed, err)
	}
	return err
}

func (k *keeper) signIn(ctx context.Context) error {
	k.gate.Lock()
	defer k.gate.Unlock()
	signingIn := &k.form.loader.Identity().SigningIn
	signingIn.Store(true)
	at, err := k.form.signIn(ctx)
	signingIn.Store(false)
	if errors.Is(err, ErrFailed) {
		k.failure = err
	} else if err == nil {
		k.at, k.signedIn = at, time.Now()
	}
	return err
}

// keep calls try, which returns any sign of a lost session. If the session is lost, try is called again after a new login.
func (k *keeper) keep(ctx context.Context, try func() (sign, error)) error {
	for renewals, askedForLogin := 0, false; ; renewals++ {
		k.gate.RLock()
		started := time.Now()
		seen, err := try()
		k.gate.RUnlock()
		if seen == noSign || renewals == mostRenewals {
			return err
		}
		k.deciding.Lock()
		before := k.signedIn
		renewErr := k.renew(ctx, started, !askedForLogin)
		renewed, byThisPage := k.signedIn.After(started), k.signedIn.After(before)
		k.deciding.Unlock()
		switch {
		case renewErr != nil:
			return renewErr
		case !renewed && askedForLogin:
			k.needless.Add(1)
			k.falseAlarms[seen].Add(mostFalseAlarms)
			return err
		case !renewed:
			k.falseAlarms[seen].Add(1)
			return err
		}
		askedForLogin = askedForLogin || byThisPage
	}
}

// renew signs in again if the session is lost, unless that has been done or ruled out since a page started.
func (k *keeper) renew(ctx context.Context, started time.Time, mayAsk bool) error {
	if k.failure != nil {
		return fmt.Errorf("%w, and %w", pipeline.ErrLoginLost, k.failure)
	}
	isSettled := k.signedIn.After(started) || k.checked.After(started)
	isTooSoon := k.needless.Load() >= mostNeedless && time.Since(k.signedIn) < needlessGap
	if isSettled || isTooSoon || !mayAsk {
		return nil
	}
	began := time.Now()
	holds, err := k.form.holds(ctx, k.at.landing)
	if holds {
		k.checked = began
	}
	if holds || err != nil {
		return err
	}
	k.log.Info("the session has ended, so signing in again")
	err = k.signIn(ctx)
	if errors.Is(err, ErrFailed) {
		return fmt.Errorf("%w, and %w", pipeline.ErrLoginLost, err)
	}
	return err
}
