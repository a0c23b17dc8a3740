package console

import (
	"io"
	"strings"
	"testing"
)

func TestMessagesNameFlagsButAHooksOwnTextIsKept(t *testing.T) {
	for _, opts := range []Options{{}, {JSON: true}} {
		var shown strings.Builder
		c := New(&shown, opts)
		c.Log.With("page", 1).Warn("raise Options.Timeout")
		_, err := io.WriteString(c.HookLog(), "my Options.Rate\n")
		if got := shown.String(); err != nil || !strings.Contains(got, "raise --timeout") || !strings.Contains(got, "my Options.Rate") {
			t.Errorf("%+v: shown %q, %v", opts, got, err)
		}
	}
}
