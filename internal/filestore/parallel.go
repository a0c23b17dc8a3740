package filestore

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"sync"
)

// A Parallel is a Store whose Put returns before the file is stored, for small files and a store that is far away.
// The calls for one name keep their order. Once a Put has failed, every later call returns its error.
type Parallel struct {
	store Store
	most  int

	mu sync.Mutex
	// putting has the names that are under way, and ended is signalled when one leaves.
	putting map[string]bool
	ended   *sync.Cond
	failure error
}

// NewParallel returns a store that has up to most files under way, each of them in memory.
func NewParallel(store Store, most int) *Parallel {
	p := &Parallel{store: store, most: most, putting: map[string]bool{}}
	p.ended = sync.NewCond(&p.mu)
	return p
}

// Put reads content to its end. ctx must last until the file is stored.
func (p *Parallel) Put(ctx context.Context, name string, content io.Reader) error {
	whole, err := io.ReadAll(content)
	if err != nil {
		return err
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	for p.putting[name] || len(p.putting) >= p.most {
		p.ended.Wait()
	}
	if p.failure != nil {
		return p.failure
	}
	p.putting[name] = true
	go func() {
		err := p.store.Put(ctx, name, bytes.NewReader(whole))
		p.mu.Lock()
		defer p.mu.Unlock()
		p.failure = cmp.Or(p.failure, err)
		delete(p.putting, name)
		p.ended.Broadcast()
	}()
	return nil
}

func (p *Parallel) waitWhile(busy func() bool) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	for busy() {
		p.ended.Wait()
	}
	return p.failure
}

// Wait returns once no Put is under way, with the first error of any.
func (p *Parallel) Wait() error { return p.waitWhile(func() bool { return len(p.putting) > 0 }) }

func (p *Parallel) Open(ctx context.Context, name string) (io.ReadCloser, error) {
	if err := p.waitWhile(func() bool { return p.putting[name] }); err != nil {
		return nil, err
	}
	return p.store.Open(ctx, name)
}

func (p *Parallel) Remove(ctx context.Context, name string) error {
	if err := p.waitWhile(func() bool { return p.putting[name] }); err != nil {
		return err
	}
	return p.store.Remove(ctx, name)
}

func (p *Parallel) Sweep(ctx context.Context) error {
	if err := p.Wait(); err != nil {
		return err
	}
	return p.store.Sweep(ctx)
}

// Close waits for the files that are under way.
func (p *Parallel) Close() error {
	failure := p.Wait()
	if err := p.store.Close(); err != nil {
		return errors.Join(failure, err)
	}
	return failure
}
