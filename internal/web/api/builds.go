package api

// The best build, its chart against cost, and stat weights.

import (
	"cmp"
	"slices"

	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/query"
	"github.com/savant/savant/internal/query/report"
	"github.com/savant/savant/internal/query/solve"
	"github.com/savant/savant/internal/query/sweep"
	"github.com/savant/savant/internal/table/chart"
	"github.com/savant/savant/internal/table/write"
)

type buildArgs struct {
	Result    string
	Minimize  bool
	For       []string
	Goal      *goal // a limit on another result, which is also the cost on a frontier
	Condition string
}

type buildReply struct {
	Builds []build  `json:"builds"`
	Proved bool     `json:"proved"`
	Notes  []string `json:"notes"`
}

type build struct {
	Inputs    map[string]string `json:"inputs"`
	Result    string            `json:"result"`
	Limited   string            `json:"limited,omitempty"` // the result that the goal is about
	Undecided bool              `json:"undecided,omitempty"`

	rank  int     // its place, which it shares with the builds that tie with it
	spent float64 // the limited result, turned so that less is better
}

// searchBuilds completes a request with the arguments, and returns its answer and the notes on that.
func (a *asker) searchBuilds(args buildArgs, top int, cost string) (*solve.Answer, []string, error) {
	if len(args.For) == 0 {
		return nil, nil, mistake("every input is locked, so there is nothing to choose")
	}
	if args.Goal != nil && args.Goal.Target == "" {
		args.Goal = nil
	}
	condition, _, err := a.conditionOf(solveArgs{Condition: args.Condition, Goal: args.Goal})
	if err != nil {
		return nil, nil, err
	}
	objective, err := a.measureOf(args.Result)
	if err != nil {
		return nil, nil, err
	}
	request, values, err := a.search(args.For, searchArgs{Costly: true})
	if err != nil {
		return nil, nil, err
	}
	request.Objective = objective
	request.Maximize = !args.Minimize
	request.Top = top
	request.Frontier = cost
	request.AllowsIdle = true
	answer, err := a.For(cmp.Or(condition, "true")).Solve(a.ctx, request)
	if err != nil {
		return nil, nil, err
	}
	notes := append([]string{}, wording.Notes(answer.Notes())...)
	if answer.Unproved != nil {
		notes = append(notes, answer.Shortfall().Words(wording))
	}
	for _, name := range args.For {
		if values[name] != "" && query.IsVast(a.Model.Input(name).Domain) {
			notes = append(notes, sweep.Label(a.Model, name)+" was tried only at "+values[name])
		}
	}
	if answer.Accuracy > num.Bounded {
		notes = append(notes, "this rests on figures that are "+report.Caveat(answer.Accuracy))
	}
	return answer, notes, nil
}

// measureOf returns the expression that sums a result up as one number.
func (a *asker) measureOf(result string) (string, error) {
	described, err := query.Subjects(a.Model, result)
	if err != nil {
		return "", err
	}
	return cmp.Or(described[0].Measure, result), nil
}

func (a *asker) build(args struct {
	buildArgs
	Top int
}) (*buildReply, error) {
	const mostListed = 100
	answer, notes, err := a.searchBuilds(args.buildArgs, min(max(args.Top, 1), mostListed), "")
	if err != nil {
		return nil, err
	}
	out := &buildReply{[]build{}, answer.IsProved(), notes}
	for i, s := range slices.Concat(answer.Solutions, answer.Undecided) {
		found := build{Inputs: map[string]string{}, Result: answer.ObjectiveOf(s).Figure(a.Style).Marked(), Undecided: i >= len(answer.Solutions)}
		for j, axis := range answer.Unknowns {
			found.Inputs[axis.Name] = query.InputText(a.Model.Input(axis.Name), s.Values[j])
		}
		found.rank = i
		if i > 0 && !found.Undecided && value.Same(s.Objective.Value, answer.Solutions[i-1].Objective.Value) {
			found.rank = out.Builds[i-1].rank
		}
		if args.Goal != nil && answer.Abort() == nil {
			limited, err := a.figureWith(args.Goal.Result, found.Inputs)
			if err != nil {
				return nil, err
			}
			found.Limited, found.spent = limited.Text, limited.Number
			if args.Goal.Is == "least" {
				found.spent = -found.spent
			}
		}
		out.Builds = append(out.Builds, found)
	}
	slices.SortStableFunc(out.Builds, func(x, y build) int { return cmp.Or(x.rank-y.rank, cmp.Compare(x.spent, y.spent)) })
	return out, nil
}

