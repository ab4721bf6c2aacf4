package formula

import (
	"cmp"
	"math"
	"math/bits"
	"slices"
	"strings"

	"github.com/savant/savant/internal/base/num"
)

// The length of a formula is minus the logarithm of how likely a designer is to write it: a part that games use half
// as often is one bit longer. So polynomials that are multiplied out, decimals, floor and growth from x - 1 are short,
// and brackets that hide a polynomial, logarithms and sums of unlike curves are long.
const (
	JoinBits   = 1.5 // one more term or factor
	GrowthBits = 3   // an input in an exponent
	CallBits   = 4
	LogBits    = 8
	lookupBits = 6
	CaseBits   = 7 // one more piece, without its limit
	loopBits   = 8
)

// InputBits is the length of a mention of one among so many inputs.
func InputBits(inputs int) float64 { return 1 + math.Log2(float64(inputs)) }

// ExponentBits is the length of raising to a constant power.
func ExponentBits(r Ratio) float64 {
	switch r {
	case one:
		return 0
	case Whole(-1):
		return 1
	case Whole(2):
		return 2
	case Whole(3), Ratio{1, 2}:
		return 3.5
	case Ratio{3, 2}:
		return 5.5
	}
	if r.Float() < 0.1 || r.D > 3 && !r.prefersDecimal() {
		return 4 + r.Bits()
	}
	return max(r.Bits(), 7.5)
}

// Bits is the length of e's description, in a table with so many inputs.
func (e *Expr) Bits(inputs int) float64 {
	if e.price > 0 {
		return e.price
	}
	length := 0.0
	for _, arg := range e.args {
		length += arg.Bits(inputs)
	}
	switch e.op {
	case opConstant:
		return e.value.Bits()
	case opInput:
		return InputBits(inputs)
	case opAdd:
		if e.countsFromOne() {
			return InputBits(inputs) + 1
		}
		return length + e.sumBits()
	case opMul:
		return length + e.productBits()
	case opPow:
		return length + e.powerBits()
	case opCall:
		if e.name == "ln" || strings.HasPrefix(e.name, "log") {
			return length + LogBits
		}
		return length + CallBits
	case opRound:
		return length + e.roundingBits()
	case opCases:
		for _, limit := range e.marks {
			length += CaseBits + limitBits(limit)
		}
		return length
	case opLookup:
		return length + TableBits(e.marks)
	case opRecurrence:
		return length + 1.5*loopBits
	}
	return length + loopBits + 2*math.Abs(min(e.value.Float(), 3)-1) // a sum mostly starts at 1
}

// countsFromOne reports whether e is an input less 1, as in the levels gained since the first.
func (e *Expr) countsFromOne() bool {
	return e.op == opAdd && len(e.args) == 2 && e.args[0].op == opInput && e.args[1].is(Whole(-1))
}

func (e *Expr) isBracket() bool {
	return e.op == opAdd && !e.countsFromOne() || e.op == opMul && slices.ContainsFunc(e.args, (*Expr).isBracket)
}

// repeats reports whether one of e's operands has an input in common with another.
func (e *Expr) repeats(operand *Expr) bool {
	return slices.ContainsFunc(e.args, func(other *Expr) bool { return other != operand && other.inputs()&operand.inputs() != 0 })
}

// sumBits is the length of a sum without its terms.
func (e *Expr) sumBits() float64 {
	length := JoinBits * float64(len(e.args)-1)
	for _, term := range e.args {
		isRepeat := e.repeats(term)
		hasBracket := slices.ContainsFunc(term.factors(), func(factor *Expr) bool {
			base, exponent := factor.asPower()
			return base.isBracket() && exponent.D == 1 && exponent.N > 0
		})
		switch {
		case term.op == opConstant:
			length += offsetBits(term.value)
		case hasBracket && isRepeat:
			length += 7
		case hasBracket && bits.OnesCount(term.inputs()) == 1:
			length += 4
		case isRepeat && e.IsPolynomial() && term.count(isSum) == 0:
			length-- // one term of a polynomial foretells the next
		case isRepeat:
			length += 2
		}
	}
	return length
}

// productBits is the length of a product without its factors.
func (e *Expr) productBits() float64 {
	length := JoinBits * float64(len(e.args)-1)
	if e.args[0].is(Whole(-1)) {
		length -= 2.5 // only a sign
	}
	isOnlyScaled := len(e.args) == 2 && e.args[0].op == opConstant
	for _, factor := range e.args {
		base, exponent := factor.asPower()
		switch {
		case base.op == opInput && (exponent.N < 0 || exponent.D > 1) && e.repeats(factor):
			length += 6 // it only bends the other factor, as in (x - 1)^3 / x
		case !factor.isBracket():
		case isOnlyScaled && e.args[0].value.N != 1 && e.args[0].value.prefersDecimal():
			length += 3.5 // it would more often be multiplied out
		case len(factor.args) > 2 || factor.args[1].op != opConstant: // a shift, as in x + 15, is free
			length += 1.5
		}
	}
	return length
}

// powerBits is what a power adds to the length of its base and its exponent.
func (e *Expr) powerBits() float64 {
	base, exponent := e.args[0], e.args[1]
	if exponent.op != opConstant {
		return GrowthBits
	}
	length := ExponentBits(exponent.value) - exponent.value.Bits()
	if scale, rest := base.asProduct(); scale.N != 1 || scale.D > 1 && exponent.value.N < 0 {
		length += 3 // (x / 10)^p is usual, and (13 * x)^p is not
	} else if len(rest) == 1 && rest[0].countsFromOne() {
		length += min(0, wholeBits(scale.D+1)-wholeBits(scale.D)) // (x - 1) / 49 runs up to level 50
	}
	return length
}

var usualRoundings = map[num.Rounding]float64{num.Floor: 2.5, num.HalfAway: 2.75, num.Ceil: 4}

func (e *Expr) roundingBits() float64 {
	length := cmp.Or(usualRoundings[e.mode], 5)
	if e.value.N > 1 {
		length += e.value.Bits()
	}
	return length + 2*float64(e.args[0].count(func(part *Expr) bool { return part.op == opRound }))
}

// limitBits is less than a constant's length, as a limit lies within the range of the data.
func limitBits(limit Ratio) float64 { return 0.6 * limit.Bits() }

// offsetBits is the extra length of a constant that is added. Games add whole numbers, and do not nudge a result.
func offsetBits(r Ratio) float64 {
	switch {
	case r.D == 1:
		return 0
	case math.Abs(r.Float()) < 0.05:
		return 6
	case r.prefersDecimal():
		return 1.5
	}
	return 4
}

// TableBits is the length of a table with these keys, without its entries.
func TableBits(keys []Ratio) float64 {
	length := lookupBits + float64(len(keys))
	if !Consecutive(keys) {
		length += 2 * lookupBits // it says nothing of the values between them
	}
	return length
}

// Consecutive reports whether the keys are whole numbers with no gap.
func Consecutive(keys []Ratio) bool {
	for i, key := range keys {
		if key != Whole(keys[0].N+int64(i)) {
			return false
		}
	}
	return true
}

// EntryBits is the part of e's length that the entries of its tables take.
func (e *Expr) EntryBits() float64 {
	if e.op == opLookup && Consecutive(e.marks) {
		return e.Bits(1)
	}
	length := 0.0
	for _, arg := range e.args {
		length += arg.EntryBits()
	}
	return length
}
