package api

import (
	"cmp"
	"context"
	"math"
	"time"

	"github.com/savant/savant/internal/base/budget"
	"github.com/savant/savant/internal/query"
	"github.com/savant/savant/internal/query/report"
	"github.com/savant/savant/internal/query/sweep"
	"github.com/savant/savant/internal/table/chart"
	"github.com/savant/savant/internal/table/write"
)

// picture is a chart for the page, and the same as a file.
type picture struct {
	*chart.Drawing
	SVG string `json:"svg"`
}

func pictureOf(c chart.Chart, width float64) picture {
	const narrowest, usual, widest = 240, 760, 1600
	return picture{c.Draw(min(max(cmp.Or(width, usual), narrowest), widest)), string(chart.SVG(c))}
}

type distributionReply struct {
	Pictures   map[report.Cumulation]picture `json:"pictures"`
	Statistics []statistic                   `json:"statistics"`
	Other      []statistic                   `json:"other,omitempty"` // those of the second set-up
	Accuracy   string                        `json:"accuracy"`
}

type statistic struct {
	Name string `json:"name"` // "mean", "standard deviation", or a quantile such as "25%"
	Text string `json:"text"`
}

// setUps names the two series of a comparison.
var setUps = [2]string{"Set-up A", "Set-up B"}

type distributionArgs struct {
	Result string
	Width  float64
	Other  map[string]string // the inputs of a second set-up, whose bars are drawn beside the first's
}

func (a *asker) distribution(args distributionArgs) (*distributionReply, error) {
	answer, err := a.randomAnswer(args.Result)
	if err != nil {
		return nil, err
	}
	out := &distributionReply{Pictures: map[report.Cumulation]picture{}, Statistics: a.statistics(answer), Accuracy: answer.Accuracy.String()}
	plots := answer.Bars()
	if args.Other != nil {
		if a.Settings, err = query.PlainSettings(a.Model, args.Other); err != nil {
			return nil, err
		}
		other, err := a.randomAnswer(args.Result)
		if err != nil {
			return nil, err
		}
		out.Other, out.Accuracy = a.statistics(other), max(answer.Accuracy, other.Accuracy).String()
		// Both distributions are in hand, so what is left to do is brief and is not stopped.
		meter := budget.NewMeter(context.WithoutCancel(a.ctx), budget.Limits{Time: -1}, nil)
		plots = report.BarsBeside(meter, [2]report.Answer{answer, other}, setUps)
	}
	for reading, plot := range plots {
		out.Pictures[reading] = pictureOf(plot, args.Width)
	}
	return out, nil
}

func (a *asker) randomAnswer(result string) (report.Answer, error) {
	answers, err := a.For(result).Eval(a.ctx)
	if err != nil {
		return report.Answer{}, err
	}
	if answers[0].Dist == nil {
		return report.Answer{}, mistake("`%s` is not random, so it has no distribution", answers[0].Expression)
	}
	return answers[0], nil
}

func (a *asker) statistics(answer report.Answer) []statistic {
	const anyRows = 10
	all := []statistic{}
	summary := answer.Distribution(a.Style, anyRows)
	for _, s := range append(summary.Statistics, summary.Quantiles...) {
		all = append(all, statistic{s.Name, s.Marked()})
	}
	return all
}

type curveArgs struct {
	Result string
	Axes   []string // one for a curve, two for a heat map
	Points int64    // about how many values a bare axis gets
	Refine int64    // and how many it may get instead, if those take little work
	Width  float64
	// Other holds the inputs of a second set-up, whose curve is drawn beside the first.
	Other map[string]string
}

type curveReply struct {
	Picture picture           `json:"picture"`
	Values  map[string]string `json:"values"`
	Notes   []string          `json:"notes"`
}

func (a *asker) curve(args curveArgs) (*curveReply, error) {
	const usualPoints = 30
	if len(args.Axes) == 0 {
		return nil, mistake("a chart needs an input to run along")
	}
	args.Points = max(cmp.Or(args.Points, usualPoints), 2)
	fine := args
	if args.Refine >= 2*args.Points {
		fine.Points = a.affordablePoints(args)
	}
	if fine.Points >= 2*args.Points {
		out, err := a.curveOnce(fine)
		if err == nil || budget.IsAbort(err) { // any other failure may lie between the coarser points
			return out, err
		}
	}
	return a.curveOnce(args)
}

// affordablePoints returns how many points each axis can have for the work that a reader will wait for, or 0 if it cannot tell.
func (a *asker) affordablePoints(args curveArgs) int64 {
	table, _, err := a.tableAlong(args)
	if err != nil {
		return 0
	}
	growth := math.Pow(table.Affordable(a.ctx, budget.StepsIn(400*time.Millisecond)), 1/float64(len(args.Axes)))
	return int64(min(growth*float64(args.Points), float64(args.Refine)))
}

func (a *asker) curveOnce(args curveArgs) (*curveReply, error) {
	here, err := a.Current(a.ctx, sweep.AxisName(args.Axes[0]))
	if err != nil {
		return nil, err
	}
	table, over, err := a.tableAlong(args)
	if err != nil {
		return nil, err
	}
	figures, err := table.Figures()
	if err != nil {
		return nil, err
	}
	drawn, err := figures.Chart()
	if err != nil {
		return nil, err
	}
	if plot, isCurve := drawn.(*chart.Plot); isCurve && args.Other != nil {
		err = a.addOtherCurve(plot, args, over)
	} else if isCurve {
		plot.Here = new(here.Float64())
	}
	return &curveReply{pictureOf(drawn, args.Width), over.Values, wording.Notes(table.Notes())}, err
}

// tableAlong puts the first of two axes across, as it is on a curve. The request keeps its settings.
func (a asker) tableAlong(args curveArgs) (*sweep.Table, query.Spread, error) {
	over, err := a.SpreadOver(a.ctx, args.Axes, args.Points)
	if err != nil {
		return nil, over, err
	}
	last := len(over.Axes) - 1
	table, err := a.sweep([]string{args.Result}, sweep.Layout{Rows: over.Axes[last:], Columns: over.Axes[:last]}, write.People, true)
	return table, over, err
}

func (a asker) addOtherCurve(plot *chart.Plot, args curveArgs, over query.Spread) (err error) {
	if a.Settings, err = query.PlainSettings(a.Model, args.Other); err != nil {
		return err
	}
	args.Axes = over.Axes
	table, _, err := a.tableAlong(args)
	if err != nil {
		return err
	}
	figures, err := table.Figures()
	if err != nil {
		return err
	}
	other, err := figures.Curves()
	if err != nil {
		return err
	}
	if len(other.Keys) != len(plot.Keys) {
		return mistake("the two set-ups give this chart different values to run along")
	}
	plot.Series = append(plot.Series, other.Series[0])
	plot.Series[0].Name, plot.Series[1].Name = setUps[0], setUps[1]
	plot.Series[1].Mark = chart.Dashes
	return nil
}
