package cli

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/savant/savant/internal/publish/lua"
	"github.com/savant/savant/internal/table/write"
)

// moduleFlags say which model becomes a module, and how.
type moduleFlags struct {
	model   string
	request lua.Request
}

func (f *moduleFlags) register(cmd *cobra.Command) {
	takeOperands(cmd)
	registerModel(cmd, &f.model)
	flags := cmd.Flags()
	flags.StringArrayVar(&f.request.Over, "over", nil, "an `AXIS` with the values of an input that look-up tables are to cover")
	flags.Var(countFlag(&f.request.MaxEntries, lua.DefaultMaxEntries), "max-entries", "entries of one look-up table")
	f.request.Limits.Time = lua.DefaultTime
	registerLimits(cmd, &f.request.Limits, "time for the whole module; 0 for no limit")
	completeFlag(cmd, "over", completeAxis)
}

func (a *app) luaCommand() *cobra.Command {
	var f moduleFlags
	var output outputFlags
	cmd := &cobra.Command{
		Use:   "lua -m MODEL [RESULT...] [NAME=VALUE...]",
		Short: "Write a model as a wiki's Lua module",
		Long: `Write a Scribunto module with the model's names, comments and formulas, in exact arithmetic.
{{#invoke:Name|RESULT|input=value}} then gives a result, written as "show" says.

With no RESULT, export all that the model shows. NAME=VALUE fixes an input, or replaces a definition.
What involves chance becomes a look-up table. Where that would be too large, the module works out a few
dice itself. Any other result is left out, with the reason; fix some inputs, or give them
fewer values with --over.

The exit status is 1 if a RESULT that was named, or every result, is left out.`,
		Example: `  savant lua -m crawl/spells-0.16 --out Spells.lua
  savant lua -m crawl/deep-dwarf shave damage_taken --over damage=0..50`,
		RunE: func(cmd *cobra.Command, args []string) error {
			if output.path != "" && output.path != "-" {
				f.request.Title = strings.TrimSuffix(filepath.Base(output.path), filepath.Ext(output.path))
			}
			module, err := a.export(cmd.Context(), &f, args)
			if err != nil {
				return err
			}
			return a.present(cmd.Context(), &output, view{code: luaModule, text: func(p *printer) { p.WriteString(module.Text) }})
		},
	}
	f.register(cmd)
	output.formats = write.Formats()[:1] // text
	cmd.Flags().StringVar(&output.path, "out", "", "write to a `FILE`")
	return cmd
}

// export names what is left out, and fails if that is something the user cannot do without.
func (a *app) export(ctx context.Context, f *moduleFlags, operands []string) (*lua.Module, error) {
	model, query, err := a.loadQuery(f.model, operands)
	if err != nil {
		return nil, err
	}
	request := f.request
	request.Model, request.Query, request.Progress = model, query, a.progress.start()
	module, err := lua.Export(ctx, request)
	if err != nil {
		return nil, err
	}
	for _, omission := range module.LeftOut {
		a.note(fmt.Sprintf("%s is left out: %s", omission.Name, omission.Reason))
	}
	if len(module.LeftOut) > 0 {
		a.note("to make a table smaller, fix an input with NAME=VALUE, or list the values of an input or a step with --over NAME=1..9")
		if module.IsEmpty || len(query.Expressions) > 0 {
			return nil, errNegative
		}
	}
	if len(module.Text) > lua.LargestPage {
		a.note(fmt.Sprintf("the module is %d kB, and most wikis save at most %d; export fewer results, or lower --max-entries", len(module.Text)>>10, lua.LargestPage>>10))
	}
	return module, nil
}
