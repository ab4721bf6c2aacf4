package eval_test

import (
	"math"
	"testing"

	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/engine/eval"
	"github.com/savant/savant/internal/lang/resolve"
)

// The exact answers are checked by hand in the models themselves.
func TestTheEnginesAgreeOnPlans(t *testing.T) {
	model, err := testSource.Load("language/plans.savant")
	if err != nil {
		t.Fatal(err)
	}
	questions := []string{
		"mean(rerolls(3).score)", "mean(draft.score)", "mean(budgeted(13).cost)", "prob(budgeted(9).cost <= 9)",
		"prob(casino.purse == 16)", "mean(burst.turns)", "mean(patient.turns)", "mean(priced(3).cost)",
	}
	program, err := model.Compile(resolve.Request{Exprs: questions})
	if err != nil {
		t.Fatal(err)
	}
	for i, question := range questions {
		var answers []num.Num
		for _, options := range []eval.Options{{}, {Float: true}, {Samples: 20_000, Seed: 1}} {
			result, err := eval.New(program, options).Eval(t.Context(), i)
			if err != nil {
				t.Fatal(err)
			}
			x, _ := result.Value.Num()
			answers = append(answers, x)
		}
		exact := answers[0].Float64()
		if math.Abs(answers[1].Float64()-exact) > 1e-12 || math.Abs(answers[2].Float64()/exact-1) > 0.04 {
			t.Errorf("%s: exact, float and sampled give %v", question, answers)
		}
	}
}

func TestASampleFollowsAPlanWhoseStatesHoldPools(t *testing.T) {
	const model = `
process keep {
  state dice = pool(3, d6)
  until turns == 1
  turn {
    choose kept in subpools(dice)
    dice = kept + pool(3 - len(kept), d6)
  }
  maximize sum(dice)
}
process nested {
  state total = 0
  until turns == 1
  turn {
    rolled = {sides: [pool(1, d4), pool(1, d4)]}
    choose side in 1..2
    total += sum(rolled.sides[side])
  }
  maximize total
}
process cards {
  state total = 0
  until turns == 1
  turn {
    hand = draw(2, pool(3, d2))
    choose card in hand
    total += card
  }
  maximize total
}`
	for question, want := range map[string]float64{
		"mean(sum(keep.dice))": 3 * 4.25, // each die is kept from 4 up
		"mean(nested.total)":   25.0 / 8, // the higher of two d4
		"mean(cards.total)":    1.75,     // the higher of two d2
	} {
		for _, isUnbatched := range []bool{false, true} {
			program := mustCompile(t, model, resolve.Request{Exprs: []string{question}})
			got, _ := mustEval(t, eval.New(program, eval.Options{Samples: 4000, Unbatched: isUnbatched}), 0).Value.Num()
			if math.Abs(got.Float64()/want-1) > 0.02 {
				t.Errorf("%s is %v, and not about %v", question, got, want)
			}
		}
	}
}

func TestOnlyWhatUsesARoundedProcessIsMarkedFloat(t *testing.T) {
	model, err := testSource.Load("language/processes.savant")
	if err != nil {
		t.Fatal(err)
	}
	questions := []string{"prob(irrational.turns == 1)", "mean(irrational.turns)", "mean(six.turns)"}
	program, err := model.Compile(resolve.Request{Exprs: questions})
	if err != nil {
		t.Fatal(err)
	}
	m := eval.New(program, eval.Options{})
	for i, want := range []num.Accuracy{num.Bounded, num.Float, num.Exact} {
		if result, err := m.Eval(t.Context(), i); err != nil || result.Accuracy != want {
			t.Errorf("%s is %v (%v), want %v", questions[i], result.Accuracy, err, want)
		}
	}
}
