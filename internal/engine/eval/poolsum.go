package eval

import (
	"slices"

	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/lang/ir"
	"github.com/savant/savant/internal/prob/dist"
	"github.com/savant/savant/internal/prob/pool"
)

// sumOfDice answers a walk that only adds up something for each die, or for each of the highest
// or lowest few of one kind, with the kernels for sums. It returns nil for any other.
func (w *walk) sumOfDice() *dist.Dist {
	if len(w.folds) != 1 || len(w.taps) != 1 || len(w.carried) != 1 || !w.carried[0].isSum || len(w.folds[0].outputs) != 1 {
		return nil
	}
	m, f, view, total := w.m, w.folds[0], w.taps[0].view, w.carried[0]
	isWhole := view.Keep == view.Size()
	isBounded := total.cuts.merges() && total.cuts.top != pool.Far
	isMiddle := view.Skip > 0 && view.Skip+view.Keep < view.Size()
	if len(view.Parts) > 0 || !isWhole && (len(view.Sources) > 1 || view.Skip == 0 && isBounded || isMiddle && view.Keep != 1) {
		return nil
	}
	f.start()
	if total.slot.Kind() != value.KindNumber {
		return nil
	}
	sum := dist.Point(*total.slot)
	for i, rolled := range view.Sources {
		var worths *dist.Dist
		for _, s := range w.sources {
			if s.roll != nil && s.Op == ir.OpPool && (isWhole || isOrdered(s.stock)) && s.hands[1] == rolled && !slices.Contains(view.Sources[:i], rolled) {
				die := s.die
				if isMiddle {
					die = dist.Weighted(m.meter, s.stock.Faces, pool.Rank(m.meter, s.stock, rolled.N, view.Skip+1))
				}
				worths = w.worths(die, view.Keep, !isWhole && !isMiddle)
			}
		}
		if worths == nil {
			return nil
		}
		m.at = w.block
		if !isMiddle {
			worths = dist.Keep(m.meter, worths, int64(rolled.N), int64(min(view.Keep, rolled.N)), view.Skip > 0)
		}
		sum = dist.Add(m.meter, sum, worths)
	}
	return sum
}

// worths returns what one die adds to the only fold's total. It returns nil unless up to n dice
// with one face add that much each, and, if isRanked, a higher face never adds less.
func (w *walk) worths(die *dist.Dist, n int, isRanked bool) *dist.Dist {
	f, total, last := w.folds[0], w.carried[0].slot, num.Num{}
	gain := func(face value.Value, count int) (num.Num, bool) {
		w.m.meter.Spend(10)
		*f.face, *w.taps[0].slot, *total = face, value.Int(int64(count)), value.Int(0)
		for _, stage := range w.stages {
			for _, u := range stage.units {
				u.run()
			}
		}
		return total.Num()
	}
	if isRanked {
		die = die.Trimmed(w.m.meter)
	}
	mixer := dist.NewMixer(w.m.meter)
	for i := range die.Len() {
		face := die.Value(i)
		each, ok := gain(face, 1)
		if !ok || face.Absorbs() || !f.isPerDie && !face.IsExact() {
			return nil
		}
		if isRanked && (i > 0 && each.Compare(last)&num.Less != 0 || !each.IsExact() && !value.Same(value.Number(each), face)) {
			return nil
		}
		for count := 0; count <= n && !f.isPerDie; count++ {
			if all, ok := gain(face, count); !ok || all.Cmp(each.Mul(num.Int(int64(count)))) != 0 {
				return nil
			}
		}
		mixer.AddValue(die.Weight(i), value.Number(each))
		last = each
	}
	return mixer.Dist()
}

// isOrdered reports whether a die's faces are known well enough to be ranked. The highest may be a tail.
func isOrdered(die pool.Stock) bool {
	return !slices.ContainsFunc(die.Faces, value.Value.Absorbs) && value.List(die.Faces[1:]).IsExact()
}
