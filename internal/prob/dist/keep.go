package dist

// The sum of the highest k of n dice is found by cases on the threshold, the
// face that the k-th highest shows, and on the number j < k of dice above it.
// Those j are independent rolls of the die cut down to its higher faces, and
// the other k−j kept dice show the threshold. So each case is a shifted power
// of a small distribution, and the work hardly depends on n.

import (
	"slices"

	"github.com/savant/savant/internal/base/budget"
	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/base/value"
)

// Keep returns the sum of the highest keep of n independent copies of d, or of the lowest.
func Keep(m *budget.Meter, d *Dist, n, keep int64, lowest bool) *Dist {
	switch {
	case keep <= 0 || keep >= n:
		return Repeat(m, d, min(max(keep, 0), n))
	case lowest:
		return Neg(m, Keep(m, Neg(m, d), n, keep, false))
	}
	d = d.reduced(m)
	if d.isFloat() {
		d = d.normalized()
	} else {
		m.NeedBits(float64(n) * d.total.log2())
	}
	if up, down := d.openEnds(); up && down {
		return keepUnranked(m, d, n, keep)
	}
	k := keeper{meter: m, n: n, keep: keep}
	k.rank(d)
	if k.count() == 1 {
		return pointAt(highestOf(k.face(0).number, keep, n)).like(d)
	}
	return k.sum()
}

type keeper struct {
	meter   *budget.Meter
	n, keep int64
	exact   *Dist     // the die, if all its faces are exact
	faces   []inexact // otherwise its faces, ascending and not overlapping
}

// rank puts the faces in order. Inexact ones that overlap are merged, as their order is unknown.
func (k *keeper) rank(d *Dist) {
	if s := d.split(k.meter); len(s.inexact) == 0 {
		k.exact = s.exact
		return
	}
	d = d.Trimmed(k.meter)
	faces := make([]inexact, d.n)
	for i := range faces {
		faces[i] = inexact{d.Weight(i), d.number(i)}
	}
	slices.SortStableFunc(faces, func(a, b inexact) int {
		x, xBounded := a.number.Lower()
		y, yBounded := b.number.Lower()
		switch {
		case xBounded && yBounded:
			return x.Cmp(y)
		case xBounded:
			return 1
		case yBounded:
			return -1
		}
		return 0
	})
	for _, face := range faces {
		k.faces = append(k.faces, face)
		for top := len(k.faces) - 1; top > 0 && k.faces[top-1].number.Compare(k.faces[top].number)&num.Greater != 0; top-- {
			k.faces = append(k.faces[:top-1], either(k.faces[top-1], k.faces[top]))
		}
	}
}

// either returns one outcome that stands for both.
func either(a, b inexact) inexact {
	if a.number.IsTail() || b.number.IsTail() {
		return mergeTails([]inexact{a, b})
	}
	return inexact{a.weight.Add(b.weight), a.number.Hull(b.number)}
}

func (k *keeper) count() int {
	if k.exact != nil {
		return k.exact.n
	}
	return len(k.faces)
}

func (k *keeper) face(i int) inexact {
	if k.exact != nil {
		return inexact{k.exact.Weight(i), k.exact.number(i)}
	}
	return k.faces[i]
}

// above returns the die cut down to the faces above face i.
func (k *keeper) above(i int) *Dist {
	if k.exact != nil {
		return k.exact.slice(i+1, k.exact.n)
	}
	mixer := BorrowMixer(k.meter)
	for _, face := range k.faces[i+1:] {
		mixer.AddValue(face.weight, value.Number(face.number))
	}
	higher := mixer.Finish()
	// The sum's tail starts at one tail and keep-1 of the lowest face. A face that
	// takes the sum past that start from this threshold can join the tail now.
	top := k.face(k.count() - 1).number.Tail()
	threshold := k.face(i).number.Tail()
	bottom := k.face(0).number.Tail()
	if top.HasHi || !bottom.HasLo || higher.isFloat() {
		return higher
	}
	return higher.cutAt(k.meter, top.Lo.Sub(threshold.Lo.Sub(bottom.Lo).Mul(num.Int(k.keep-1))))
}

func (k *keeper) sum() *Dist {
	m, faces := k.meter, k.count()
	higher := make([]Weight, faces) // the weight of the faces above each
	for i := faces - 2; i >= 0; i-- {
		higher[i] = higher[i+1].Add(k.face(i + 1).weight)
	}
	add, weigh, cellCost := addTrimmed, k.weighExactly, 1.0
	if k.face(0).weight.IsFloat() {
		add, weigh = Add, k.weighInFloats
	} else if k.exact != nil {
		bitLen := float64(k.n) * k.exact.total.log2()
		needTable(m, float64(k.keep)*float64(faces-1)+1, bitLen)
		cellCost += bitLen / 64
	}
	needTable(m, float64(k.keep), 0)
	m.NeedTime(cellCost * float64(faces) * float64(k.keep) * (1 + float64(faces)*float64(k.keep-1)/8))

	mixer := BorrowMixer(m)
	cases := make([]Weight, k.keep)
	var lower Weight
	for i := range faces {
		face := k.face(i)
		weigh(cases, lower, face.weight, higher[i])
		lower = lower.Add(face.weight)
		mixer.AddValue(cases[0], value.Number(highestOf(face.number, k.keep, k.n)))
		if k.keep == 1 || i == faces-1 {
			continue
		}
		die := k.above(i)
		dice := die
		for j := int64(1); j < k.keep; j++ {
			if j > 1 {
				dice = add(m, dice, die)
			}
			mixer.Add(cases[j], Add(m, dice, pointAt(highestOf(face.number, k.keep-j, k.n-j))))
		}
	}
	return mixer.Finish()
}

