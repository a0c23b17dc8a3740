package hook

import (
	"encoding/json"
	"os"
	"testing"
)

// The answers in the fixture are Node.js's.
func TestURLAndSearchParams(t *testing.T) {
	data, err := os.ReadFile("testdata/url.json")
	if err != nil {
		t.Fatal(err)
	}
	var rows []struct{ Code, Want string }
	if err := json.Unmarshal(data, &rows); err != nil {
		t.Fatal(err)
	}
	const setUp = "const u = new URL('https://ann:pw@example.com:81/x/y?b=2&a=%2B+%7e&b=1&c#top'), p = u.searchParams;"
	for _, row := range rows {
		r := request("")
		err := transform(setUp+"r => ({label: JSON.stringify((() => {"+row.Code+"})())})", r)
		if err != nil || r.Label != row.Want {
			t.Errorf("%s\n got %s, %v\nwant %s", row.Code, r.Label, err, row.Want)
		}
	}
}
