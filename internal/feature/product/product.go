// Package product puts the product that a page offers in its record.
package product

import (
	"context"

	"github.com/yoink-browser/yoink/internal/engine/visit"
	pageproduct "github.com/yoink-browser/yoink/internal/page/product"
)

// Feature reads the pages whose label is wanted.
func Feature(wanted func(label string) bool) visit.Feature {
	around := func(next visit.Func) visit.Func {
		return func(ctx context.Context, v *visit.Visit) error {
			v.Load.InFull = v.Load.InFull || wanted(v.Request.Label)
			return next(ctx, v)
		}
	}
	content := func(ctx context.Context, v *visit.Visit) error {
		if !wanted(v.Request.Label) {
			return nil
		}
		tree, err := v.Page.Tree(ctx, nil)
		if err != nil {
			return visit.Reading(err)
		}
		if v.Record.Product = pageproduct.Find(tree); v.Record.Product == nil && v.Purpose != visit.FromQueue {
			v.Warn("the page does not offer one product, so its record has none")
		}
		return nil
	}
	return visit.Feature{Around: around, Content: content}
}