// weighExactly sets cases[j] to the weight of the rolls whose threshold is a face
// of weight at, with j dice above it: C(n,j) × higher^j × F(n−j). F(N) weighs N
// dice that are at most the face, of which no more than the r dropped are lower:
//
//	F(r) = (lower+at)^r,  F(N+1) = (lower+at)·F(N) − C(N,r)·lower^(r+1)·at^(N−r)
func (k *keeper) weighExactly(cases []Weight, lower, at, higher Weight) {
	dropped, upTo := k.n-k.keep, lower.Add(at)
	f, tooLow := upTo.Pow(dropped), Weight{}
	if !lower.IsZero() {
		tooLow = lower.Pow(dropped + 1)
	}
	for j := k.keep - 1; j >= 0; j-- {
		dice := k.n - j
		f = f.Mul(upTo).Sub(tooLow)
		tooLow = tooLow.Mul(at.Mul(W(uint64(dice)))).Quo(W(uint64(dice - dropped)))
		cases[j] = f
		k.meter.Spend(productSteps(f, f))
	}
	ways := W(1)
	for j := int64(1); j < k.keep; j++ {
		ways = ways.Mul(higher.Mul(W(uint64(k.n - j + 1)))).Quo(W(uint64(j)))
		cases[j] = cases[j].Mul(ways)
		k.meter.Spend(productSteps(cases[j], ways))
	}
}

// weighInFloats is weighExactly from binomial chances, which need no subtraction.
func (k *keeper) weighInFloats(cases []Weight, lower, at, higher Weight) {
	above := binomialStrip(k.meter, k.n, higher, lower.Add(at))
	for j := range cases {
		chance, roundings := above.at(j), 2*above.roundings
		if chance > 0 {
			level := binomialStrip(k.meter, k.n-int64(j), at, lower)
			chance, roundings = chance*level.from(len(cases)-j), roundings+2*level.roundings
		}
		cases[j] = FloatWeight(chance, roundings)
	}
	cases[0] = FloatWeight(max(cases[0].Float64(), trace), cases[0].Roundings())
}

// highestOf returns the sum of the highest count of the dice that show a face, of which there are at most among.
// Which of its values they take is unknown, but each die is about a spread from the face's mean.
func highestOf(face num.Num, count, among int64) num.Num {
	times := num.Int(count)
	if !face.IsTail() {
		return face.Mul(times)
	}
	t := face.Tail()
	t.Lo, t.Hi = t.Lo.Mul(times), t.Hi.Mul(times)
	t.HasMean = t.HasMean && t.HasSpread
	if t.HasMean {
		t.Spread = t.Spread.Mul(num.Int(among))
		t.Mean = t.Mean.Mul(times)
		t.Mean = t.Mean.Hull(t.Mean.Add(t.Spread))
	}
	t.HasSpread, t.HasVariance = t.HasMean, false
	return num.FromTail(t)
}

// keepUnranked serves a die that is open at both ends, whose tails cannot be
// ranked. The rolls without a tail are kept as usual, and the others are one outcome.
func keepUnranked(m *budget.Meter, d *Dist, n, keep int64) *Dist {
	closed, open := d.partition(m, func(v value.Value) bool {
		x, _ := v.Num()
		t := x.Tail()
		return t.HasLo && t.HasHi
	})
	// The sum is no further from 0 than all the dice together, nor a die, on average, than its mean and spread.
	rest := num.Tail{HasMean: true, HasSpread: true}
	for _, group := range []*Dist{closed, open} {
		if group != nil {
			t := group.Summary(m)
			size, bounded := t.Mean.Abs().Add(t.Spread).Mul(num.Int(n)).Upper()
			rest.HasMean = rest.HasMean && t.HasMean && t.HasSpread && bounded
			rest.Spread = rest.Spread.Max(size)
		}
	}
	rest.Mean, rest.HasSpread = rest.Spread.Neg().Hull(rest.Spread), rest.HasMean
	tail := value.Number(num.FromTail(rest))
	if closed == nil {
		return Point(tail).like(d)
	}
	var none, some Weight
	if d.isFloat() {
		tails := binomialStrip(m, n, open.total, closed.total)
		none, some = FloatWeight(tails.at(0), 2*tails.roundings), FloatWeight(max(tails.from(1), trace), 2*tails.roundings)
	} else {
		none = closed.total.Pow(n)
		some = d.total.Pow(n).Sub(none)
	}
	mixer := BorrowMixer(m)
	mixer.Add(none, Keep(m, closed, n, keep, false))
	mixer.AddValue(some, tail)
	return mixer.Finish()
}
