package job

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hbollon/go-edlib"
	"github.com/spf13/pflag"
)

func (d *document) unknownSetting(e entry, flags *pflag.FlagSet, known func(string) bool) error {
	names := []string{"targets", "routes", "fields", "login"}
	flags.VisitAll(func(flag *pflag.Flag) { names = append(names, flag.Name) })
	// Other commands' flags cannot be listed, only asked about.
	names = append(names, slices.DeleteFunc(respellings(e.key), func(name string) bool { return !known(name) })...)
	guess := Closest(e.key, names)
	if short := strings.TrimPrefix(e.key, "-"); len(short) == 1 && flags.ShorthandLookup(short) != nil {
		guess = flags.ShorthandLookup(short).Name
	}
	switch {
	case e.key == "follow" || e.key == "fields":
		return d.errorAt(e.line, "unknown key %q: it belongs in a route, under routes", e.key)
	case slices.Contains([]string{"url", "urls", "start-url", "start-urls"}, e.key):
		guess = "targets"
	case guess == "":
		return d.errorAt(e.line, "unknown key %q: the keys are targets, routes, fields, login and the flags that --help lists", e.key)
	}
	return d.errorAt(e.line, "unknown key %q: did you mean %q?", e.key, guess)
}

// choices ends an error about a name that is none of names.
func choices(name string, names []string) string {
	if guess := Closest(name, names); guess != "" {
		return fmt.Sprintf(": did you mean %q?", guess)
	}
	return ": choose from " + strings.Join(names, ", ")
}

const longestKey = 40

// Closest returns the name that written is likely a slip for, or "".
func Closest(written string, names []string) (best string) {
	if len(written) > longestKey {
		return ""
	}
	written = strings.ToLower(strings.TrimLeft(written, "-"))
	least := 2 + len(written)/4
	for _, name := range names {
		if edits := edlib.OSADamerauLevenshteinDistance(written, strings.ToLower(name)); edits < least {
			best, least = name, edits
		}
	}
	return best
}

// respellings returns the keys that are one slip of the finger from key.
func respellings(key string) []string {
	if len(key) > longestKey {
		return nil
	}
	key = strings.ToLower(strings.TrimLeft(key, "-"))
	keys := []string{key}
	for i := range len(key) + 1 {
		head, tail := key[:i], key[i:]
		rest := tail[min(1, len(tail)):]
		keys = append(keys, head+rest)
		if rest != "" {
			keys = append(keys, head+rest[:1]+tail[:1]+rest[1:])
		}
		for _, letter := range "abcdefghijklmnopqrstuvwxyz-" {
			keys = append(keys, head+string(letter)+tail, head+string(letter)+rest)
		}
	}
	return keys
}
