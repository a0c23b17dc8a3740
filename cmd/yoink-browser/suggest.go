package main

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/yoink-browser/yoink/internal/app/job"
)

// suggestFlag adds to the error for an unknown flag the commands that have it, or else the nearest flag.
func suggestFlag(command *cobra.Command, err error) error {
	unknown, is := errors.AsType[*pflag.NotExistError](err)
	if !is || unknown.GetSpecifiedShortnames() != "" {
		return err
	}
	written := unknown.GetSpecifiedName()
	var owners, names []string
	for _, other := range command.Root().Commands() {
		if !other.Hidden && other.Flags().Lookup(written) != nil {
			owners = append(owners, other.Name())
		}
	}
	if len(owners) > 0 {
		return fmt.Errorf("%w: it belongs to %s", err, strings.Join(owners, ", "))
	}
	command.Flags().VisitAll(func(flag *pflag.Flag) { names = append(names, flag.Name) })
	if guess := cmp.Or(job.Closest(written, names), sharesAnEnd(written, names)); guess != "" {
		return fmt.Errorf("%w: did you mean --%s?", err, guess)
	}
	return err
}

// sharesAnEnd finds the flag for a name that is cut short or has a word too many, such as --wait or --max-depth.
func sharesAnEnd(written string, names []string) string {
	for _, name := range names {
		if len(written) > 2 && strings.HasPrefix(name, written) || strings.HasSuffix(written, "-"+name) || strings.HasPrefix(written, name+"-") {
			return name
		}
	}
	return ""
}
