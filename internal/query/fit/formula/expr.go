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

	price float64 // its length, if its parts follow from one another; otherwise 0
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

// Scale returns r * e.
func Scale(e *Expr, r Ratio) *Expr { return Mul(Constant(r), e) }

// Plus returns e + n.
func (e *Expr) Plus(n int64) *Expr { return Add(e, Int(n)) }

// Minus returns e - other.
func (e *Expr) Minus(other *Expr) *Expr { return Add(e, Mul(Int(-1), other)) }

// Over returns e / other.
func (e *Expr) Over(other *Expr) *Expr { return Mul(e, Pow(other, Int(-1))) }

// Pow returns base^exponent.
func Pow(base, exponent *Expr) *Expr {
	switch {
	case exponent.is(Whole(0)) || base.is(one):
		return Int(1)
	case exponent.is(one):
		return base
	case exponent.op == opConstant && base.op == opPow && base.args[1].op == opConstant && max(base.args[1].value.D, exponent.value.D) > 1:
		return Pow(base.args[0], Mul(base.args[1], exponent))
	case exponent.is(Whole(-1)) && base.op == opConstant && base.value.N != 0:
		return Constant(base.value.Inverse())
	}
	return &Expr{op: opPow, args: []*Expr{base, exponent}}
}

// Call applies min, max or mod to two formulas, or abs, exp, ln, log2 or log10 to one.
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

// LooksUp reports whether an input is part of the key of a table.
func (e *Expr) LooksUp(input int) bool {
	return e.count(func(part *Expr) bool { return part.op == opLookup && part.args[0].Uses(input) }) > 0
}

// Rounds reports whether e has a rounding anywhere.
func (e *Expr) Rounds() bool { return e.count(func(part *Expr) bool { return part.op == opRound }) > 0 }

// Steps returns by how much a total of one input has risen since the input was 1 less.
func Steps(total *Expr) *Expr {
	e := total.Minus(total.Of(Input(0).Plus(-1)))
	e.price = total.Bits(1) + loopBits
	return e
}

// with returns e with other operands.
func (e *Expr) with(args []*Expr) *Expr {
	switch {
	case e.price == 0 && e.op == opAdd:
		return Add(args...)
	case e.price == 0 && e.op == opMul:
		return Mul(args...)
	}
	changed := *e
	changed.args = args
	return &changed
}

// Of returns e with formulas in place of its inputs.
func (e *Expr) Of(arguments ...*Expr) *Expr {
	if e.op == opInput {
		return arguments[e.input]
	}
	args := slices.Clone(e.args)
	for i, arg := range args {
		if i > 0 || e.op != opSeries && e.op != opRecurrence { // a loop's body has inputs of its own
			args[i] = arg.Of(arguments...)
		}
	}
	return e.with(args)
}

// inputs returns the set of those that e mentions, as bits.
func (e *Expr) inputs() (set uint) {
	if e.op == opInput {
		return 1 << e.input
	}
	for _, arg := range e.args {
		set |= arg.inputs()
	}
	return set
}

// Uses reports whether e mentions an input.
func (e *Expr) Uses(input int) bool { return e.inputs()>>input&1 == 1 }

// HasLongConstant reports whether e holds a number that no designer is likely to have typed.
func (e *Expr) HasLongConstant() bool {
	return e.count(func(part *Expr) bool {
		return part.op == opConstant && (part.value.Bits() > 18 || part.value.D > 1 && part.value.Bits() > 15.4)
	}) > 0
}
