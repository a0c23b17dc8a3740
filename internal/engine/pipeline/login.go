package pipeline

import (
	"errors"
	"fmt"
)

// mostSignIns is how many pages in a row may be sent to a sign-in form, in case they are of an area that needs another login.
const mostSignIns = 10

// ErrLoginLost is wrapped by the error of a run that has stopped since its login no longer works.
var ErrLoginLost = errors.New("the login no longer works")

// parkSignIn holds a page that was sent to a sign-in form, where no probe could show the login to be lost: the probed page may be public.
func (r *run) parkSignIn(p *page) {
	if r.signIns = append(r.signIns, p); len(r.signIns) >= mostSignIns {
		r.loseLogin(p.outcome.Fault.Err)
	}
}

// settleSignIns decides for the parked pages, once nothing else is left to do.
func (r *run) settleSignIns() {
	parked := r.signIns
	r.signIns = nil
	for _, p := range parked {
		if len(r.witnessesFor(p)) == 0 {
			r.loseLogin(p.outcome.Fault.Err)
			return
		}
	}
	for _, p := range parked {
		r.spendAttempt(p)
	}
}

// loseLogin stops the run, which leaves the pages in hand queued.
func (r *run) loseLogin(cause error) { r.stop(fmt.Errorf("%w: %w", ErrLoginLost, cause)) }
