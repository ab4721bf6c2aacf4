// Package formula holds the formulas that a search proposes: their trees, their
// description lengths, quick evaluation in floating point, and their text in the language.
package formula

import (
	"slices"

	"github.com/savant/savant/internal/base/num"
)

type op uint8

const (
	opConstant op = iota // value
	opInput              // input
	opAdd
	opMul
	opPow
	opCall       // name(args)
	opRound      // args[0], in mode, to the step in value
	opCases      // args[i+1] while args[0] is at most marks[i]; the last of args otherwise
	opLookup     // args[i+1] where args[0] equals marks[i]
	opSeries     // the sum of args[0], its one input running from value to args[1]
	opRecurrence // args[2], replaced by args[0] of itself and of a counter that runs from value to args[1]
)

// Expr is a formula of numbered inputs. It is immutable.
type Expr struct {
	op    op
	args  []*Expr
	value Ratio
	input int
	name  string
	mode  num.Rounding
	marks []Ratio

	lineBits float64 // the length of cases that make a broken line, or 0
}

var one = Whole(1)

// Constant returns a formula that is just r.
func Constant(r Ratio) *Expr { return &Expr{op: opConstant, value: r} }

// Int returns a formula that is just n.
func Int(n int64) *Expr { return Constant(Whole(n)) }

// Input returns a formula that is just the input with that index.
func Input(index int) *Expr { return &Expr{op: opInput, input: index} }

func (e *Expr) is(r Ratio) bool { return e.op == opConstant && e.value == r }

// gather flattens the operands of a sum or a product, and folds their constants into one.
func gather(kind op, operands []*Expr, neutral Ratio, fold func(a, b Ratio) (Ratio, bool)) (constant Ratio, rest []*Expr) {
	constant = neutral
	for _, operand := range operands {
		parts := []*Expr{operand}
		if operand.op == kind {
			parts = operand.args
		}
		for _, part := range parts {
			if part.op == opConstant {
				if folded, ok := fold(constant, part.value); ok {
					constant = folded
					continue
				}
			}
			rest = append(rest, part)
		}
	}
	return constant, rest
}

// Add returns the sum of the terms.
func Add(terms ...*Expr) *Expr {
	constant, rest := gather(opAdd, terms, Whole(0), Ratio.plus)
	if constant.N != 0 || len(rest) == 0 {
		rest = append(rest, Constant(constant))
	}
	if len(rest) == 1 {
		return rest[0]
	}
	return &Expr{op: opAdd, args: rest}
}

// Mul returns the product of the factors.
func Mul(factors ...*Expr) *Expr {
	constant, rest := gather(opMul, factors, one, Ratio.times)
	switch {
	case constant.N == 0 || len(rest) == 0:
		return Constant(constant)
	case constant.N < 0 && slices.ContainsFunc(rest, (*Expr).isDifference):
		i := slices.IndexFunc(rest, (*Expr).isDifference) // 3 * (1 - x) reads better than -3 * (x - 1)
		rest[i] = Add(Mul(Int(-1), rest[i].args[0]), Mul(Int(-1), rest[i].args[1]))
		return Mul(append(rest, Constant(constant.Neg()))...)
	case constant != one:
		rest = slices.Insert(rest, 0, Constant(constant))
	case len(rest) == 1:
		return rest[0]
	}
	return &Expr{op: opMul, args: rest}
}

func (e *Expr) isNegative() bool {
	return e.op == opConstant && e.value.N < 0 || e.op == opMul && e.args[0].isNegative()
}

func (e *Expr) isDifference() bool {
	return e.op == opAdd && len(e.args) == 2 && e.args[0].isNegative() != e.args[1].isNegative()
}

// Scale multiplies e by r, term by term if that is shorter.
func Scale(e *Expr, r Ratio) *Expr {
	whole := Mul(Constant(r), e)
	if whole.op == opMul && e.op == opAdd {
		terms := make([]*Expr, len(e.args))
		for i, term := range e.args {
			terms[i] = Scale(term, r)
		}
		if spread := Add(terms...); spread.Bits(1) <= whole.Bits(1) {
			return spread
		}
	}
	return whole
}

// Pow returns base^exponent.
func Pow(base, exponent *Expr) *Expr {
	switch {
	case exponent.is(Whole(0)) || base.is(one):
		return Int(1)
	case exponent.is(one):
		return base
	case exponent.is(Whole(2)) && base.op == opConstant:
		return Mul(base, base)
	case exponent.is(Whole(2)) && base.op == opMul && base.args[0].op == opConstant:
		return Mul(base.args[0], base.args[0], Pow(Mul(base.args[1:]...), exponent))
	case exponent.op == opConstant && base.op == opPow && base.args[1].op == opConstant && base.args[1].value.D > 1:
		return Pow(base.args[0], Mul(base.args[1], exponent))
	case exponent.is(Whole(-1)) && base.op == opConstant && base.value.N != 0:
		return Constant(base.value.Inverse())
	}
	return &Expr{op: opPow, args: []*Expr{base, exponent}}
}

