package batch_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/engine/eval"
	"github.com/savant/savant/internal/lang/ir"
	"github.com/savant/savant/internal/lang/resolve"
)

var programs = flag.Int("programs", 500, "how many random programs each test tries")

// compile returns nil for a model with a mistake that shows before it runs.
func compile(model string, request resolve.Request) *ir.Program {
	parsed, err := resolve.Source{}.Parse("test.savant", model)
	if err != nil {
		return nil
	}
	program, _ := parsed.Compile(request)
	return program
}

// inputs returns some values for a variable, which may be fractions or lie near the ends of a machine word.
func inputs(rng *rand.Rand) []value.Value {
	scales := []int64{1, 1, 1, 1, 1, 1 << 20, 1 << 31, 3037000499, 1 << 52, 1<<62/9 + 1, 1<<63/9 - 1}
	scale, kind := scales[rng.IntN(len(scales))], rng.IntN(6)
	values := make([]value.Value, 1+rng.IntN(12))
	for i := range values {
		n := (rng.Int64N(13)-3)*scale + rng.Int64N(2)
		denominators := []int64{1, 1, 1, 10, 1 + rng.Int64N(7), 1 + rng.Int64N(scale)}
		values[i] = value.Number(num.Frac(n, denominators[kind]))
	}
	return values
}

func TestABatchAgreesWithTheOrdinaryEvaluator(t *testing.T) {
	const lanes = 40
	answered, batched := 0, 0
	for seed := range uint64(*programs) {
		g := newGenerator(seed, false)
		model, question := g.model()
		program := compile(model, resolve.Request{Exprs: []string{question}, Vary: []string{"a", "b", "c"}})
		if program == nil {
			continue
		}
		m, plain := eval.New(program, eval.Options{}), eval.New(program, eval.Options{})
		for range 2 { // the second batch finds what the first has remembered
			columns := make([]eval.Column, 3)
			for i := range columns {
				columns[i].Values = inputs(g.Rand)
				for range lanes {
					columns[i].Positions = append(columns[i].Positions, g.Int64N(int64(len(columns[i].Values))))
				}
			}
			answers := m.EvalBatch(t.Context(), columns, lanes)
			if answers == nil {
				t.Fatalf("seed %d: the batch broke down\n%s\n%s", seed, model, question)
			}
			for lane := range lanes {
				var settings []value.Value
				for i, column := range columns {
					settings = append(settings, column.Values[column.Positions[lane]])
					plain.Set(i, settings[i])
				}
				want, err := plain.Eval(t.Context(), 0)
				if err == nil && want.Value.IsExact() {
					answered++
				}
				got, isDone := answers.Answer(0, lane)
				if !isDone {
					continue
				}
				batched++
				if err != nil || !value.Same(got, want.Value) {
					t.Fatalf("seed %d, at %v: got %s, want %s (%v)\n%s\n%s", seed, settings, got, want.Value, err, model, question)
				}
			}
		}
	}
	if answered < 30**programs || batched < answered*95/100 {
		t.Errorf("batches gave %d of %d answers", batched, answered)
	}
}

// Each play has its own random numbers, so the two ways must give the very same sample.
func TestABatchedSampleIsTheOrdinaryOne(t *testing.T) {
	compared := 0
	for seed := range uint64(*programs) {
		model, question := newGenerator(seed, true).model()
		program := compile(model, resolve.Request{Exprs: []string{question}})
		if program == nil || !program.Queries[0].Random {
			continue
		}
		options := eval.Options{Samples: 60, Seed: seed}
		got, err := eval.New(program, options).Eval(t.Context(), 0)
		options.Unbatched = true
		want, wantErr := eval.New(program, options).Eval(t.Context(), 0)
		if fmt.Sprint(err) != fmt.Sprint(wantErr) || strings.Contains(fmt.Sprint(err), "internal error") {
			t.Fatalf("seed %d: got %v, want %v\n%s\n%s", seed, err, wantErr, model, question)
		}
		if err != nil {
			continue
		}
		compared++
		if describe(got) != describe(want) {
			t.Fatalf("seed %d: got %s, want %s\n%s\n%s", seed, describe(got), describe(want), model, question)
		}
	}
	if compared < *programs/3 {
		t.Errorf("only %d samples were compared", compared)
	}
}

func describe(result eval.Result) string {
	var text strings.Builder
	for i := range result.Dist.Len() {
		fmt.Fprintf(&text, "%s: %s, ", result.Dist.Value(i), result.Dist.Probability(i))
	}
	return fmt.Sprint(text.String(), result.Unending)
}
