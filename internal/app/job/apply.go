package job

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/yoink-browser/yoink/crawl"
	"github.com/yoink-browser/yoink/fields"
)

// Exclusive is the pflag annotation that makes several flags one setting. Those with the same value belong together,
// and a higher source's choice among them hides the lower sources' others.
const Exclusive = "exclusive"

// A File is what a job says apart from flags.
type File struct {
	// Targets come from YOINK_TARGETS, else from the key targets.
	Targets []string
	// Routes maps labels to what is done with their pages.
	Routes map[string]Route
	// Fields are for every page.
	Fields map[string]fields.Field

	login *crawl.Login
}

// A source returns its setting for a flag, or nil if it has none.
type source func(*pflag.Flag) (*setting, error)

// Apply sets each flag that the command line left out from its YOINK_… variable, else from the job file that the flag
// "config" or YOINK_CONFIG names. Call it after parsing. The File is not nil unless there is an error.
//
// known reports whether a key, spelled as a flag, belongs to any command. Such a key is ignored if flags lacks it,
// so that one file serves every command.
func Apply(flags *pflag.FlagSet, known func(key string) bool, lookupEnv func(string) (string, bool)) (*File, error) {
	getenv := func(name string) string {
		value, _ := lookupEnv(name)
		return value
	}
	err := fill(flags, func(flag *pflag.Flag) (*setting, error) { return variableSetting(flag, getenv), nil })
	if err != nil {
		return nil, err
	}
	path := getenv(variableName("config"))
	if config := flags.Lookup("config"); config != nil {
		path = config.Value.String()
	}
	file := &File{}
	if path != "" {
		if file, err = applyFile(path, flags, known); err != nil {
			return nil, err
		}
	}
	if targets := splitLines(getenv(variableName("targets"))); len(targets) > 0 {
		file.Targets = targets
	}
	return file, nil
}

func applyFile(path string, flags *pflag.FlagSet, known func(string) bool) (*File, error) {
	doc, err := readDocument(path)
	if err != nil {
		return nil, err
	}
	entries, err := doc.options(doc.root, "a job file")
	if err != nil {
		return nil, err
	}
	file, byFlag := &File{}, map[string]entry{}
	for _, e := range entries {
		switch {
		case e.key == "targets":
			file.Targets, err = doc.list(e)
		case e.key == "routes":
			file.Routes, err = doc.routes(e)
		case e.key == "fields":
			file.Fields, err = doc.fields(e)
		case e.key == "login":
			file.login, err = doc.login(e)
		case e.key == "config":
			err = doc.errorAt(e.line, "a job file cannot name another with config")
		case flags.Lookup(e.key) != nil:
			byFlag[e.key] = e
		case !known(e.key) && !strings.HasPrefix(e.key, "x-"):
			err = doc.unknownSetting(e, flags, known)
		}
		if err != nil {
			return nil, err
		}
	}
	return file, fill(flags, func(flag *pflag.Flag) (*setting, error) {
		if e, ok := byFlag[flag.Name]; ok {
			return doc.setting(flag, e)
		}
		return nil, nil
	})
}

// fill sets from one source the flags that no higher source has settled.
func fill(flags *pflag.FlagSet, from source) error {
	var open []*pflag.Flag
	settled := map[string]bool{}
	flags.VisitAll(func(flag *pflag.Flag) {
		if flag.Changed {
			settled[group(flag)] = true
		} else if flag.Name != "help" && flag.Name != "version" {
			open = append(open, flag)
		}
	})
	chosen := map[string]*pflag.Flag{}
	for _, flag := range slices.DeleteFunc(open, func(flag *pflag.Flag) bool { return settled[group(flag)] }) {
		s, err := from(flag)
		if err != nil {
			return err
		}
		if s == nil {
			continue
		}
		if other := chosen[group(flag)]; other != nil {
			return fmt.Errorf("%s: %s and %s are both set: keep one", s.origin, other.Name, flag.Name)
		}
		chosen[group(flag)] = flag
		if err := s.apply(flags, flag); err != nil {
			return err
		}
	}
	return nil
}

// group names the setting that a flag is a way to give.
func group(flag *pflag.Flag) string {
	if names := flag.Annotations[Exclusive]; len(names) > 0 {
		return Exclusive + " " + strings.Join(names, " ")
	}
	return flag.Name
}