// figureWith works a result out with some more inputs set.
func (a *asker) figureWith(result string, inputs map[string]string) (chart.Value, error) {
	measure, err := a.measureOf(result)
	if err != nil {
		return chart.Value{}, err
	}
	settings, err := query.PlainSettings(a.Model, inputs)
	if err != nil {
		return chart.Value{}, err
	}
	r := a.For(measure)
	r.Settings = slices.Concat(r.Settings, settings)
	answers, err := r.Eval(a.ctx)
	if err != nil {
		return chart.Value{}, err
	}
	return a.plotted(answers[0]), nil
}

type frontierReply struct {
	Picture *picture `json:"picture,omitempty"` // left out unless there is a trade-off
	Notes   []string `json:"notes"`
}

// frontier charts the best result against the one that the goal is about. Less of that is better, unless the goal is to have at least so much.
func (a *asker) frontier(args struct {
	buildArgs
	Width float64
}) (*frontierReply, error) {
	if args.Goal == nil {
		return nil, mistake("a frontier needs a result to run along")
	}
	subjects, err := query.Subjects(a.Model, args.Result, args.Goal.Result)
	if err != nil {
		return nil, err
	}
	cost, isWanted := cmp.Or(subjects[1].Measure, args.Goal.Result), args.Goal.Is == "least"
	if isWanted {
		cost = "-(" + cost + ")"
	}
	answer, notes, err := a.searchBuilds(args.buildArgs, 0, cost)
	if err != nil || len(answer.Solutions) < 2 {
		return &frontierReply{Notes: notes}, err
	}
	plot := &chart.Plot{
		Title: "The best " + subjects[0].Label + " against " + subjects[1].Label, Axis: subjects[1].Label,
		Series: []chart.Series{{Name: subjects[0].Label}},
	}
	if isWanted {
		slices.Reverse(answer.Solutions)
	}
	for _, s := range answer.Solutions {
		key := answer.CostOf(s)
		key.Format = subjects[1].Format
		if isWanted {
			x, _ := key.Value.Num()
			key.Value = value.Number(x.Neg())
		}
		plot.Keys = append(plot.Keys, a.plotted(key))
		plot.Series[0].Values = append(plot.Series[0].Values, a.plotted(answer.ObjectiveOf(s)))
	}
	return &frontierReply{new(pictureOf(plot, args.Width)), notes}, nil
}

func (a *asker) plotted(answer report.Answer) chart.Value {
	x, _ := answer.Value.Key().Num()
	return chart.Value{Number: x.Float64(), Text: answer.Figure(a.Style).Marked()}
}

func (a *asker) weights(args struct {
	presentation
	Result, Cost string
	Minimize     bool
	For          []string
}) (*tableReply, error) {
	measure, err := a.measureOf(args.Result)
	if err == nil && args.Cost != "" {
		args.Cost, err = a.measureOf(args.Cost)
	}
	if err != nil {
		return nil, err
	}
	weights, err := a.For(measure).Weights(a.ctx, solve.Request{For: args.For, MaxCases: a.limits.Cases}, solve.Ranking{Cost: args.Cost, LowerIsBetter: args.Minimize})
	if err != nil {
		return nil, err
	}
	out, err := args.present(func(audience write.Audience) (*write.Table, error) {
		table := weights.Table(a.Style, audience, true)
		args.markInexact(table.Results[1:2], weights.Accuracy)
		return table, nil
	})
	if err != nil {
		return nil, err
	}
	out.Notes = append(out.Notes, wording.Notes(weights.Notes())...)
	if weights.Accuracy != num.Exact {
		out.Notes = append(out.Notes, "some figures are not exact")
	}
	return out, nil
}
