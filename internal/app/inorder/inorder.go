// Package inorder works on several items at once, and hands their results over in the items' order.
package inorder

import "context"

// aheadPerWorker is how far the others may run ahead of a slow item.
const aheadPerWorker = 16

// Each calls work for every item, at most concurrency at once, and deliver for each result. It stops at deliver's first error.
func Each[Item, Result any](ctx context.Context, items []Item, concurrency int, work func(context.Context, Item, int) Result, deliver func(Result) error) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	slots := make(chan struct{}, concurrency)
	pending := make(chan chan Result, aheadPerWorker*min(concurrency, len(items)))
	go func() {
		defer close(pending)
		for i, item := range items {
			result := make(chan Result, 1)
			if !send(ctx, pending, result) || !send(ctx, slots, struct{}{}) {
				return
			}
			go func() {
				result <- work(ctx, item, i)
				<-slots
			}()
		}
	}()
	for next := range pending {
		select {
		case <-ctx.Done():
		case result := <-next:
			if ctx.Err() == nil {
				if err := deliver(result); err != nil {
					return err
				}
			}
		}
	}
	return context.Cause(ctx)
}

func send[T any](ctx context.Context, channel chan<- T, value T) bool {
	select {
	case channel <- value:
		return true
	case <-ctx.Done():
		return false
	}
}