// Call applies min or max to two formulas, or abs, exp, ln, log2 or log10 to one.
func Call(name string, args ...*Expr) *Expr { return &Expr{op: opCall, name: name, args: args} }

// Round rounds e to a multiple of step.
func Round(e *Expr, mode num.Rounding, step Ratio) *Expr {
	return &Expr{op: opRound, args: []*Expr{e}, mode: mode, value: step}
}

// Cases is pieces[i] while subject is at most limits[i], and the last piece beyond them.
func Cases(subject *Expr, limits []Ratio, pieces []*Expr) *Expr {
	return &Expr{op: opCases, args: append([]*Expr{subject}, pieces...), marks: limits}
}

// Lookup is entries[i] where key equals keys[i], which ascend. It has no value for other keys.
func Lookup(key *Expr, keys []Ratio, entries []*Expr) *Expr {
	return &Expr{op: opLookup, args: append([]*Expr{key}, entries...), marks: keys}
}

// Series adds up a term of one input, as that input runs from first to last.
func Series(term *Expr, first int64, last *Expr) *Expr {
	return &Expr{op: opSeries, args: []*Expr{term, last}, value: Whole(first)}
}

// Recurrence starts from a value, and steps it once for each count from first to last. The step's inputs are the value and the count.
func Recurrence(start, step *Expr, first int64, last *Expr) *Expr {
	return &Expr{op: opRecurrence, args: []*Expr{step, last, start}, value: Whole(first)}
}

// Familiar returns an equal formula as people write it, if a little longer: 100*x/(x + 20) for x/(x/100 + 0.2).
func (e *Expr) Familiar() *Expr {
	written := *e
	written.args = make([]*Expr, len(e.args))
	for i, arg := range e.args {
		written.args[i] = arg.Familiar()
	}
	if e.op == opMul {
		return Mul(written.args...)
	}
	under := divisor(&written)
	if under == nil || under.op != opAdd || len(under.args) != 2 || under.args[0].op != opMul {
		return &written
	}
	slope := under.args[0].args[0]
	if slope.op != opConstant || slope.value.N != 1 {
		return &written
	}
	scale := Int(slope.value.D)
	return Mul(scale, Pow(Add(Mul(scale, under.args[0]), Mul(scale, under.args[1])), Int(-1)))
}

// Unrounded returns e without its outermost rounding.
func (e *Expr) Unrounded() *Expr {
	if e.op == opRound {
		return e.args[0]
	}
	return e
}

// SplitOffset returns e without the whole number that it adds, inside an outer rounding or not, and that number.
func (e *Expr) SplitOffset() (*Expr, int64) {
	switch last := len(e.args) - 1; {
	case e.op == opRound && e.value == one:
		inner, offset := e.args[0].SplitOffset()
		return Round(inner, e.mode, one), offset
	case e.op == opAdd && e.args[last].op == opConstant && e.args[last].value.D == 1:
		return Add(e.args[:last]...), e.args[last].value.N
	}
	return e, 0
}

// Of returns a formula of one input, applied to another formula.
func (e *Expr) Of(argument *Expr) *Expr {
	if e.op == opInput {
		return argument
	}
	applied := *e
	applied.args = slices.Clone(e.args)
	for i, arg := range e.args {
		if i > 0 || e.op != opSeries && e.op != opRecurrence { // a loop's body has inputs of its own
			applied.args[i] = arg.Of(argument)
		}
	}
	return &applied
}

func (e *Expr) count(matches func(*Expr) bool) int {
	n := 0
	if matches(e) {
		n++
	}
	for _, arg := range e.args {
		n += arg.count(matches)
	}
	return n
}

// Uses reports whether e mentions an input.
func (e *Expr) Uses(input int) bool {
	return e.count(func(part *Expr) bool { return part.op == opInput && part.input == input }) > 0
}

// LooksUp reports whether an input is part of the key of a table.
func (e *Expr) LooksUp(input int) bool {
	return e.count(func(part *Expr) bool { return part.op == opLookup && part.args[0].Uses(input) }) > 0
}

// HasLongConstant reports whether e holds a number that no designer is likely to have typed.
func (e *Expr) HasLongConstant() bool {
	return e.count(func(part *Expr) bool { return part.op == opConstant && part.value.Bits() > 21 }) > 0
}

// Rounds reports whether e has a rounding anywhere.
func (e *Expr) Rounds() bool { return e.count(func(part *Expr) bool { return part.op == opRound }) > 0 }
