package main

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// A choice is a flag that takes one of a few words.
type choice struct {
	value   *string
	choices []string
}

func newChoice(value *string, initial string, choices ...string) *choice {
	*value = initial
	return &choice{value, choices}
}

func (c *choice) String() string { return *c.value }
func (c *choice) Type() string   { return "name" }

func (c *choice) Set(text string) error {
	word := strings.ToLower(strings.TrimSpace(text))
	if !slices.Contains(c.choices, word) {
		return fmt.Errorf("choose one of %s", strings.Join(c.choices, ", "))
	}
	*c.value = word
	return nil
}

func completeChoices(command *cobra.Command) {
	command.LocalFlags().VisitAll(func(flag *pflag.Flag) {
		if c, is := flag.Value.(*choice); is {
			// This fails only for a flag that has a completion already.
			_ = command.RegisterFlagCompletionFunc(flag.Name, cobra.FixedCompletions(c.choices, cobra.ShellCompDirectiveNoFileComp))
		}
	})
}

// A byteSize is a flag such as 64MiB.
type byteSize int64

func (s *byteSize) String() string { return humanize.IBytes(uint64(*s)) }
func (s *byteSize) Type() string   { return "size" }

func (s *byteSize) Set(text string) error {
	bytes, err := humanize.ParseBytes(text)
	if err != nil || bytes == 0 || bytes > math.MaxInt64/2 {
		return errors.New("write a size above zero, such as 500KB or 128MiB")
	}
	*s = byteSize(bytes)
	return nil
}

// A timeSpan is a flag such as 45s.
type timeSpan time.Duration

func (d *timeSpan) String() string { return time.Duration(*d).String() }
func (d *timeSpan) Type() string   { return "duration" }

func (d *timeSpan) Set(text string) error {
	if _, err := strconv.ParseFloat(text, 64); err == nil && text != "0" {
		return fmt.Errorf("it needs a unit: write %[1]ss or %[1]sms", text)
	}
	span, err := time.ParseDuration(text)
	if err != nil || span <= 0 {
		return errors.New("write a time above zero, such as 45s or 2m")
	}
	*d = timeSpan(span)
	return nil
}

// A timeLimit is a timeSpan that may be 0, for none.
type timeLimit time.Duration

func (d *timeLimit) Type() string { return "duration" }

func (d *timeLimit) String() string {
	if *d == 0 {
		return "0"
	}
	return time.Duration(*d).String()
}

func (d *timeLimit) Set(text string) error {
	if span, err := time.ParseDuration(text); err == nil && span == 0 {
		*d = 0
		return nil
	}
	return (*timeSpan)(d).Set(text)
}
