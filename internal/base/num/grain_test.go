package num

import (
	"math/rand/v2"
	"testing"
)

func TestAnIntervalMustBeWholeOnlyIfEveryCaseIs(t *testing.T) {
	r, whole := rand.New(rand.NewPCG(3, 3)), 0
	// draw returns a range in steps, and one of its numbers.
	draw := func() (span, x Num) {
		first, step, steps := smallFraction(r), Frac(1+r.Int64N(6), 1+r.Int64N(3)), r.Int64N(4)
		return InSteps(first, first.Add(step.Mul(Int(steps))), step), first.Add(step.Mul(Int(r.Int64N(steps + 1))))
	}
	for range 20_000 {
		span, x := draw()
		for range 3 {
			op := allOperations[r.IntN(len(allOperations))]
			otherSpan, y := draw()
			var spanErr, err error
			span, spanErr = op.do(span, otherSpan)
			x, err = op.do(x, y)
			if spanErr != nil || err != nil || !x.IsExact() || x.Bits() > 200 {
				break
			}
			if span.MustBeWhole() && !x.IsWhole() {
				t.Fatalf("%s with %v gives %v, which %v takes for whole", op.name, y, x, span)
			}
			if span.MustBeWhole() && !span.IsExact() {
				whole++
			}
		}
	}
	if whole < 5000 {
		t.Errorf("only %d intervals are known to be whole", whole)
	}
}
