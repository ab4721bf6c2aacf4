package cli

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/savant/savant/internal/base/diag"
	"github.com/savant/savant/internal/query/report"
	"github.com/savant/savant/internal/query/sweep"
	"github.com/savant/savant/internal/table/chart"
)

const asCurves = "curves"

// plotFlags ask for a chart as well as the usual output.
type plotFlags struct {
	app        *app
	path, kind string
}

// register offers the given kinds of chart.
func (f *plotFlags) register(a *app, cmd *cobra.Command, kinds ...string) {
	f.app = a
	cmd.Flags().Var(&parsedFlag{"FILE", "", func(path string) error {
		f.path = path
		if !strings.EqualFold(filepath.Ext(path), ".svg") {
			return errors.New("a file whose name ends in .svg")
		}
		return nil
	}}, "plot", "also draw a chart, as SVG")
	choices := diag.Join(kinds, "or")
	cmd.Flags().Var(&parsedFlag{"KIND", "", func(kind string) error {
		f.kind = kind
		if !slices.Contains(kinds, kind) {
			return errors.New(choices)
		}
		return nil
	}}, "plot-as", "what to draw: "+choices)
	completeFlag(cmd, "plot-as", fixed(kinds...))
}

// wanted reports whether there is a chart to draw.
func (f *plotFlags) wanted(out string) (bool, error) {
	switch {
	case f.path == "" && f.kind != "":
		return false, mistake("--plot-as needs a file to draw in").WithHint("add --plot chart.svg")
	case f.path != "" && filepath.Clean(f.path) == filepath.Clean(out):
		return false, mistake("--plot and --out name the same file")
	}
	return f.path != "", nil
}

// drawAnswers draws the one random answer among them.
func (f *plotFlags) drawAnswers(ctx context.Context, answers []report.Answer, out string) error {
	if wanted, err := f.wanted(out); !wanted {
		return err
	}
	random := slices.DeleteFunc(slices.Clone(answers), func(a report.Answer) bool { return a.Dist == nil })
	switch {
	case len(random) == 0:
		return mistake("nothing here is random, so there is no distribution to draw").
			WithHint("to draw a result along an input, use `savant table --rows INPUT --plot %s`", f.path)
	case len(random) > 1:
		return mistake("a chart shows one distribution, and there are %d", len(random)).WithHint("name the one to draw, such as `%s`", random[0].Expression)
	}
	plot := random[0].Bars()[cmp.Or(report.Cumulation(f.kind), report.Exactly)]
	if plot == nil {
		return mistake("these outcomes have no order, so they cannot be drawn as %s", f.kind).WithHint("leave out --plot-as")
	}
	return f.save(ctx, chart.SVG(plot))
}

// drawTable draws a table whose cells are filled for people.
func (f *plotFlags) drawTable(ctx context.Context, table *sweep.Table) error {
	figures, err := table.Figures()
	if err != nil {
		return err
	}
	drawn, err := figures.Chart()
	if f.kind == asCurves {
		drawn, err = figures.Curves()
	}
	if err != nil {
		return err
	}
	return f.save(ctx, chart.SVG(drawn))
}

// save writes the chart, over nothing but an earlier one.
func (f *plotFlags) save(ctx context.Context, svg []byte) error {
	if err := refuseForeign(f.path, isOwnChart); err != nil {
		return err
	}
	return f.app.replaceOutput(ctx, f.path, writing(svg))
}
