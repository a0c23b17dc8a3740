package storetest

import (
	"fmt"
	"slices"

	"github.com/yoink-browser/yoink/internal/engine/store"
)

func ranked(rank int, keys ...string) store.Batch {
	batch := Links(keys...)
	for i := range batch.Entries {
		batch.Entries[i].Rank = rank
	}
	return batch
}

func ranks(open Opener) {
	d := open()
	d.Start(-1, 0, "a")
	var soon []string
	for i := range 60 {
		soon = append(soon, fmt.Sprint("soon", i))
	}
	fates := d.Finish(d.Next(), ranked(1, "late"), ranked(0, soon...), ranked(store.Unwanted, "never", "a"))
	d.Equal("fates of the unwanted", fates[2], []store.Fate{store.Refused, store.Duplicate})
	// A shared queue hands out several at a time, in any order.
	d.Equal("the late one is in the second half", slices.Index(d.Drain(), "late") > len(soon)/2, true)
}

func skips(open Opener) {
	d := open()
	d.Start(-1, 0, "a")
	d.Finish(d.Next(), ranked(0, "b", "c"), ranked(2, "gone", "back", "raced"))
	tasks := map[string]*store.Task{}
	for range 5 {
		task := d.Next()
		tasks[task.Key] = task
	}
	skip := func(key string) {
		finish := func(int, [][]store.Fate) (store.Final, error) {
			return store.Final{Dropped: map[string]int{"trap": 1}}, nil
		}
		d.Must(d.Commit(d.T.Context(), tasks[key], store.Result{Skipped: true, Finish: finish}))
	}
	skip("gone")
	skip("back")
	d.Finish(tasks["b"], ranked(0, "back"), ranked(2, "gone"))
	d.Finish(tasks["c"], ranked(1, "raced"))
	skip("raced")
	d.Equal("records", slices.Sorted(slices.Values(d.Drain())), []string{"a", "b", "back", "c", "raced"})
	d.Equal("queued", d.Totals().Queued, 0)
	d.Equal("dropped", d.Totals().Dropped["trap"], 2)
}

func notes(open Opener) {
	var seen []string
	review := func(d *Driver) {
		task := d.Next()
		result := Page(task, Links("a", "unwanted"))
		result.Recall = []string{"last"}
		result.Review = func(memory store.Memory) (map[string][]byte, error) {
			known, err := memory.Has("a")
			d.Equal("has", known, true)
			seen, result.Found[0].Entries[1].Rank = append(seen, string(memory.Notes["last"])), store.Unwanted
			return map[string][]byte{"last": []byte("note")}, err
		}
		d.Must(d.Commit(d.T.Context(), task, result))
	}
	d := open()
	d.Start(-1, 0, "a", "b")
	review(d)
	d.Must(d.Close())
	d = open()
	d.Start(-1, 0, "a", "b")
	review(d)
	d.Equal("notes", seen, []string{"", "note"})
	d.Equal("records", len(d.Drain()), 2)
}
