package eval

import (
	"math"

	"github.com/savant/savant/internal/base/diag"
	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/lang/ir"
	"github.com/savant/savant/internal/prob/dist"
)

// summary is a statistic of a distribution as far as it has been followed.
type summary struct {
	number  num.Num
	bounded bool
	reason  string // what was undecided
	isFinal bool   // no depth would narrow it
	// open is how far a quantile is from being decided.
	open float64
}

func (s summary) doubt() float64 {
	switch {
	case s.isFinal:
		return 0
	case !s.bounded && s.open > 0:
		return 1 + s.open // it is decided once the tail is small enough, so it is only a matter of time
	case !s.bounded:
		return math.Inf(1)
	}
	return relativeWidth(s.number)
}

func (s summary) value(e *ir.Expr) value.Value {
	switch {
	case s.bounded && s.reason != "" && relativeWidth(s.number) > 1e-9:
		return value.Number(s.number.Because(s.reason))
	case s.bounded:
		return value.Number(s.number)
	case e.Is(ir.OpLeast, ir.OpMost):
		panic(diag.Errorf(e.Span, "this roll has no end, so it has no such outcome").
			WithHint("ask for a quantile, such as `quantile(…, 99%%)`, or limit the roll with `clamp`"))
	}
	instead := "a chance or a quantile"
	if e.Op == ir.OpQuantile {
		instead = "a chance"
	}
	err := diag.Errorf(e.Span, "this roll has no end, and no bound on this statistic can be proved").
		WithHint("limit the roll, as in `min(…, 1000)`, or ask for %s", instead)
	if s.reason != "" {
		err.WithNote(diag.Span{}, "%s", s.reason)
	}
	panic(err)
}

func (m *Machine) summarise(e *ir.Expr, d *dist.Dist, share num.Num) summary {
	s := summary{reason: d.Last().Reason()}
	if e.Op == ir.OpProb {
		s.number, s.bounded = m.withoutNoise(m.checkConditions(e.Args[0], d).Prob()), true
		return s
	}
	d, numeric := m.checkNumbers(e.Args[0], d)
	if d.Last().Kind() == value.KindNever {
		d = m.withoutEndlessRuns(e, d, share)
		numeric = d.IsNumeric()
	}
	if e.Op == ir.OpQuantile {
		s.open = openness(d)
	}
	if !numeric {
		return s
	}
	m.at = e
	switch e.Op {
	case ir.OpMean:
		s.number, s.bounded = d.Mean()
		s.number = m.withoutNoise(s.number)
	case ir.OpLeast:
		s.number, s.bounded = d.Least()
	case ir.OpMost:
		s.number, s.bounded = d.Most()
	case ir.OpQuantile:
		if !d.IsProved() && share.IsBelow(num.Int(1)) {
			share = share.Mul(num.FromFloat(1 - floatNoise))
		}
		s.number, s.bounded = d.Quantile(share)
	default:
		s.number, s.bounded = d.Variance()
		if s.bounded {
			s.number = m.spreadFrom(e, s.number)
		}
	}
	return s
}

// floatNoise is the relative error that a process in floats usually stays within, where none is proved.
const floatNoise = 1e-14

// withoutNoise returns the simple fraction that a statistic in floats cannot be told from, if there
// is one. Otherwise a chance of just 30% could come out below 30%, and be rounded or compared so.
func (m *Machine) withoutNoise(x num.Num) num.Num {
	const mostDenominator, largest = 1e6, 1e9
	f := x.Float64()
	if !m.options.Float || !x.IsExact() || math.Abs(f) > largest || f == 0 {
		return x
	}
	// The convergents n/d of its continued fraction are the best candidates.
	n, d, lastN, lastD := math.Floor(f), 1.0, 1.0, 0.0
	for rest := f - n; d <= mostDenominator; {
		if math.Abs(n/d-f) <= floatNoise*math.Abs(f) {
			return num.Frac(int64(n), int64(d))
		}
		term := math.Floor(1 / rest)
		n, d, lastN, lastD, rest = term*n+lastN, term*d+lastD, n, d, 1/rest-term
	}
	return x
}

// summariseInTail serves a statistic that reads a variable which holds a tail, and so has a value
// for each outcome in that. Means lie within the roll's bounds, and have the roll's own mean.
func (m *Machine) summariseInTail(e *ir.Expr, d *dist.Dist) summary {
	var values num.Tail
	if d, numeric := m.checkNumbers(e.Args[0], d); e.Op != ir.OpMean {
		values.HasLo = true
	} else if numeric && findGiven(e.Args[0]) == nil {
		values = d.Summary(m.meter)
		values.HasVariance = false
	}
	return summary{number: num.FromTail(values), bounded: true, isFinal: true}
}

// spreadFrom returns the variance, or the standard deviation if e asks for that.
func (m *Machine) spreadFrom(e *ir.Expr, variance num.Num) num.Num {
	variance = m.withoutNoise(variance)
	if e.Op == ir.OpVariance {
		return variance
	}
	return must(variance.Max(num.Int(0)).Sqrt(m.prims.Bits))
}

// openness is the chance of the tail. While that is nearly all, it is more by an amount that falls as the tail moves out.
func openness(d *dist.Dist) float64 {
	open := undecidedChance(d)
	if open < 0.999 {
		return open
	}
	first, _ := d.Value(0).Num()
	last, _ := d.Last().Num()
	if lo, hasLo := last.Lower(); last.IsTail() && hasLo {
		return 1.5 - math.Atan(lo.Float64())/math.Pi
	} else if hi, hasHi := first.Upper(); first.IsTail() && hasHi {
		return 1.5 + math.Atan(hi.Float64())/math.Pi
	}
	return open
}
