package destination

import (
	"reflect"
	"strings"

	"github.com/yoink-browser/yoink/record"
)

// ExpectProduct gives CSV a column for each of a product's values, unless columns were chosen.
func (d *Destination) ExpectProduct() {
	if len(d.layout.Columns) > 0 || d.format != "csv" {
		return
	}
	d.layout.Columns = []string{"url"}
	for field := range reflect.TypeFor[record.Product]().Fields() {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		d.layout.Columns = append(d.layout.Columns, "product."+name)
	}
	d.layout.Columns = append(d.layout.Columns, "error")
}
