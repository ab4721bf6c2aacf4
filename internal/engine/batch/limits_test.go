package batch_test

import (
	"testing"

	"github.com/savant/savant/internal/base/budget"
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/engine/eval"
	"github.com/savant/savant/internal/lang/resolve"
)

// answerOfBatch returns what a batch makes of a question where a is 2, beside a lane where it is 1.
func answerOfBatch(t *testing.T, question string, limits budget.Limits) (v value.Value, isDone bool) {
	t.Helper()
	program := compile("input a: number = 1", resolve.Request{Exprs: []string{question}, Vary: []string{"a"}})
	column := eval.Column{Values: []value.Value{value.Int(1), value.Int(2)}, Positions: []int64{0, 1}}
	return eval.New(program, eval.Options{Limits: limits}).EvalBatch(t.Context(), []eval.Column{column}, 2).Answer(0, 1)
}

func TestABatchKeepsTheLimitOnItems(t *testing.T) {
	for question, isAllowed := range map[string]bool{
		"{ row = [a + i for i in 1..40]; [row for _ in 1..10 * a] }": true,
		"{ row = [a + i for i in 1..40]; [row for _ in 1..20 * a] }": false,
		"{ row = [a + i for i in 1..600]; {one: row, other: row} }":  false,
		"{ w = [a]; for _ in 1..5 * a { w = [w, w] }; len(w) }":      false,
	} {
		if _, isDone := answerOfBatch(t, question, budget.Limits{Outcomes: 1000}); isDone != isAllowed {
			t.Errorf("%s: answered is %t", question, isDone)
		}
	}
}

func TestAPoolKeepsAFaceAtTheEndOfAColumnsRange(t *testing.T) {
	got, isDone := answerOfBatch(t, "len(faces(pool([-4611686018427387903 - 5 * a, a])))", budget.Limits{})
	if isDone && got != value.Int(2) {
		t.Errorf("got %s faces", got)
	}
}

func sampleOf(t *testing.T, model, question string, plays int64) eval.Result {
	t.Helper()
	program := compile(model, resolve.Request{Exprs: []string{question}})
	result, err := eval.New(program, eval.Options{Samples: plays}).Eval(t.Context(), 0)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func TestASampleTooLargeForABatchIsPlayedOneByOne(t *testing.T) {
	result := sampleOf(t, "tree(n) = if n == 0 then d1 + chance(0) else tree(n - 1) + tree(n - 1)", "tree(12)", eval.Lanes)
	if result.Dist.Len() != 1 || result.Dist.Value(0) != value.Int(1<<12) {
		t.Errorf("got %s", describe(result))
	}
}

func TestAChoiceInALoopSeesTheWholeState(t *testing.T) {
	const model = `process guess {
  state said = 0
  state shown = 0
  state won = 0
  until turns >= 3
  turn {
    shown = d2 - 1
    for _ in 1..d2 {
      choose option in [0, 1]
      said = option
    }
    if said == shown then won += 1
  }
  maximize won
}`
	result := sampleOf(t, model, "guess.won", 200)
	if result.Dist.Len() != 1 || result.Dist.Value(0) != value.Int(3) {
		t.Errorf("got %s", describe(result))
	}
}
