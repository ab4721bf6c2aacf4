package savant

import (
	"math/big"

	"github.com/savant/savant/internal/base/diag"
	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/query/report"
	"github.com/savant/savant/internal/query/sweep"
)

// Accuracy says how far a result can be trusted.
type Accuracy string

// The accuracies, strongest first.
const (
	Exact   Accuracy = "exact"
	Bounded Accuracy = "bounded" // proved to lie within [Result.Bounds]
	Float   Accuracy = "float"   // worked out in floating point
	Sampled Accuracy = "sampled" // estimated from random trials
)

// Result is what an expression comes to: one value or, if it is random, its [Result.Outcomes].
type Result struct{ answer report.Answer }

// Outcome is one way that a random expression can turn out.
type Outcome struct {
	// Value is not random. A distribution with no end has a last one that reads "at least N".
	// In a bounded distribution it may stand for a range of values, whose Bounds give its ends.
	Value *Result
	// Probability is the middle of its bounds, unless the distribution is exact.
	Probability *big.Rat
}

func resultOf(v value.Value) *Result {
	var r Result
	r.answer.Value = v
	if !v.IsExact() {
		r.answer.Accuracy = num.Bounded
	}
	return &r
}

func resultsOf(answers []report.Answer) []*Result {
	results := make([]*Result, len(answers))
	for i, answer := range answers {
		results[i] = &Result{answer}
	}
	return results
}

func inputsOf(axes []*sweep.Axis, values []value.Value) map[string]*Result {
	inputs := map[string]*Result{}
	for i, axis := range axes {
		inputs[axis.Name] = resultOf(values[i])
	}
	return inputs
}

// Notes returns what a reader should know beside the result, such as the chance that a process never ends.
func (r *Result) Notes() []string { return diag.Wording(word).Notes(r.answer.Notes()) }

// Accuracy returns the accuracy of the result's weakest part.
func (r *Result) Accuracy() Accuracy { return Accuracy(r.answer.Accuracy.String()) }

// Outcomes returns the outcomes of a random result in rising order, and nil for any other.
func (r *Result) Outcomes() []Outcome {
	d := r.answer.Dist
	if d == nil {
		return nil
	}
	outcomes := make([]Outcome, d.Len())
	for i := range outcomes {
		one := resultOf(d.Value(i))
		one.answer.Question = r.answer.Question
		outcomes[i] = Outcome{one, new(big.Rat).Set(d.Probability(i).Rat())}
	}
	return outcomes
}

func (r *Result) number() (num.Num, bool) {
	x, ok := r.answer.Value.Key().Num()
	return x, ok && r.answer.Dist == nil
}

// Rat returns the result if it is an exact number. True and false count as 1 and 0.
func (r *Result) Rat() (*big.Rat, bool) {
	x, ok := r.number()
	if !ok || r.Accuracy() != Exact {
		return nil, false
	}
	return new(big.Rat).Set(x.Rat()), true
}

// Float64 returns the result if it is a number, or else the best estimate of it: the middle of its bounds.
func (r *Result) Float64() (float64, bool) {
	if lower, upper := r.Bounds(); lower == nil || upper == nil {
		return 0, false
	}
	x, _ := r.number()
	return x.Guess().Float64(), true
}

// Bounds returns the least and the most that a number can be, which are equal if it is exact.
// A side with no bound is nil, and so are both if the result is not a number.
func (r *Result) Bounds() (lower, upper *big.Rat) {
	x, isNumber := r.number()
	if end, ok := x.Lower(); ok && isNumber {
		lower = new(big.Rat).Set(end.Rat())
	}
	if end, ok := x.Upper(); ok && isNumber {
		upper = new(big.Rat).Set(end.Rat())
	}
	return lower, upper
}

// Bool returns the result if it is true or false, and not undecided.
func (r *Result) Bool() (truth, ok bool) {
	v := r.answer.Value
	return v.IsTrue(), r.answer.Dist == nil && v.Kind() == value.KindBool
}

// String returns the result for a reader: in the format that the model gives
// it, perhaps rounded, and summed up in a few words if it is random.
func (r *Result) String() string { return r.answer.Summary(report.Style{}) }
