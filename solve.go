package savant

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/savant/savant/internal/query/report"
	"github.com/savant/savant/internal/query/solve"
)

// Search asks which inputs meet a condition.
type Search struct {
	Condition string   // it may be "" if there is an objective
	For       []string // the unknowns, each written as an axis of a [Table]; several need an objective
	// Minimize or Maximize is the objective: an expression by which only the best solutions are kept.
	Minimize, Maximize string
	Monotone           bool // promise that the condition changes only once, so that few values are tried
	Set                Set
	Top                int    // if above 0, return so many of the best solutions, and not only the best and its ties
	Frontier           string // a cost, for the best solution at each cost, from cheap to dear
}

// Solution is a stretch of the one unknown or, if the search has an objective, a value for each unknown.
type Solution struct {
	From, To  *Result            // nil with an objective
	Inputs    map[string]*Result // nil without one
	Objective *Result
	Undecided bool    // an inexact value leaves the condition open here
	Cost      *Result // nil but on a frontier
	// Unproved says that the search met a limit, so that this is only the best so far.
	// The objective then cannot pass Bound, which is infinite if nothing is known.
	Unproved bool
	Bound    float64
	// TooClose says that the bounds of some objectives or costs overlap, so that which solutions are best, or their order, is open.
	TooClose bool
}

// Solve returns the solutions, and then the undecided cases. Of equally good solutions it returns the first 20.
// If the time limit or the context ends a search for the best, it returns the best so far as well as the error.
func (m *Model) Solve(ctx context.Context, s Search) ([]Solution, error) {
	r, err := m.request(ctx, s.Set)
	if err != nil {
		return nil, newError(err)
	}
	if s.Minimize != "" && s.Maximize != "" {
		return nil, newError(errors.New("a search has Minimize or Maximize, and not both"))
	}
	if s.Condition != "" {
		r = r.For(s.Condition)
	}
	answer, err := r.Solve(ctx, solve.Request{
		For: s.For, Objective: cmp.Or(s.Minimize, s.Maximize), Maximize: s.Maximize != "", Monotone: s.Monotone,
		Top: s.Top, Frontier: s.Frontier,
	})
	if err != nil {
		return nil, newError(err)
	}
	var solutions []Solution
	for i, found := range slices.Concat(answer.Solutions, answer.Undecided) {
		solution := Solution{From: resultOf(found.From), To: resultOf(found.To)}
		if answer.Objective != nil {
			solution = Solution{Inputs: inputsOf(answer.Unknowns, found.Values), Objective: &Result{answer.ObjectiveOf(found)}}
		}
		if answer.Cost != nil {
			solution.Cost = &Result{answer.CostOf(found)}
		}
		if answer.Unproved != nil {
			solution.Unproved, solution.Bound = true, answer.Unproved.Bound
		}
		solution.Undecided, solution.TooClose = i >= len(answer.Solutions), answer.TooClose
		solutions = append(solutions, solution)
	}
	if err := answer.Abort(); err != nil {
		return solutions, newError(err)
	}
	return solutions, nil
}

// Stretch is neighbouring values of an input, over which an expression stays the same.
type Stretch struct {
	From, To, Result *Result
	TooClose         bool // it may change within the stretch, by less than its bounds can show
}

// Breakpoints cuts an axis, written as in a [Table], wherever an expression changes.
func (m *Model) Breakpoints(ctx context.Context, expression, axis string, set Set) ([]Stretch, error) {
	r, err := m.request(ctx, set, expression)
	if err != nil {
		return nil, newError(err)
	}
	steps, err := r.Breakpoints(ctx, solve.Request{For: []string{axis}})
	if err != nil {
		return nil, newError(err)
	}
	stretches := make([]Stretch, len(steps.Stretches))
	for i, s := range steps.Stretches {
		answer := report.Answer{Question: steps.Questions[0], Result: s.Results[0]}
		stretches[i] = Stretch{resultOf(s.From), resultOf(s.To), &Result{answer}, s.TooClose}
	}
	return stretches, nil
}
