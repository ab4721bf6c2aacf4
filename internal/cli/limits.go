package cli

import (
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/savant/savant/internal/base/budget"
	"github.com/savant/savant/internal/table/read"
)

// registerHiddenLimits gives every command the flags that raise the limits on what it
// reads and holds, and on its time. Errors name these flags when they are needed, so help leaves them out.
func (a *app) registerHiddenLimits(root *cobra.Command) {
	limits, standard := &a.readingLimits, budget.DefaultFileLimits
	var hidden pflag.FlagSet
	for name, flag := range map[string]*parsedFlag{
		"max-source":   sizeFlag(&limits.Source, standard.Source),
		"max-nesting":  countFlag(&limits.Nesting, standard.Nesting),
		"max-file":     sizeFlag(&limits.File, standard.File),
		"max-unpacked": sizeFlag(&limits.Unpacked, standard.Unpacked),
		"max-memory":   sizeFlag(new(int64), budget.Default.Memory),
		"max-time":     durationFlag(new(time.Duration), budget.Default.Time),
	} {
		hidden.VarPF(flag, name, "", "").Hidden = true
	}
	for _, cmd := range commandsUnder(root) {
		cmd.Flags().AddFlagSet(&hidden) // which leaves the command's own
	}
}

func commandsUnder(parent *cobra.Command) (all []*cobra.Command) {
	for _, cmd := range parent.Commands() {
		all = append(append(all, cmd), commandsUnder(cmd)...)
	}
	return all
}

// limitsOf reads the two limits that every command has, wherever its own flags keep them.
func limitsOf(cmd *cobra.Command) (limits budget.Limits) {
	for name, flag := range map[string]*parsedFlag{"max-memory": sizeFlag(&limits.Memory, 0), "max-time": durationFlag(&limits.Time, 0)} {
		if given := cmd.Flags().Lookup(name); given != nil {
			_ = flag.Set(given.Value.String()) // it has been parsed once already
		}
	}
	return limits.OrDefault()
}

// begin readies the app for a command, and holds the whole process to some limits.
// It may hold twice what one distribution may, and no less than it needs to run at all.
func (a *app) begin(cmd *cobra.Command, limits budget.Limits) error {
	const leastMemory = 256 << 20
	a.command, a.limits = cmd, limits
	if a.watch != nil {
		go a.watch(max(2*limits.Memory, leastMemory), limits.StageTime())
	}
	return a.settleDataReading(cmd)
}

// limited returns options for reading a table, with the user's limits.
func (a *app) limited(options read.Options) read.Options {
	options.Limits = a.readingLimits
	return options
}
