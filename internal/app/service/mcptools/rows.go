package mcptools

import (
	"context"
	"fmt"
	"strings"

	"github.com/yoink-browser/yoink/internal/app/service"
	"github.com/yoink-browser/yoink/internal/plainjson"
)

type rowsInput struct {
	Target
	Each     string `json:"each,omitempty" jsonschema:"a CSS selector for the items; by default the page's main list is found"`
	Paginate bool   `json:"paginate,omitempty" jsonschema:"go on through the list's later pages"`
}

func (t *Tools) extractRows(ctx context.Context, in rowsInput) (string, error) {
	found, err := t.service.Rows(ctx, service.RowsRequest{URL: in.URL, Each: in.Each, Paginate: in.Paginate, Timeout: int(checkTime.Milliseconds())})
	if err != nil {
		return "", err
	}
	var text strings.Builder
	fmt.Fprintf(&text, "Rows on %s: %d\n", found.URL, len(found.Rows))
	for _, warning := range found.Warnings {
		fmt.Fprintf(&text, "Warning: %s\n", reword(warning))
	}
	for _, row := range found.Rows {
		encoded, _ := plainjson.Marshal(row) // it came from JSON
		fmt.Fprintf(&text, "\n%s", encoded)
	}
	return text.String(), nil
}
