package eval_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/savant/savant/internal/base/budget"
	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/engine/eval"
	"github.com/savant/savant/internal/engine/process"
	"github.com/savant/savant/internal/prob/markov"
)

// casesOf lists the cases of a plan by their `choose` and their state.
func casesOf(plan *eval.Plan) map[string][]process.Option {
	cases := map[string][]process.Option{}
	for _, d := range plan.Decisions {
		for _, c := range d.Cases {
			cases[fmt.Sprint(d.Choose.Span.Start, d.Names, c.State)] = d.Options(c)
		}
	}
	return cases
}

// firstLoss returns what an option loses on the first objective.
func firstLoss(o process.Option) num.Num {
	if o.ShortOn == 0 || o.ShortOn == markov.TooClose {
		return o.Loss
	}
	return num.Int(0)
}

// expectLosses holds the options of a bounded case to those of the exact one.
func expectLosses(t *testing.T, where string, got, want []process.Option) {
	t.Helper()
	pick := slices.IndexFunc(got, func(o process.Option) bool { return o.ShortOn == markov.Tied })
	if len(got) != len(want) || pick < 0 {
		t.Fatalf("got the options %v, want %v, at %s", got, want, where)
	}
	for i, option := range got {
		loss := firstLoss(want[i]).Sub(firstLoss(want[pick]))
		if !value.Same(option.Value, want[i].Value) || firstLoss(option).Compare(loss)&num.Equal == 0 {
			t.Fatalf("%v loses %v, but %v truly loses %v, at %s", option.Value, option.Loss, want[i].Value, loss, where)
		}
	}
}

func TestBoundedPlansHoldTheExactOnes(t *testing.T) {
	planned, compared := 0, 0
	for seed := range uint64(*boundedModels) {
		text := gameWriter{rand.New(rand.NewPCG(seed, 17)), true, seed%3 == 0}.process()
		exact, _ := machineFor(t, text, eval.Options{Limits: budget.Limits{Work: 2e6}}, "p").PlanBy(t.Context(), false)
		if exact == nil {
			continue
		}
		exact.Meter.Work = 0
		bounded, err := machineFor(t, text, eval.Options{Limits: budget.Limits{States: 20_000}}, "p").PlanBy(t.Context(), true)
		if err != nil {
			t.Fatalf("seed %d: %v\n%s", seed, err, text)
		} else if bounded == nil {
			continue
		}
		planned++
		for i, objective := range append(bounded.Objectives, process.Objective{Mean: bounded.Turns}) {
			want := append(exact.Objectives, process.Objective{Mean: exact.Turns})[i].Mean
			if objective.Mean.Compare(want)&num.Equal == 0 {
				t.Fatalf("seed %d: objective %d is %v, which is not within %v\n%s", seed, i, want, objective.Mean, text)
			}
		}
		exactCases := casesOf(exact)
		for state, options := range casesOf(bounded) {
			if want := exactCases[state]; want != nil {
				expectLosses(t, state+" of\n"+text, options, want)
				compared++
			}
		}
	}
	if planned < *boundedModels/2 || compared < 20*planned {
		t.Errorf("only %d plans and %d cases were compared", planned, compared)
	}
}
