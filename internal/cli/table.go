package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/savant/savant/internal/query"
	"github.com/savant/savant/internal/query/sweep"
	"github.com/savant/savant/internal/table/read"
	"github.com/savant/savant/internal/table/write"
)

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
  savant table -m crawl/spells-0.34 shown_percent --rows spell --where 'spell.level >= 7' --sort -shown_percent --top 10
  savant table -m crawl/spells-0.16 shown_percent --from characters.csv --out results.csv`,
		RunE: runWith(a.table, &f),
	}
	f.register(cmd)
	f.plot.register(a, cmd, "heat-map", asCurves)
	return cmd
}

func (f *tableFlags) register(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringArrayVar(&f.layout.Rows, "rows", nil, "an `AXIS` that runs down the table")
	flags.StringArrayVar(&f.layout.Columns, "cols", nil, "an `AXIS` that runs across the table")
	flags.StringArrayVar(&f.layout.Pages, "pages", nil, "an `AXIS` with a table for each value")
	flags.StringVar(&f.from, "from", "", "a `FILE` whose rows set the inputs, or - for standard input")
	flags.StringArrayVar(&f.layout.Where, "where", nil, "keep only the rows that meet a `CONDITION`")
	flags.StringArrayVar(&f.layout.Sort, "sort", nil, "sort the rows by an `EXPR`, or by -EXPR for the highest first")
	flags.Var(countFlag(&f.layout.Top, 0), "top", "keep only this many rows of each table")
	flags.BoolVar(&f.layout.KeepGoing, "keep-going", false, "mark a cell that fails and go on, with status 1")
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
	r, err := a.ask(&f.questionFlags, args)
	if err != nil {
		return err
	}
	if f.from != "" {
		f.reading.Known = func(header string) bool { return sweep.NamesInput(r.Model, header) }
		if f.layout.From, err = a.readRecords(f.from, f.reading); err != nil {
			return err
		}
	}
	table, err := r.Table(ctx, f.table())
	if err == nil {
		err = f.draw(ctx, r, table)
	}
	if err != nil {
		return err
	}
	if err = a.present(ctx, &f.output, tableView(table)); err != nil {
		return err
	}
	a.noteAll(table.Notes())
	if note := colourNote(f.output.look, f.output.format()); note != "" {
		a.note(note)
	}
	if table.Failure() != nil {
		return errNegative
	}
	return nil
}

func (f *tableFlags) table() query.Table {
	return query.Table{Layout: f.layout, Caption: f.caption, Labels: f.labels, Look: f.output.look}
}

// draw saves the table's chart, if one is wanted.
func (f *tableFlags) draw(ctx context.Context, r query.Request, table *sweep.Table) error {
	wanted, err := f.plot.wanted(f.output.path)
	if wanted && r.Audience != write.People {
		table, err = r.Shown(f.style, write.People).Table(ctx, f.table())
	}
	if !wanted || err != nil {
		return err
	}
	return f.plot.drawTable(ctx, table)
}

func tableView(table *sweep.Table) view {
	return view{table: func(write.Audience) *write.Table { return &table.Table }}
}
