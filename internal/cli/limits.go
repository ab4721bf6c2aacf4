package cli

import (
	"github.com/spf13/cobra"

	"github.com/savant/savant/internal/base/budget"
	"github.com/savant/savant/internal/table/read"
)

// registerHiddenLimits gives every command the flags that raise the limits on what it
// reads and holds. Errors name these flags when they are needed, so help leaves them out.
func (a *app) registerHiddenLimits(parent *cobra.Command) {
	limits, standard := &a.readingLimits, budget.DefaultReading
	for _, cmd := range parent.Commands() {
		a.registerHiddenLimits(cmd)
		for name, flag := range map[string]*parsedFlag{
			"max-source":   sizeFlag(&limits.Source, standard.Source),
			"max-nesting":  countFlag(&limits.Nesting, standard.Nesting),
			"max-file":     sizeFlag(&limits.File, standard.File),
			"max-unpacked": sizeFlag(&limits.Unpacked, standard.Unpacked),
			"max-memory":   sizeFlag(new(int64), budget.Default.Memory),
		} {
			if cmd.Flags().Lookup(name) == nil {
				cmd.Flags().VarPF(flag, name, "", "").Hidden = true
			}
		}
	}
}

// startMemoryGuard lets the whole command hold twice what one distribution may, and no less than it needs to run at all.
func (a *app) startMemoryGuard(cmd *cobra.Command) {
	given := cmd.Flags().Lookup("max-memory")
	if a.guardMemory == nil || given == nil || cmd.Name() == workerName { // a worker has its server's limits
		return
	}
	const least = 256 << 20
	var memory int64
	_ = sizeFlag(&memory, 0).Set(given.Value.String()) // it has been parsed once already
	if cmd.Name() == "serve" {                         // whose limit is on its workers' answers
		memory = max(memory, budget.Default.Memory)
	}
	a.guardMemory(max(2*memory, least))
}

// limited returns options for reading a table, with the user's limits.
func (a *app) limited(options read.Options) read.Options {
	options.Limits = a.readingLimits
	return options
}
