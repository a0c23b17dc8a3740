package service

import (
	"context"

	"github.com/yoink-browser/yoink/internal/app/service/problem"
)

// A gate lets some requests work and some more wait, first come first served. It refuses the rest at once.
type gate struct {
	name              string
	admitted, working chan struct{}
}

func newGate(name string, working, waiting int) *gate {
	return &gate{name, make(chan struct{}, working+waiting), make(chan struct{}, working)}
}

func (g *gate) pass(ctx context.Context, work func() error) error {
	select {
	case g.admitted <- struct{}{}:
		defer func() { <-g.admitted }()
	default:
		return problem.Busy(g.name)
	}
	select {
	case g.working <- struct{}{}:
		defer func() { <-g.working }()
		return work()
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}
