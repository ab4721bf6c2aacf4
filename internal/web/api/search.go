package api

import (
	"slices"

	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/query/solve"
	"github.com/savant/savant/internal/table/write"
)

// searchArgs are common to the backward questions.
type searchArgs struct {
	Costly bool // each case takes long, so a vast range is searched only around its present value
}

// search returns a backward question along some axes.
func (a *asker) search(expression string, axes []string, args searchArgs) (solve.Request, map[string]string, error) {
	most := int64(2_000_000)
	if args.Costly || len(axes) > 1 {
		most = mostUsefulSteps
	}
	over, err := a.spreadOver(axes, most)
	return solve.Request{Query: a.query(expression), For: over.axes, MaxCases: a.limits.Cases, Options: a.options}, over.values, err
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
	return a.searchFurther(out, condition, crossing, args), nil
}

func (a *asker) solveAlong(condition string, axes []string, args solveArgs) (*solveReply, error) {
	const mostListed = 200
	request, values, err := a.search(condition, axes, args.searchArgs)
	if err != nil {
		return nil, err
	}
	request.Objective, request.Maximize = args.Objective, args.Maximize
	answer, err := solve.Solve(a.ctx, a.model, request)
	if err != nil {
		return nil, err
	}
	all := slices.Concat(answer.Solutions, answer.Undecided)
	out := &solveReply{[]solution{}, answer.More + max(len(all)-mostListed, 0), answer.Accuracy.String(), values, nil}
	for i, s := range all[:min(len(all), mostListed)] {
		found := solution{Undecided: i >= len(answer.Solutions)}
		for j, axis := range answer.Unknowns {
			text := func(v value.Value) string { return inputText(a.model.Input(axis.Name), v) }
			from, to := text(s.From), text(s.To)
			if answer.Objective != nil {
				from, to = text(s.Values[j]), text(s.Values[j])
				found.Objective = answer.ObjectiveOf(s).Figure(a.style).Marked()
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
	request, values, err := a.search(args.Result, []string{args.Axis}, args.searchArgs)
	if err != nil {
		return nil, err
	}
	steps, err := solve.Breakpoints(a.ctx, a.model, request)
	if err != nil {
		return nil, err
	}
	out, err := args.present(func(audience write.Audience) (*write.Table, error) {
		table := steps.Table(a.style, audience, false)
		a.relabel(table.Results)
		args.markInexact(table.Results[len(table.Results)-1:], steps.Accuracy())
		return table, nil
	})
	if err != nil {
		return nil, err
	}
	if out.Values = values; steps.Accuracy() != num.Exact {
		out.Notes = append(out.Notes, "some figures are not exact")
	}
	return out, nil
}
