package cli

import (
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/savant/savant/internal/table/read"
)

// registerReading adds the flags that settle what a table's file leaves open.
func registerReading(cmd *cobra.Command, options *read.Options) {
	flags := cmd.Flags()
	flags.StringVar(&options.ReadAs, "read-as", "", "the file's `FORMAT`, if it is not clear: csv, json or page")
	flags.IntVar(&options.Table, "table", 0, "read the `N`th table of the file")
	flags.StringVar(&options.Delimiter, "delimiter", "", "the `CHARACTER` between the file's cells, or tab")
	flags.StringVar(&options.Decimal, "decimal", "", "the file's decimal `MARK`: point or comma")
	flags.StringVar(&options.Encoding, "encoding", "", "the `NAME` of the encoding of files that are not UTF-8, such as windows-1252")
	flags.StringVar(&options.Headers, "headers", "", "the `SIDE` that the file's headers are on: top or left")
	completeFlag(cmd, "read-as", fixed("csv", "json", "page"))
	completeFlag(cmd, "decimal", fixed("point", "comma"))
	completeFlag(cmd, "headers", fixed("top", "left"))
}

// dataReadingFlags settle how a model's data files are read.
var dataReadingFlags = []string{"table", "delimiter", "decimal", "encoding"}

// readingFlags returns the flags of registerReading, on no command.
func readingFlags(options *read.Options) *pflag.FlagSet {
	spare := &cobra.Command{}
	registerReading(spare, options)
	return spare.Flags()
}

// registerDataReading gives those flags to every command that loads a model, and --encoding to
// every command that reads a file. Errors name the others when they are needed, so help leaves them out.
func registerDataReading(root *cobra.Command) {
	offered := readingFlags(new(read.Options))
	for _, cmd := range commandsUnder(root) {
		flags := cmd.Flags()
		for _, name := range dataReadingFlags {
			isUseful := flags.Lookup("model") != nil || name == "encoding" && cmd.Runnable()
			if isUseful && flags.Lookup(name) == nil {
				offered.Lookup(name).Hidden = name != "encoding"
				flags.AddFlag(offered.Lookup(name))
			}
		}
	}
}

// settleDataReading takes their values from the command that runs, which may also use them for a file of its own.
func (a *app) settleDataReading(cmd *cobra.Command) error {
	settled := readingFlags(&a.dataReading)
	for _, name := range dataReadingFlags {
		if given := cmd.Flags().Lookup(name); given != nil && given.Changed {
			_ = settled.Set(name, given.Value.String()) // it has been parsed once already
		}
	}
	_, err := a.dataReading.Validated()
	return err
}
