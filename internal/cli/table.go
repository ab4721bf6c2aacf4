package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/savant/savant/internal/engine/eval"
	"github.com/savant/savant/internal/lang/resolve"
	"github.com/savant/savant/internal/query/sweep"
	"github.com/savant/savant/internal/table/read"
	"github.com/savant/savant/internal/table/write"
)

// mostCellsHeld is the default limit on a table that cannot be written as it is worked out.
const mostCellsHeld = 3_000_000

type tableFlags struct {
	questionFlags
	headingFlags
	layout  sweep.Layout
	from    string
	reading read.Options
	plot    plotFlags
}

func (a *app) tableCommand() *cobra.Command {
	var f tableFlags
	cmd := &cobra.Command{
		Use:   "table -m MODEL [EXPR...] [NAME=VALUE...] [--rows AXIS] [--cols AXIS] [--pages AXIS] [--from FILE]",
		Short: "Sweep inputs into a table",
		Long: `Work out the expressions for every combination of the axes, or for each row of a file.
With no expression, give all the results that the model marks with "show". "Label: EXPR" names a column.

An AXIS is an input or any other definition, with its values:
  level=1..9             a range
  level=32..12 step -2   a range with a step
  level=1,5,8..10        a list
  spell=Fire Storm,Shock choices, by name
  level                  all the values that the input can have
Repeat a flag to nest its axes, outermost first.`,
		Example: `  savant table -m cryptids/skilling --rows current_level --cols enhancer_level --pages enhancer_rarity=3,5
  savant table -m crawl/deep-dwarf 'Average: mean(shave)' 'Most: most(shave)' --rows xl --format markdown
  savant table -m crawl/spells-0.16 shown_percent --from characters.csv --out results.csv`,
		RunE: func(cmd *cobra.Command, args []string) error { return a.table(cmd.Context(), &f, args) },
	}
	f.register(cmd)
	f.plot.register(cmd, "heat-map", asCurves)
	return cmd
}

func (f *tableFlags) register(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringArrayVar(&f.layout.Rows, "rows", nil, "an `AXIS` that runs down the table")
	flags.StringArrayVar(&f.layout.Columns, "cols", nil, "an `AXIS` that runs across the table")
	flags.StringArrayVar(&f.layout.Pages, "pages", nil, "an `AXIS` with a table for each value")
	flags.StringVar(&f.from, "from", "", "a `FILE` whose rows set the inputs, or - for standard input")
	f.headingFlags.register(cmd)
	registerLook(cmd, &f.output.look)
	f.questionFlags.register(cmd)
	flags.Var(countFlag(&f.layout.MaxCells, sweep.DefaultMaxCells), "max-cells", "cells of the table")
	registerReading(cmd, &f.reading)
	for _, name := range []string{"rows", "cols", "pages"} {
		completeFlag(cmd, name, completeAxis)
	}
}

func (a *app) table(ctx context.Context, f *tableFlags, args []string) error {
	if f.from == "-" && f.model == "-" {
		return mistake("the model and the rows cannot both come from standard input")
	}
	model, query, err := a.loadQuery(f.model, args)
	if err != nil {
		return err
	}
	if f.from != "" {
		name, data, err := a.readInput(f.from)
		if err != nil {
			return err
		}
		f.reading.Known = func(header string) bool { return sweep.NamesInput(model, header) }
		if f.layout.From, err = read.ReadRecords(name, data, a.limited(f.reading)); err != nil {
			return err
		}
	}
	table, err := f.layOut(ctx, model, query, a.startWork(&f.engine, f.style))
	if err != nil {
		return err
	}
	if err = a.present(ctx, &f.output, append([]string{f.from}, model.Files...), tableView(table)); err != nil {
		return err
	}
	a.noteAll(table.Notes())
	if note := colourNote(f.output.look, f.output.format()); note != "" {
		a.note(note)
	}
	return nil
}

func (f *tableFlags) layOut(ctx context.Context, model *resolve.Model, query sweep.Query, options eval.Options) (*sweep.Table, error) {
	if f.from == "" && len(f.layout.Rows)+len(f.layout.Columns)+len(f.layout.Pages) == 0 {
		return nil, mistake("a table needs something to sweep").WithHint("give an input with --rows, as in `--rows level=1..9`, or a file with --from")
	}
	if look := f.output.look; f.layout.MaxCells == 0 && (look.Transpose && look.Wrap == 0 || look.ColourValues) {
		f.layout.MaxCells = mostCellsHeld
	}
	s, err := sweep.New(ctx, model, query, f.layout, options)
	if err != nil {
		return nil, err
	}
	tableFor := func(audience write.Audience) *sweep.Table {
		table := s.Table(ctx, f.style, audience)
		if table.Caption = f.caption; f.labels {
			table.UseLabels()
		}
		return table
	}
	table := tableFor(f.output.format().Audience)
	if wanted, err := f.plot.wanted(f.output.path); !wanted {
		return table, err
	}
	drawn := table
	if f.output.format().Audience != write.People {
		drawn = tableFor(write.People)
	}
	return table, f.plot.drawTable(ctx, &drawn.Table)
}

func tableView(table *sweep.Table) view {
	return view{table: func(write.Audience) *write.Table { return &table.Table }}
}
