package main

import (
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/yoink-browser/yoink/extract"
	"github.com/yoink-browser/yoink/internal/app/urllist"
	"github.com/yoink-browser/yoink/internal/web/weburl"
)

type targetKind int

const (
	urlTarget targetKind = iota
	fileTarget
	folderTarget
	stdinTarget
)

// A target is something to read links from.
type target struct {
	kind targetKind
	// name is a URL or a path.
	name string
	// err is set for a target that fails by itself, so that the others still run.
	err error
}

// gatherTargets returns the arguments, else the job's targets, and then those in the list file.
func (a *app) gatherTargets(args []string, listPath string) ([]target, error) {
	if len(args) == 0 {
		args = a.job.Targets
	}
	var targets []target
	readsStdin := listPath == "-"
	for _, arg := range args {
		t := parseTarget(arg)
		if t.kind == urlTarget && t.err != nil {
			return nil, usageError{t.err}
		}
		if t.kind == stdinTarget && readsStdin {
			return nil, usagef("standard input can be read only once, and - is given twice")
		}
		readsStdin = readsStdin || t.kind == stdinTarget
		targets = append(targets, t)
	}
	if listPath == "" {
		if len(targets) == 0 {
			return nil, usagef("name a target, such as https://example.com")
		}
		return targets, nil
	}
	listed, err := a.readList(listPath)
	if err != nil {
		return nil, usagef("--urls-from %s: %w", listPath, err)
	}
	for _, entry := range listed {
		if t := parseTarget(entry); t.kind != stdinTarget {
			targets = append(targets, t)
		}
	}
	if len(targets) == 0 {
		return nil, usagef("--urls-from %s lists no target", listPath)
	}
	return targets, nil
}

func (a *app) readList(path string) ([]string, error) {
	if path == "-" {
		return urllist.Read(a.stdin)
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, errors.Unwrap(err)
	}
	defer file.Close()
	return urllist.Read(file)
}

var (
	hasScheme = regexp.MustCompile(`(?i)^([a-z][a-z0-9+.-]*://|https?:|mailto:|javascript:|data:|about:)`)
	// bareHost has a dot or a port, or is localhost.
	bareHost  = regexp.MustCompile(`(?i)^([^/@\s]+@)?(localhost|\[[0-9a-f:]+\]|[^./\\\s~][^/\\\s]*(\.[^./\\\s]+|:\d+))(:\d+)?([/?#]|$)`)
	savedPage = regexp.MustCompile(`(?i)^[^/]*\.(x?html?|txt|xml|json|csv)$`)
)

func parseTarget(written string) target {
	if written == "-" {
		return target{kind: stdinTarget, name: "standard input"}
	}
	if address, err := url.Parse(written); err == nil && address.Scheme == "file" && address.Path != "" {
		written = filepath.FromSlash(address.Path)
	}
	if text := strings.TrimSpace(written); hasScheme.MatchString(text) {
		return parseURL(text)
	}
	info, err := os.Stat(written)
	switch {
	case err == nil && info.IsDir():
		return target{kind: folderTarget, name: written}
	case err == nil:
		return target{kind: fileTarget, name: written}
	case bareHost.MatchString(written) && !savedPage.MatchString(written):
		return parseURL("https://" + written)
	}
	return target{kind: fileTarget, name: written, err: fmt.Errorf("%w; for a site, start with https://", errors.Unwrap(err))}
}

func parseURL(text string) target {
	request, err := extract.NewRequest(text)
	if err != nil {
		return target{name: text, err: fmt.Errorf("the target %s is not a web address: %w", weburl.Mask(text), err)}
	}
	return target{name: request.URL}
}
