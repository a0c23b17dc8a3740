package e2e

import (
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// manualsAPI stands for the reader's service in the manual.
const manualsAPI = "http://127.0.0.1:3002"

// manualsService moves the manual's command to a free port and a folder of its own, and lets it reach the demo.
func manualsService(dir, line string) *exec.Cmd {
	command := exec.Command("sh", "-c", "exec "+filepath.Dir(binary)+"/"+line)
	command.Dir, command.Env = dir, append(command.Environ(), "YOINK_LISTEN=127.0.0.1:0", "YOINK_DATA=data", "YOINK_ALLOW_PRIVATE=true")
	return command
}

func callService(t *testing.T, api, dir, line string) string {
	t.Helper()
	if api == "" || !strings.Contains(line, manualsAPI) {
		t.Fatalf("%s does not call a service that its page has started", line)
	}
	answer := shell(t, dir, "no_proxy='*' "+strings.ReplaceAll(line, manualsAPI, api))
	if !strings.HasPrefix(answer, `{"success":true`) {
		t.Errorf("%s: %s", line, answer)
	}
	return answer
}

func runClientExample(t *testing.T, page, api, site string) {
	t.Helper()
	script := blocks(t, page, "js")
	// Without its URL, the client would call its vendor.
	if api == "" || !strings.Contains(script, `apiUrl: "`+manualsAPI) {
		t.Fatalf("the example in %s does not call its service", page)
	}
	printed := runNode(t, "--input-type=module", "--eval", strings.NewReplacer(manualsAPI, api, exampleSite, site).Replace(script))
	if strings.Count(string(printed), site) != 5 {
		t.Errorf("the example in %s printed:\n%s", page, printed)
	}
}

// checkShownOutput looks for each line of output that a page shows. An ellipsis stands for any text.
func checkShownOutput(t *testing.T, page, printed string) {
	t.Helper()
	for line := range strings.SplitSeq(blocks(t, page, "text"), "\n") {
		if !regexp.MustCompile("(?m)^" + strings.ReplaceAll(regexp.QuoteMeta(line), "…", ".*") + "$").MatchString(printed) {
			t.Errorf("%s shows %q, but its commands printed:\n%s", page, line, printed)
		}
	}
}
