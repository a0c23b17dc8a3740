package pipeline

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/yoink-browser/yoink/internal/web/weburl"
)

const mostHostsNamed = 5

// ErrGaveUp is wrapped by the error of a run that has left some hosts' pages queued.
var ErrGaveUp = errors.New("gave up waiting")

// A GaveUpError is ErrGaveUp with its hosts.
type GaveUpError struct {
	// Faults has each host's last one, or "" if another process of the fleet has met it.
	Faults  map[string]string
	maxWait time.Duration
}

func (e *GaveUpError) Unwrap() error { return ErrGaveUp }

func (e *GaveUpError) Error() string {
	hosts := slices.Sorted(maps.Keys(e.Faults))
	named := hosts[:min(len(hosts), mostHostsNamed)]
	for i, host := range named {
		if fault := e.Faults[host]; fault != "" {
			named[i] += " (" + fault + ")"
		}
	}
	names := strings.Join(named, ", ")
	if more := len(hosts) - len(named); more > 0 {
		names += fmt.Sprintf(" and %d more hosts", more)
	}
	return fmt.Sprintf("%v for %s, at the limit of %v (Options.MaxWait)", ErrGaveUp, names, e.maxWait)
}

func (r *run) gaveUpError(hosts []string) error {
	if len(hosts) == 0 {
		return nil
	}
	e := &GaveUpError{Faults: map[string]string{}, maxWait: r.MaxWait}
	for _, host := range hosts {
		if e.Faults[host] = ""; r.gaveUp[host] != nil {
			e.Faults[host] = weburl.Mask(r.gaveUp[host].Error())
		}
	}
	return e
}
