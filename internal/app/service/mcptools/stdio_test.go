package mcptools

import (
	"errors"
	"io"
	"regexp"
	"strings"
	"testing"
)

func TestOnlyMessagesReachTheSession(t *testing.T) {
	const ping = `{"jsonrpc":"2.0","id":1,"method":"ping"}`
	lines := []string{"\ufeff" + ping + "\r", "", "starting up", `{"id":7}`, "[" + ping + "]", strings.Repeat("a", 2*mostLineBytes), ping}
	var passed, answers strings.Builder
	if err := passMessages(strings.NewReader(strings.Join(lines, "\n")), &passed, &answers); !errors.Is(err, io.EOF) {
		t.Fatal(err)
	}
	got := strings.Join(regexp.MustCompile(`-32\d+|"id":\w+`).FindAllString(answers.String(), -1), " ")
	if passed.String() != ping+"\n"+ping+"\n" || got != `-32700 "id":null -32600 "id":7 -32600 "id":null -32700 "id":null` {
		t.Errorf("passed %q, and answered %s", &passed, &answers)
	}
}
