package formula

import (
	"math"

	"github.com/savant/savant/internal/base/num"
)

// The lengths of a formula's parts, in bits. A part that games use half as often is one bit longer.
const (
	JoinBits   = 1.5 // one more term or factor
	GrowthBits = 3   // an input in an exponent
	CallBits   = 4
	lookupBits = 6
	CaseBits   = 7 // one more piece, without its limit
	loopBits   = 6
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
	}
	return 1.5 + r.Bits()
}

// Bits is the length of e's description, in a table with so many inputs.
func (e *Expr) Bits(inputs int) float64 {
	if e.lineBits > 0 {
		return e.lineBits + e.args[0].Bits(inputs)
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
	case opAdd, opMul:
		for _, arg := range e.args {
			if arg.op == opAdd {
				length += bracketBits(arg, e)
			}
		}
		if e.op == opMul && e.args[0].is(Whole(-1)) {
			length -= 2.5 // only a sign
		}
		if last := e.args[len(e.args)-1]; e.op == opAdd && last.op == opConstant {
			length += offsetBits(last.value)
		}
		return length + JoinBits*float64(len(e.args)-1)
	case opPow:
		if exponent := e.args[1]; exponent.op == opConstant {
			return length - exponent.value.Bits() + ExponentBits(exponent.value)
		}
		return length + GrowthBits
	case opCall:
		return length + CallBits
	case opRound:
		return length + roundingBits(e.mode) + 2*float64(e.args[0].count(func(part *Expr) bool { return part.op == opRound }))
	case opCases:
		for _, limit := range e.marks {
			length += CaseBits + limitBits(limit)
		}
		return length
	case opLookup:
		return length + TableBits(e.marks)
	}
	return length + loopBits
}

// limitBits is less than a constant's length, as a limit lies within the range of the data.
func limitBits(limit Ratio) float64 { return 0.6 * limit.Bits() }

// bracketBits is the extra length of a sum inside a product. A shift, as in x + 15, is too common to pay it.
func bracketBits(sum, product *Expr) float64 {
	isOnlyScaled := len(product.args) == 2 && product.args[0].op == opConstant
	if len(sum.args) == 2 && sum.args[1].op == opConstant && (!isOnlyScaled || sum.args[0].op == opInput) {
		return 0
	}
	return 1.5
}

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

func roundingBits(mode num.Rounding) float64 {
	switch mode {
	case num.Floor:
		return 2.5
	case num.HalfAway:
		return 2.75
	case num.Ceil:
		return 3.5
	}
	return 5
}

// EntryBits is the part of e's length that the entries of its tables take.
func (e *Expr) EntryBits() float64 {
	if e.op == opLookup {
		return e.Bits(1)
	}
	length := 0.0
	for _, arg := range e.args {
		length += arg.EntryBits()
	}
	return length
}
