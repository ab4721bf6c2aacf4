package dist

// The tail of an endless distribution is one outcome that stands for many. It
// knows bounds on them, their mean, and an upper bound on their standard
// deviation, its spread. This file merges outcomes into tails and keeps those
// three sound. Means stay exact; spreads are floats, rounded up.

import (
	"math"
	"slices"

	"github.com/savant/savant/internal/base/budget"
	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/base/value"
)

// A lump is a weighted group of outcomes, described as a tail is.
type lump struct {
	weight Weight
	num.Tail
}

// A split divides numeric outcomes into the exact ones, which have fast paths, and the others.
type split struct {
	exact   *Dist // as numbers in ascending order, at their present weights; nil if there are none
	inexact []inexact
	unknown bool // some outcome is no number at all
}

type inexact struct {
	weight Weight
	number num.Num
}

// split returns the division of d. Booleans may remain as such if d is on a lattice.
func (d *Dist) split(m *budget.Meter) split {
	if d.values == nil {
		return split{exact: d}
	}
	if d.cache().split != nil {
		return *d.memo.split
	}
	var s split
	var total Accumulator
	exact := make([]point, 0, d.n)
	for i, v := range d.values {
		x, ok := v.Num()
		switch {
		case !ok:
			s.unknown = true
		case x.IsExact():
			exact = append(exact, point{d.Weight(i), value.Number(x)})
			total.Add(d.Weight(i))
		default:
			s.inexact = append(s.inexact, inexact{d.Weight(i), x})
		}
	}
	if len(exact) > 0 {
		s.exact = sorted(m, exact, total.peek())
	}
	d.memo.split = &s
	return s
}

// lumps describes all the outcomes: the exact ones together, and the others one by one.
func (s split) lumps() []lump {
	lumps := make([]lump, 0, len(s.inexact)+1)
	if s.exact != nil {
		lumps = append(lumps, s.exact.lump())
	}
	for _, o := range s.inexact {
		lumps = append(lumps, lump{o.weight, o.number.Tail()})
	}
	return lumps
}

// lump describes a distribution of exact numbers.
func (d *Dist) lump() lump {
	t := num.Tail{Lo: d.number(0), Hi: d.number(d.n - 1), Mean: d.exactMean(), HasLo: true, HasHi: true, HasMean: true}
	centre, variance := t.Mean.Float64(), 0.0
	for i := 0; i < d.n && d.n > 1; i++ {
		x := d.number(i).Float64()
		away := distance(x, x, centre)
		variance += share(d.Weight(i), d.total) * away * away
	}
	t.Spread, t.HasSpread = spreadOf(variance)
	return lump{d.total, t}
}

// Summary describes all the outcomes of a numeric distribution as one.
func (d *Dist) Summary(m *budget.Meter) num.Tail {
	m.Spend(d.n * (steps(numberCost) + d.total.words()))
	s := d.split(m)
	lumps := s.lumps()
	if s.exact != nil && len(s.inexact) > 0 && lumps[1].HasVariance {
		lumps[0].Variance, lumps[0].HasVariance = s.exact.exactVariance(), true
	}
	return blend(lumps).Tail
}

// distance bounds how far centre is from a number between lo and hi, where all three were rounded.
func distance(lo, hi, centre float64) float64 {
	const rounding = 1e-15
	return max(hi-centre, centre-lo) + rounding*(math.Abs(lo)+math.Abs(hi)+math.Abs(centre))
}

// spreadOf returns an upper bound on the root of a variance that was summed in floats.
func spreadOf(variance float64) (num.Num, bool) {
	const margin, grain = 1 + 1e-7, 1 << 24 // a short fraction keeps later arithmetic in machine words
	spread := math.Ceil(math.Sqrt(variance)*margin*grain) / grain
	if math.IsInf(spread, 0) || math.IsNaN(spread) {
		return num.Num{}, false
	}
	return num.FromFloat(spread), true
}

// floatEnds returns the ends of x, rounded; an open end is infinite.
func floatEnds(x num.Num) (lo, hi float64) {
	lo, hi = math.Inf(-1), math.Inf(1)
	if end, ok := x.Lower(); ok {
		lo = end.Float64()
	}
	if end, ok := x.Upper(); ok {
		hi = end.Float64()
	}
	return lo, hi
}

// blend describes a mixture of lumps. Its variance is at most the mean square
// distance from any one point, for which the middle of its mean serves.
func blend(lumps []lump) lump {
	out := lumps[0]
	if len(lumps) == 1 {
		return out
	}
	for _, l := range lumps[1:] {
		out.weight = out.weight.Add(l.weight)
		out.HasLo, out.HasHi = out.HasLo && l.HasLo, out.HasHi && l.HasHi
		out.HasMean, out.HasSpread = out.HasMean && l.HasMean, out.HasSpread && l.HasSpread
		out.HasVariance = out.HasVariance && l.HasVariance
		out.Lo, out.Hi = out.Lo.Min(l.Lo), out.Hi.Max(l.Hi)
	}
	out.HasSpread, out.HasVariance = out.HasSpread && out.HasMean, out.HasVariance && out.HasMean
	if !out.HasMean {
		return out
	}
	out.Mean = meanOf(lumps, out.weight)
	if out.HasVariance {
		squares := slices.Clone(lumps)
		for i, l := range lumps {
			squares[i].Mean = l.Mean.Square().Add(l.Variance)
		}
		out.Variance = meanOf(squares, out.weight).Sub(out.Mean.Square()).Max(num.Num{})
	}
	if out.HasSpread {
		centre, variance := out.Mean.Guess().Float64(), 0.0
		for _, l := range lumps {
			lo, hi := floatEnds(l.Mean)
			_, spread := floatEnds(l.Spread)
			away := distance(lo, hi, centre)
			variance += share(l.weight, out.weight) * (spread*spread + away*away)
		}
		out.Spread, out.HasSpread = spreadOf(variance)
	}
	return out
}

