package main

import (
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

const groupAnnotation = "group"

var groupOrder = []string{"Service", "Select", "Shape", "Scope", "Content", "Files", "Size", "Manners", "Reach", "In and out", "State", "Page", "Identity", "Browser", ""}

// inGroup adds the flags that define makes to the command, under a heading of its help.
func inGroup(command *cobra.Command, heading string, define func(*pflag.FlagSet)) {
	group := pflag.NewFlagSet(heading, pflag.ContinueOnError)
	group.SortFlags, command.Flags().SortFlags = false, false
	define(group)
	group.VisitAll(func(flag *pflag.Flag) {
		_ = group.SetAnnotation(flag.Name, groupAnnotation, []string{heading}) // the flag exists
	})
	command.Flags().AddFlagSet(group)
}

func init() { cobra.AddTemplateFunc("groupedFlags", groupedFlags) }

func groupFlagsInHelp(root *cobra.Command) {
	const plain = "Flags:\n{{.LocalFlags.FlagUsages | trimTrailingWhitespaces}}"
	root.SetUsageTemplate(strings.Replace(root.UsageTemplate(), plain, "{{groupedFlags .Flags .LocalFlags}}", 1))
}

// groupedFlags lists the local flags, in the order in which all has them.
func groupedFlags(all, local *pflag.FlagSet) string {
	var sections []string
	for _, heading := range groupOrder {
		group := pflag.NewFlagSet(heading, pflag.ContinueOnError)
		group.SortFlags = false
		all.VisitAll(func(flag *pflag.Flag) {
			if strings.Join(flag.Annotations[groupAnnotation], "") == heading && local.Lookup(flag.Name) != nil {
				group.AddFlag(flag)
			}
		})
		if heading == "" {
			heading = "Flags"
		}
		if group.HasAvailableFlags() {
			sections = append(sections, heading+":\n"+strings.TrimRight(group.FlagUsagesWrapped(120), "\n"))
		}
	}
	return strings.Join(sections, "\n\n")
}
