package record

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"slices"

	"github.com/yoink-browser/yoink/internal/plainjson"
)

// Decode reads a record's JSON form. Large integers in its Data stay exact.
func Decode(encoded []byte) (*Record, error) {
	decoder := json.NewDecoder(bytes.NewReader(encoded))
	decoder.UseNumber()
	r := new(Record)
	if err := decoder.Decode(r); err != nil {
		return nil, fmt.Errorf("a record in the checkpoint is damaged: %w", err)
	}
	return r, nil
}

// shellText is more than an app's shell says while it loads.
const shellText = 200

// Worked reports whether the page gave something. An incomplete one with no link, no data and next to no text did not:
// it is an app that never started.
func (r *Record) Worked() bool {
	hasData := slices.ContainsFunc(slices.Collect(maps.Values(r.Values())), func(value any) bool { return value != nil })
	return r.Error == "" && (!r.Incomplete || len(r.Links)+len(r.Rows) > 0 || hasData || len(r.Text) >= shellText)
}

// Hash returns 128 bits of the SHA-256 of the values' JSON, in hexadecimal. ContentHash and ReadWith are made with it.
func Hash(values ...any) string {
	encoded, _ := plainjson.Marshal(values) // they are options, or have been JSON
	sum := sha256.Sum256(encoded)
	return hex.EncodeToString(sum[:16])
}

// IsNotFound reports whether the server has answered 404 or 410.
func (r *Record) IsNotFound() bool {
	return r.StatusCode == http.StatusNotFound || r.StatusCode == http.StatusGone
}