// meanOf returns the weighted mean of lumps that all have one.
func meanOf(lumps []lump, total Weight) num.Num {
	if !total.IsFloat() {
		return weightedSum(lumps).Mul(Ratio(W(1), total))
	}
	var mean num.Num
	for _, l := range lumps {
		mean = shorten(mean.Add(l.Mean.Mul(Ratio(l.weight, total))))
	}
	return mean
}

// weightedSum adds by halves, so that few of its fractions have large denominators.
func weightedSum(lumps []lump) num.Num {
	if half := len(lumps) / 2; half > 0 {
		return weightedSum(lumps[:half]).Add(weightedSum(lumps[half:]))
	}
	return lumps[0].Mean.Mul(lumps[0].weight.number())
}

// shorten rounds an exact number to a float, so that the float engine's numbers do not grow.
func shorten(x num.Num) num.Num {
	if f := x.Float64(); x.IsExact() && !math.IsInf(f, 0) {
		return num.FromFloat(f)
	}
	return x
}

// tailGroups sorts tails into those that will be merged: the ones open in the
// same direction, and closed ones with the same ends.
type tailGroups struct {
	kinds  *value.Table
	groups [][]inexact
}

func (g *tailGroups) add(w Weight, x num.Num) {
	t := x.Tail()
	kind := [2]value.Value{value.Bool(t.HasLo), value.Bool(t.HasHi)}
	if t.HasLo && t.HasHi {
		kind = [2]value.Value{value.Number(t.Lo), value.Number(t.Hi)}
	}
	if g.kinds == nil {
		g.kinds = value.NewTable(len(kind))
	}
	i, isNew := g.kinds.Add(kind[:])
	if isNew {
		g.groups = append(g.groups, nil)
	}
	g.groups[i] = append(g.groups[i], inexact{w, x})
}

// mergeTails returns one tail that stands for all the outcomes.
func mergeTails(outcomes []inexact) inexact {
	if len(outcomes) == 1 {
		return outcomes[0]
	}
	whole := blend(split{inexact: outcomes}.lumps())
	return inexact{whole.weight, num.FromTail(whole.Tail).Because(outcomes[0].number.Reason())}
}

// openEnds reports whether some outcome has no upper bound, and whether some has no lower bound.
func (d *Dist) openEnds() (up, down bool) {
	for _, v := range d.values {
		if x, ok := v.Num(); ok && !x.IsExact() {
			_, hasLo := x.Lower()
			_, hasHi := x.Upper()
			up, down = up || !hasHi, down || !hasLo
		}
	}
	return up, down
}

// Trimmed returns d with the outcomes that its tail overlaps merged into the
// tail, so that "at least N" carries the whole chance of N or more. A
// distribution that is open at both ends has no such form, and is returned as it is.
func (d *Dist) Trimmed(m *budget.Meter) *Dist {
	up, down := d.openEnds()
	switch {
	case up == down || !d.IsNumeric():
		return d
	case down:
		return Neg(m, Neg(m, d).Trimmed(m))
	}
	return d.cutAt(m, d.tailStart(m))
}

// tailStart returns the least bound of the outcomes that are open upwards. There must be one, and none open downwards.
func (d *Dist) tailStart(m *budget.Meter) (start num.Num) {
	found := false
	for _, o := range d.split(m).inexact {
		if t := o.number.Tail(); !t.HasHi && (!found || t.Lo.Cmp(start) < 0) {
			start, found = t.Lo, true
		}
	}
	return start
}

// cutAt merges the outcomes that are surely edge or more into one.
func (d *Dist) cutAt(m *budget.Meter, edge num.Num) *Dist {
	beyond, before := d.partition(m, func(v value.Value) bool {
		x, _ := v.Num()
		return x.Compare(edge)&num.Less == 0
	})
	if beyond == nil || beyond.n == 1 {
		return d
	}
	mixer := BorrowMixer(m)
	mixer.AddValue(beyond.total, value.Number(num.FromTail(beyond.Summary(m))))
	if before != nil {
		mixer.Add(before.total, before)
	}
	return mixer.Finish().reduced(m)
}

// Undecided returns the chance of the outcomes that are tails, undecided booleans or unknown.
func (d *Dist) Undecided() num.Num {
	var sum Accumulator
	for i, v := range d.values {
		if isUndecided(v) {
			sum.Add(d.Weight(i))
		}
	}
	return Ratio(sum.peek(), d.total)
}

func isUndecided(v value.Value) bool {
	switch v.Kind() {
	case value.KindMaybe, value.KindUnknown:
		return true
	case value.KindNumber:
		x, _ := v.Num()
		return x.IsTail()
	case value.KindList, value.KindRecord:
		for _, item := range v.Items() {
			if isUndecided(item) {
				return true
			}
		}
	}
	return false
}
