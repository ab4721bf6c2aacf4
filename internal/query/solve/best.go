package solve

// The best solutions are found by the structure of the model (package optimum), or by trying every combination.
// The second is the plain twin of the first, and takes over where there are few combinations or no structure.

import (
	"context"
	"errors"
	"math"

	"github.com/savant/savant/internal/base/budget"
	"github.com/savant/savant/internal/base/diag"
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/engine/eval"
	"github.com/savant/savant/internal/lang/prim"
	"github.com/savant/savant/internal/query/optimum"
)

// method lets a test say how the best solutions are to be found.
type method int

const (
	eitherMethod method = iota
	everyCase
	byStructure
)

// best finds the solutions with the best objective.
func (s *search) best(ctx context.Context, answer *Answer) error {
	const fewCases, mostValues = 256, 1 << 19
	cases, values := 1.0, 0
	for _, axis := range s.axes {
		cases, values = cases*float64(axis.Len()), values+min(axis.Len(), mostValues+1)
	}
	canTryAll := cases <= float64(s.MaxCases)
	// An estimate from a sample may lie outside any true bound.
	hasStructure := len(s.axes) > 1 && values <= mostValues && s.Options.Samples == 0
	switch {
	case s.method == byStructure:
		return s.bestByStructure(ctx, answer, 0)
	case !hasStructure && !canTryAll:
		return s.tooMany()
	case !canTryAll:
		return s.bestByStructure(ctx, answer, 0)
	case hasStructure && cases > fewCases && !s.Options.Float && s.method != everyCase:
		err := s.bestByStructure(ctx, answer, int(cases))
		if !errors.Is(err, errTryAll) {
			return err
		}
	}
	return s.bestOfAll(ctx, answer, int(cases))
}

var errTryAll = errors.New("trying every case will do better")

// bestByStructure gives way to trying all the cases, if it is told how few they are, rather than take longer or lose count of ties.
func (s *search) bestByStructure(ctx context.Context, answer *Answer, fewCases int) error {
	const leastWork, tiesCounted, tiesHeld = 5_000_000, 1000, 50_000
	problem := optimum.Problem{
		Program: s.program, Maximize: s.Maximize, Top: max(s.Top, 1), Options: s.Options, IsRacing: fewCases > 0,
		MostTies: tiesCounted,
		Limits:   budget.Limits{Time: s.Options.Limits.Time, Work: max(int64(min(s.MaxCases, math.MaxInt/optimum.StepsPerCase))*optimum.StepsPerCase, leastWork)},
	}
	problem.Options.Printed = 0 // it drops what it takes for a tie
	if fewCases > 0 {
		problem.MostTies, problem.Limits = tiesHeld, budget.Limits{Time: -1, Work: int64(fewCases) * optimum.StepsPerCase / 2}
	}
	if s.method == byStructure {
		problem.MostTies = tiesHeld
	}
	for _, axis := range s.axes {
		values := make([]value.Value, axis.Len())
		for i := range values {
			values[i] = axis.At(i)
		}
		problem.Unknowns = append(problem.Unknowns, values)
	}
	outcome, err := optimum.Search(ctx, problem)
	switch {
	case err != nil && fewCases > 0 && !budget.IsAbort(err):
		return errTryAll
	case err != nil:
		return err
	case outcome.Failed != nil:
		return s.locateAt(outcome.Failed.Err, valuesOf(problem, outcome.Failed))
	case fewCases > 0 && outcome.Stopped == nil && outcome.HasMoreTies:
		return errTryAll
	case fewCases > 0 && outcome.Stopped != nil && outcome.Stopped.Limit == budget.Work:
		return errTryAll
	}
	for _, build := range outcome.Builds {
		values := valuesOf(problem, build)
		if err := s.offer(ctx, answer, trial{build.Condition, build.Objective, build.Cost}, values); err != nil {
			return s.locateAt(err, values)
		}
	}
	answer.MoreIsLeast = outcome.HasMoreTies && answer.More > 0
	if outcome.Stopped != nil {
		return answer.leaveUnproved(s.stopped(outcome.Stopped), outcome.Bound)
	}
	return nil
}

func valuesOf(problem optimum.Problem, build *optimum.Build) []value.Value {
	values := make([]value.Value, len(build.Choices))
	for unknown, choice := range build.Choices {
		values[unknown] = problem.Unknowns[unknown][choice]
	}
	return values
}

// stopped words the limit that has ended a search.
func (s *search) stopped(stop *budget.Stop) error {
	switch {
	case stop.Cause != nil:
		return stop.Cause
	case stop.Limit == budget.Work:
		return mistake("the search took the work of %d cases, and has neither found a solution nor proved that there is none", s.MaxCases).
			WithHint("vary fewer inputs").WithRemedy(diag.Raise(budget.Cases))
	}
	err := &diag.Error{Message: stop.Message, Cause: stop}
	return err.WithHint("vary fewer inputs").WithRemedy(diag.Raise(stop.Limit))
}

// trial is what was learnt of one case.
type trial struct {
	condition, objective, cost eval.Result
}

// bestOfAll works the objective out first, so that the condition is skipped wherever an earlier wave has done better.
func (s *search) bestOfAll(ctx context.Context, answer *Answer, cases int) error {
	skipped := trial{condition: eval.Result{Value: value.Bool(false)}}
	rival := max(s.Top, 1) - 1
	proved := s.provedConditions(ctx)
	try := func(ctx context.Context, m *eval.Machine, index int) (trial, error) {
		condition, isProved := proved(index)
		if isProved && condition.Value.IsFalse() {
			return skipped, nil
		}
		objective, objectiveErr := m.Eval(ctx, 1)
		if objectiveErr == nil && s.Frontier == "" && len(answer.Solutions) > rival && s.isWorse(objective, answer.Solutions[rival].Objective) {
			return skipped, nil
		}
		var err error
		if !isProved {
			condition, err = m.Eval(ctx, 0)
		}
		if err != nil || condition.Value.IsFalse() { // the objective need not make sense where the condition fails
			return trial{condition: condition}, err
		}
		if objectiveErr != nil || s.Frontier == "" {
			return trial{condition: condition, objective: objective}, objectiveErr
		}
		cost, err := m.Eval(ctx, 2)
		return trial{condition, objective, cost}, err
	}
	err := inWaves(ctx, s, 0, cases, try, func(index int, t trial) error {
		if t.condition.Value.IsFalse() {
			answer.Accuracy = max(answer.Accuracy, t.condition.Accuracy)
			return nil
		}
		return s.offer(ctx, answer, t, s.valuesAt(nil, index))
	})
	if budget.IsAbort(err) {
		return answer.leaveUnproved(err, math.Inf(1))
	}
	return err
}

// offer adds a case to the answer, if it belongs there.
func (s *search) offer(ctx context.Context, answer *Answer, t trial, values []value.Value) error {
	list, err := answer.listFor(s.program.Queries[0], t.condition)
	if list == nil {
		return err
	}
	for i, query := range s.program.Queries[1:] {
		if _, err := prim.Number(query.Body, []eval.Result{t.objective, t.cost}[i].Value); err != nil {
			return err
		}
	}
	found := Solution{Values: values, Objective: t.objective, Cost: t.cost}
	if err := s.tellFromKept(ctx, answer, &found); err != nil {
		return err
	}
	s.keep(answer, list, found)
	return nil
}
