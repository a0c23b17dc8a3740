package destination

import "github.com/yoink-browser/yoink/internal/app/output"

// ExpectRows gives the formats that are tables a line for each row, unless columns were chosen. order has the fields that come first.
func (d *Destination) ExpectRows(order []string) {
	if d.isTerminalDefault {
		d.format = output.TableFormat
	}
	d.layout.RowOrder = order
	if len(d.layout.Columns) == 0 && (d.format == "csv" || d.format == "parquet" || d.format == output.TableFormat) {
		d.layout.Columns = []string{"url", "rows"}
	}
}
