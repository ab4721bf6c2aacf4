package plan

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/savant/savant/internal/base/budget"
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/engine/process"
	"github.com/savant/savant/internal/lang/ir"
	"github.com/savant/savant/internal/prob/markov"
)

func (c condition) allows(v value.Value) bool {
	if c.isRange {
		return value.Cmp(c.values[0], v) <= 0 && value.Cmp(v, c.values[1]) <= 0
	}
	return len(c.values) == 0 || slices.ContainsFunc(c.values, func(listed value.Value) bool { return value.Same(listed, v) })
}

func anything([]value.Value, value.Value) bool { return true }

// table lists the states of two numbers and a letter that are kept, with the choice in each.
func table(keep func() bool, choice func(x, y, letter int) int) *process.Decision {
	d := &process.Decision{Choose: &ir.Expr{}, Names: []string{"x", "y", "letter"}, Variables: ir.VarSet{{}, {}, {}}}
	for i := range 7 * 6 * 12 {
		if x, y, letter := i%7, i/7%6, i/42; keep() || i == 0 {
			d.Cases = append(d.Cases, process.Case{
				State:    []value.Value{value.Int(int64(x)), value.Int(int64(y)), value.Text(string(rune('a' + letter)))},
				Choice:   value.Int(int64(choice(x, y, letter))),
				RunnerUp: markov.RunnerUp{Option: -1},
			})
		}
	}
	return d
}

func TestTheRulesGiveEveryStateItsChoice(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	for trial := range 100 {
		a, b, c, noise := r.IntN(3), r.IntN(3), r.IntN(2), r.IntN(3)
		d := table(func() bool { return r.IntN(4) <= trial%4 }, func(x, y, letter int) int {
			return (a*x+b*y)/7 + c*(letter%5/4) + r.IntN(100+noise)/100
		})
		condensed, covered := condense(budget.NewMeter(t.Context(), budget.Limits{}, nil), d, anything), 0
		for _, each := range d.Cases {
			fitting := slices.DeleteFunc(slices.Clone(condensed.rules), func(r rule) bool {
				for i, name := range condensed.variables {
					if !r.when[i].allows(each.State[slices.Index(d.Names, name)]) {
						return true
					}
				}
				return false
			})
			if len(fitting) == 0 || !value.Same(fitting[0].mix[0].Option, each.Choice) || len(fitting) > 1 && !fitting[1].otherwise {
				t.Fatalf("trial %d: %v takes %v, but fits %v", trial, each.State, each.Choice, fitting)
			}
		}
		for _, r := range condensed.rules {
			covered += r.states
		}
		if covered != len(d.Cases) {
			t.Fatalf("trial %d: the rules count %d of %d states", trial, covered, len(d.Cases))
		}
	}
}

func TestACornerTakesThreeRulesAndTwoVariables(t *testing.T) {
	d := table(func() bool { return true }, func(x, y, _ int) int { return min(x/4, y/3) })
	condensed := condense(budget.NewMeter(t.Context(), budget.Limits{}, nil), d, anything)
	if len(condensed.rules) != 3 || !slices.Equal(condensed.variables, []string{"x", "y"}) {
		t.Errorf("got %+v", condensed)
	}
}
