package solve

import (
	"context"
	"slices"

	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/engine/eval"
	"github.com/savant/savant/internal/lang/prim"
)

// No more equally good solutions than these are listed.
const mostTies = 20

// trial is what was learnt of one case.
type trial struct {
	condition, objective eval.Result
}

// best finds the solutions with the best objective. The objective is worked out
// first, so the condition is skipped wherever an earlier wave has done better.
func (s *search) best(ctx context.Context, answer *Answer) error {
	cases := 1
	for _, axis := range s.axes {
		if cases > s.MaxCases/axis.Len() {
			return s.tooMany()
		}
		cases *= axis.Len()
	}
	skipped := trial{condition: eval.Result{Value: value.Bool(false)}}
	try := func(ctx context.Context, m *eval.Machine) (trial, error) {
		objective, objectiveErr := m.Eval(ctx, 1)
		if objectiveErr == nil && len(answer.Solutions) > 0 && s.isWorse(objective, answer.Solutions[0].Objective) {
			return skipped, nil
		}
		condition, err := m.Eval(ctx, 0)
		if err != nil || condition.Value.IsFalse() { // the objective need not make sense where the condition fails
			return trial{condition: condition}, err
		}
		return trial{condition, objective}, objectiveErr
	}
	return inWaves(ctx, s, 0, cases, try, func(index int, t trial) error {
		list, err := answer.listFor(s.program.Queries[0], t.condition)
		if list == nil {
			return err
		}
		if _, err := prim.Number(s.program.Queries[1].Body, t.objective.Value); err != nil {
			return err
		}
		s.keep(answer, list, Solution{Values: s.valuesAt(nil, index), Objective: t.objective})
		return nil
	})
}

// keep adds a case to one of the answer's lists unless a solution is better, and drops what a new solution beats.
func (s *search) keep(answer *Answer, list *[]Solution, found Solution) {
	if slices.ContainsFunc(answer.Solutions, func(known Solution) bool { return s.isWorse(found.Objective, known.Objective) }) {
		return
	}
	answer.Accuracy = max(answer.Accuracy, found.Objective.Accuracy)
	if list == &answer.Solutions {
		isBeaten := func(known Solution) bool { return s.isWorse(known.Objective, found.Objective) }
		if slices.ContainsFunc(answer.Solutions, isBeaten) {
			answer.More = 0
		}
		answer.Solutions, answer.Undecided = slices.DeleteFunc(answer.Solutions, isBeaten), slices.DeleteFunc(answer.Undecided, isBeaten)
		if len(answer.Solutions) == mostTies {
			answer.More++
			return
		}
	}
	// The best of the undecided cases are kept, as they are the last to be beaten.
	place := slices.IndexFunc(*list, func(known Solution) bool { return s.isWorse(known.Objective, found.Objective) })
	if place < 0 {
		place = len(*list)
	}
	*list = slices.Insert(*list, place, found)
	*list = (*list)[:min(len(*list), mostTies)]
}

// isWorse reports whether objective a is surely worse than b.
func (s *search) isWorse(a, b eval.Result) bool {
	x, isNumber := a.Value.Key().Num()
	y, _ := b.Value.Key().Num()
	if s.Maximize {
		x, y = y, x
	}
	return isNumber && x.Compare(y) == num.Greater
}
