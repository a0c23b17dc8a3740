package filestore

import (
	"context"
	"errors"
	"io"
	"strings"
	"testing"
	"testing/synctest"
)

// A heldStore notes each call, and ends a Put with the next error that it is sent.
type heldStore struct {
	Store
	began chan string
	ends  chan error
}

func (s heldStore) Put(_ context.Context, name string, content io.Reader) error {
	text, _ := io.ReadAll(content)
	s.began <- name + "=" + string(text)
	return <-s.ends
}

func (s heldStore) Remove(_ context.Context, name string) error {
	s.began <- "remove " + name
	return nil
}

func (heldStore) Close() error { return nil }

func TestParallelIsBoundedAndKeepsEachNamesOrder(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		store := heldStore{began: make(chan string, 10), ends: make(chan error)}
		p, failure := NewParallel(store, 2), errors.New("refused")
		put := func(name, text string) error { return p.Put(t.Context(), name, strings.NewReader(text)) }
		want := func(calls ...string) {
			t.Helper()
			if synctest.Wait(); len(store.began) != len(calls) {
				t.Fatalf("%d calls have begun, want %v", len(store.began), calls)
			}
			for _, call := range calls {
				if got := <-store.began; got != call {
					t.Fatalf("got %s, want %s", got, call)
				}
			}
		}
		go func() {
			_, _, _, _ = put("a", "1"), put("a", "2"), p.Remove(t.Context(), "a"), put("b", "")
		}()
		want("a=1")
		store.ends <- nil
		want("a=2")
		store.ends <- nil
		want("remove a", "b=")
		go func() { _, _ = put("c", ""), put("d", "") }()
		want("c=")
		store.ends <- nil
		want("d=")
		store.ends <- failure
		if err := put("e", ""); !errors.Is(err, failure) {
			t.Errorf("the next Put returned %v", err)
		}
		go func() { store.ends <- nil }()
		if err := p.Close(); !errors.Is(err, failure) {
			t.Errorf("Close returned %v", err)
		}
		want()
	})
}
