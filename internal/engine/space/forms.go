package space

// The values of a symbolic turn (symbolic.go), and what is known of their ranges.

import (
	"math"
	"slices"

	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/lang/ir"
)

// form is a value: the sum of some multiples of the states, and the rest.
type form struct {
	factors factors
	rest    num.Num
	isWhole bool
	known   *value.Value // if it is the same in every state
}

func knownForm(v value.Value) form {
	x, isNumber := v.Num()
	f := form{rest: anyNumber}
	if isNumber {
		f.rest = within(x, x)
	}
	if v.IsExact() && !v.Absorbs() {
		f.known, f.isWhole = &v, isNumber && isWhole(x)
	}
	return f
}

// anyOf returns the form of an unknown value of some type.
func anyOf(typ *ir.Type) form {
	if typ != nil && typ.Is(value.KindBool) {
		return form{rest: num.Between(num.Int(0), num.Int(1)), isWhole: true}
	}
	return form{rest: anyNumber}
}

func (f form) plus(g form) form {
	return form{factors: f.factors.plus(g.factors), rest: f.rest.Add(g.rest), isWhole: f.isWhole && g.isWhole}
}

func (f form) times(by num.Num) form {
	return form{factors: f.factors.times(by), rest: f.rest.Mul(by), isWhole: f.isWhole && isWhole(by)}
}

func (f form) minus(g form) form { return f.plus(g.times(num.Int(-1))) }

func (f form) isConstant() bool { return f.factors == nil && f.rest.IsExact() }

// factors are those of the variables of a flow. They are nil if all are 0, and otherwise end with one that is not.
type factors []num.Num

func factorOf(v int) factors { return append(make(factors, v), num.Int(1)) }

func (f factors) plus(g factors) factors {
	sum := make(factors, max(len(f), len(g)))
	copy(sum, f)
	for v, factor := range g {
		sum[v] = sum[v].Add(factor)
	}
	for len(sum) > 0 && sum[len(sum)-1].IsZero() {
		sum = sum[:len(sum)-1]
	}
	if len(sum) == 0 {
		return nil
	}
	return sum
}

func (f factors) times(by num.Num) (product factors) {
	for v := 0; v < len(f) && !by.IsZero(); v++ {
		product = append(product, f[v].Mul(by))
	}
	return product
}

// normalised returns the multiple of f whose last factor is 1, and what that must be multiplied by to give f.
func (f factors) normalised() (factors, num.Num) {
	scale := f[len(f)-1]
	inverse, _ := num.Int(1).Div(scale)
	return f.times(inverse), scale
}

func (f factors) equal(g factors) bool { return slices.EqualFunc(f, g, isSame) }

func (f factors) isWholeIn(whole varSet) bool {
	for v, factor := range f {
		if !factor.IsZero() && (!whole.has(v) || !isWhole(factor)) {
			return false
		}
	}
	return true
}

// fact is the range of a normalised sum of the states.
type fact struct {
	sum    factors
	within num.Num
}

// facts has the latest, and so the closest, last.
type facts []fact

func (known facts) about(sum factors) num.Num {
	for _, f := range slices.Backward(known) {
		if f.sum.equal(sum) {
			return f.within
		}
	}
	return anyNumber
}

func (known facts) rangeOf(f form) num.Num {
	if f.factors == nil {
		return f.rest
	}
	var byStates num.Num
	for v, factor := range f.factors {
		if !factor.IsZero() {
			byStates = byStates.Add(known.about(factorOf(v)).Mul(factor))
		}
	}
	sum, scale := f.factors.normalised()
	return intersection(byStates, known.about(sum).Mul(scale)).Add(f.rest)
}

var anyNumber = num.FromFloat(math.NaN())

// within returns the numbers from the least that lo may be to the most that hi may be.
func within(lo, hi num.Num) num.Num {
	var t num.Tail
	t.Lo, t.HasLo = lo.Lower()
	t.Hi, t.HasHi = hi.Upper()
	if t.HasLo && t.HasHi {
		return num.Between(t.Lo, t.Hi)
	}
	return num.FromTail(t)
}

// intersection returns the numbers that are in both ranges. If there are none, no state is on the path, and any range will do.
func intersection(a, b num.Num) num.Num { return within(a.Max(b), a.Min(b)) }

func isWhole(x num.Num) bool { return x.IsExact() && x.Round(num.Floor).Cmp(x) == 0 }
