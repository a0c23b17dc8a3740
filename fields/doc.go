// Package fields reads named, typed values from a page: from its elements, its JSON-LD, and the JSON that it fetched.
//
//	set, err := fields.Compile(map[string]fields.Field{
//		"price": {Selector: ".price", Type: fields.Number, Required: true},
//		"sku":   {JSONLD: "Product.sku"},
//	})
//	result, err := set.Read(ctx, page, nil)
//
// A page is a selectors.Document or a tab of the browser. All is read through its Matches, so both give the same values.
//
//	field.go     Field, and its JSON form
//	compile.go   checking fields, and making a Set
//	read.go      Set.Read
//	elements.go  values from elements
//	json.go      values from JSON-LD and responses
//	convert.go   the types
//	number.go    numbers as shops write them
package fields
