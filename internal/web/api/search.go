package api

import (
	"slices"

	"github.com/savant/savant/internal/base/budget"
	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/query"
	"github.com/savant/savant/internal/query/solve"
	"github.com/savant/savant/internal/table/write"
)

// searchArgs are common to the backward questions.
type searchArgs struct {
	Costly bool // each case takes long, so a vast range is searched only around its present value
}

// search returns a backward question along some axes.
func (a *asker) search(axes []string, args searchArgs) (solve.Request, map[string]string, error) {
	most := int64(2_000_000)
	if args.Costly || len(axes) > 1 {
		most = query.MostUsefulSteps
	}
	over, err := a.SpreadOver(a.ctx, axes, most)
	return solve.Request{For: over.Axes, MaxCases: a.limits.Cases}, over.Values, err
}

type solveArgs struct {
	searchArgs
	Condition string
	Goal      *goal // a further condition, as a reader states it
	For       []string
	Objective string
	Maximize  bool
}

type solveReply struct {
	Solutions []solution        `json:"solutions"`
	More      int               `json:"more"`
	Accuracy  string            `json:"accuracy"`
	Values    map[string]string `json:"values"`
	// Reached has, for each input whose values were not enough, the furthest round value that was tried beyond them.
	Reached map[string]string `json:"reached,omitempty"`
	Notes   []string          `json:"notes,omitempty"`
}

type solution struct {
	Inputs    []stretch `json:"inputs"`
	Objective string    `json:"objective,omitempty"`
	Undecided bool      `json:"undecided,omitempty"`
}

// stretch is neighbouring values of an input.
type stretch struct {
	Name string `json:"name"`
	From string `json:"from"`
	To   string `json:"to"`
	// Whether it reaches an end of the values that were tried.
	AtStart bool `json:"at_start"`
	AtEnd   bool `json:"at_end"`
}

func (a *asker) solve(args solveArgs) (*solveReply, error) {
	condition, crossing, err := a.conditionOf(args)
	if err != nil {
		return nil, err
	}
	out, err := a.solveAlong(condition, args.For, args)
	if err != nil || len(out.Solutions) > 0 {
		return out, err
	}
	wider, err := a.Further(a.ctx, args.For, crossing)
	out.Reached = wider.Values
	if err != nil || slices.Equal(wider.Axes, args.For) {
		return out, err
	}
	far, err := a.solveAlong(condition, wider.Axes, args)
	switch {
	case err == nil:
		far.Values, far.Reached = out.Values, out.Reached
		return far, nil
	case budget.IsAbort(err):
		return nil, err
	}
	out.Reached = nil
	return out, nil
}

func (a *asker) solveAlong(condition string, axes []string, args solveArgs) (*solveReply, error) {
	const mostListed = 200
	request, values, err := a.search(axes, args.searchArgs)
	if err != nil {
		return nil, err
	}
	request.Objective, request.Maximize = args.Objective, args.Maximize
	answer, err := a.For(condition).Solve(a.ctx, request)
	if err != nil {
		return nil, err
	}
	if answer.Unproved != nil {
		return nil, answer.Unproved.Cause
	}
	all := slices.Concat(answer.Solutions, answer.Undecided)
	out := &solveReply{[]solution{}, answer.More + max(len(all)-mostListed, 0), answer.Accuracy.String(), values, nil, wording.Notes(answer.Notes())}
	for i, s := range all[:min(len(all), mostListed)] {
		found := solution{Undecided: i >= len(answer.Solutions)}
		for j, axis := range answer.Unknowns {
			text := func(v value.Value) string { return query.InputText(a.Model.Input(axis.Name), v) }
			from, to := text(s.From), text(s.To)
			if answer.Objective != nil {
				from, to = text(s.Values[j]), text(s.Values[j])
				found.Objective = answer.ObjectiveOf(s).Figure(a.Style).Marked()
			}
			first, last := text(axis.At(0)), text(axis.At(axis.Len()-1))
			found.Inputs = append(found.Inputs, stretch{axis.Name, from, to, from == first, to == last})
		}
		out.Solutions = append(out.Solutions, found)
	}
	return out, nil
}

func (a *asker) breakpoints(args struct {
	presentation
	searchArgs
	Result, Axis string
}) (*tableReply, error) {
	request, values, err := a.search([]string{args.Axis}, args.searchArgs)
	if err != nil {
		return nil, err
	}
	steps, err := a.For(args.Result).Breakpoints(a.ctx, request)
	if err != nil {
		return nil, err
	}
	out, err := args.present(func(audience write.Audience) (*write.Table, error) {
		table := steps.Table(a.Style, audience, true)
		args.markInexact(table.Results[len(table.Results)-1:], steps.Accuracy())
		return table, nil
	})
	if err != nil {
		return nil, err
	}
	out.Values = values
	out.Notes = append(out.Notes, wording.Notes(steps.Notes())...)
	if steps.Accuracy() != num.Exact {
		out.Notes = append(out.Notes, "some figures are not exact")
	}
	return out, nil
}
