package savant

import (
	"context"

	"github.com/savant/savant/internal/query/report"
	"github.com/savant/savant/internal/query/solve"
)

// Weighing asks what more of each input is worth.
type Weighing struct {
	Expression string
	For        []string // inputs or definitions, or axes as in a [Table]; by default every input that is a number
	Cost       string   // if it is not "", the inputs are ranked by the gain for each unit of this, and not for each point
	Set        Set

	LowerIsBetter bool // put first the input that lowers the expression most
}

// Weight is what the next breakpoint of an input brings.
type Weight struct {
	Input string
	Step  *Result // the least rise that changes the expression; nil if none does
	Gain  *Result // that change
	Cost  *Result // what that rise costs; nil without a cost
	// TooClose says that bounds leave it open whether a smaller rise changes the expression, or where the input ranks.
	TooClose bool
}

// Weights raises each input in turn until the expression changes. The one that gains most comes first.
func (m *Model) Weights(ctx context.Context, w Weighing) ([]Weight, error) {
	r, err := m.request(ctx, w.Set, w.Expression)
	if err != nil {
		return nil, newError(err)
	}
	all, err := r.Weights(ctx, solve.Request{For: w.For}, solve.Ranking{Cost: w.Cost, LowerIsBetter: w.LowerIsBetter})
	if err != nil {
		return nil, newError(err)
	}
	weights := make([]Weight, len(all.Weights))
	for i, found := range all.Weights {
		weights[i] = Weight{Input: found.Axis.Name, Gain: &Result{all.Gain(found.Gain)}, TooClose: found.TooClose}
		if found.Changes {
			weights[i].Step = &Result{all.Amount(report.Question{}, found.Step)}
		}
		if all.Cost != nil {
			weights[i].Cost = &Result{all.Amount(*all.Cost, found.Cost)}
		}
	}
	return weights, nil
}
