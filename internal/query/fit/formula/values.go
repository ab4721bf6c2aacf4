package formula

import (
	"math"
	"slices"

	"github.com/savant/savant/internal/base/num"
)

// LongestSeries is the most terms that a running sum may have.
const LongestSeries = 5000

// Values evaluates e for each row, given one column for each input. A row with no value gets NaN.
func (e *Expr) Values(inputs [][]float64) []float64 {
	switch e.op {
	case opConstant:
		return slices.Repeat([]float64{e.value.Float()}, len(inputs[0]))
	case opInput:
		return slices.Clone(inputs[e.input])
	case opCases, opLookup:
		return e.chosenValues(inputs)
	case opSeries, opRecurrence:
		return e.loopValues(inputs)
	}
	values := e.args[0].Values(inputs)
	if len(e.args) == 1 {
		apply := e.unary()
		for i, x := range values {
			values[i] = apply(x)
		}
		return values
	}
	combine := e.binary()
	for _, arg := range e.args[1:] {
		for i, x := range arg.Values(inputs) {
			values[i] = combine(values[i], x)
		}
	}
	return values
}

// Sides returns e's values if what it rounds last is a hair lower, and a hair higher. They differ in the rows where
// floating point may fall either way. Both are nil if e rounds nothing last, or floats work it out exactly.
func (e *Expr) Sides(inputs [][]float64) (below, above []float64) {
	isInexact := func(part *Expr) bool {
		_, exponent := part.asPower()
		return part.value.D&(part.value.D-1) != 0 || exponent.N < 0
	}
	if e.op != opRound || e.count(isInexact) == 0 {
		return nil, nil
	}
	round := e.unary()
	for _, x := range e.args[0].Values(inputs) {
		hair := 10 * Blur(x/e.value.Float()) * e.value.Float()
		below = append(below, round(x-hair))
		above = append(above, round(x+hair))
	}
	return below, above
}

var functions = map[string]func(float64) float64{"abs": math.Abs, "exp": math.Exp, "ln": math.Log, "log2": math.Log2, "log10": math.Log10}

func (e *Expr) unary() func(float64) float64 {
	if e.op == opCall {
		return functions[e.name]
	}
	n, d := float64(e.value.N), float64(e.value.D)
	return func(x float64) float64 { return RoundFloat(x*d/n, e.mode) * n / d }
}

func (e *Expr) binary() func(a, b float64) float64 {
	switch {
	case e.op == opAdd:
		return func(a, b float64) float64 { return a + b }
	case e.op == opMul:
		return func(a, b float64) float64 { return a * b }
	case e.op == opPow:
		return math.Pow
	case e.name == "mod":
		return func(a, b float64) float64 { return a - b*math.Floor(a/b) }
	case e.name == "min":
		return math.Min
	}
	return math.Max
}

// Blur is how far floating point may have moved a value of this size from the exact one.
func Blur(x float64) float64 { return 1e-9 + 1e-14*math.Abs(x) }

// RoundFloat rounds to a whole number, taking a value within Blur of a boundary to be on it.
func RoundFloat(x float64, mode num.Rounding) float64 {
	switch {
	case mode == num.Floor || mode == num.Trunc && x >= 0:
		return math.Floor(x + Blur(x))
	case mode == num.Ceil || mode == num.Trunc:
		return math.Ceil(x - Blur(x))
	case mode == num.HalfEven && math.Abs(x-math.Floor(x)-0.5) < Blur(x):
		return math.RoundToEven(math.Floor(x) + 0.5)
	}
	return math.Round(x + math.Copysign(Blur(x), x))
}

// markAt returns the index of the first mark that x does not exceed.
func (e *Expr) markAt(x float64) int {
	i := 0
	for i < len(e.marks) && x > e.marks[i].Float()+Blur(x) {
		i++
	}
	return i
}

func (e *Expr) chosenValues(inputs [][]float64) []float64 {
	options := make([][]float64, len(e.args)-1)
	for i, arg := range e.args[1:] {
		options[i] = arg.Values(inputs)
	}
	values := e.args[0].Values(inputs)
	for row, x := range values {
		i := e.markAt(x)
		if e.op == opLookup && (i == len(e.marks) || x < e.marks[i].Float()-Blur(x)) {
			values[row] = math.NaN()
		} else {
			values[row] = options[i][row]
		}
	}
	return values
}

func (e *Expr) loopValues(inputs [][]float64) []float64 {
	values, first := e.args[1].Values(inputs), e.value.Float()
	counter := make([]float64, int(max(0, min(slices.Max(values)-first+1, 2*LongestSeries))))
	for i := range counter {
		counter[i] = first + float64(i)
	}
	stages := e.stages(counter)
	for row, last := range values {
		values[row] = math.NaN()
		if last-first+1 < float64(len(stages)) {
			values[row] = stages[max(int(last-first)+1, 0)]
		}
	}
	return values
}

// stages returns a loop's value before it starts, and after each count.
func (e *Expr) stages(counter []float64) []float64 {
	if e.op == opSeries {
		totals := append([]float64{0}, e.args[0].Values([][]float64{counter})...)
		for i := range counter {
			totals[i+1] += totals[i]
		}
		return totals
	}
	stages := []float64{e.args[2].value.Float()}
	for i := range counter {
		stages = append(stages, e.args[0].Values([][]float64{stages[i:], counter[i : i+1]})...)
	}
	return stages
}
