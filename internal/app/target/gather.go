package target

import (
	"errors"
	"io"
	"os"

	"github.com/yoink-browser/yoink/internal/app/urllist"
	"github.com/yoink-browser/yoink/internal/app/usage"
)

// Gather returns the targets in args, and then those in the file at listPath. That may be empty, or - for stdin.
func Gather(args []string, listPath string, stdin io.Reader) ([]Target, error) {
	var targets []Target
	readsStdin := listPath == "-"
	for _, arg := range args {
		t := Parse(arg)
		if t.Kind == URL && t.Err != nil {
			return nil, usage.Wrap(t.Err)
		}
		if t.Kind == Stdin && readsStdin {
			return nil, usage.Errorf("standard input can be read only once, and - is given twice")
		}
		readsStdin = readsStdin || t.Kind == Stdin
		targets = append(targets, t)
	}
	if listPath == "" {
		if len(targets) == 0 {
			return nil, usage.Errorf("name a target, such as https://example.com")
		}
		return targets, nil
	}
	listed, err := readList(listPath, stdin)
	if err != nil {
		return nil, usage.Errorf("--urls-from %s: %w", listPath, err)
	}
	for _, entry := range listed {
		if t := Parse(entry); t.Kind != Stdin {
			targets = append(targets, t)
		}
	}
	if len(targets) == 0 {
		return nil, usage.Errorf("--urls-from %s lists no target", listPath)
	}
	return targets, nil
}

func readList(path string, stdin io.Reader) ([]string, error) {
	if path == "-" {
		return urllist.Read(stdin)
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, errors.Unwrap(err)
	}
	defer file.Close()
	return urllist.Read(file)
}
