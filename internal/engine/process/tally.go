package process

// The rewards of the edges.
//
// A counter's reward is its value on arriving at a node, less its value on leaving the last one.
// A gain that is known only within bounds is counted by the middle of its mean. The half-width
// of that mean goes to a second counter, by which the result is widened at the end.

import (
	"math"

	"github.com/savant/savant/internal/base/diag"
	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/prob/markov"
)

// tally is what a chain knows of one counter.
type tally struct {
	// A gain that is a tail or an interval is counted by its mean, and the width of that by a second counter.
	vague     bool
	leastSure num.Num // no vague gain is less
	negative  bool    // some gain may be
	blurs     blurs   // of the means of the gains
	reason    string
}

// gain returns what the counters have gained since the node, or the end to go to if that is not known.
func (b *builder) gain(endsTurn bool) (gain markov.Reward, stuck *point) {
	changed := false
	for _, i := range b.gaining {
		changed = changed || !value.Same(*b.counters[i].slot, b.before[i])
	}
	if !changed && endsTurn {
		return b.turnReward, nil
	} else if !changed {
		return 0, nil
	}
	b.amounts[markov.Clock] = num.Int(0)
	if endsTurn {
		b.amounts[markov.Clock] = num.Int(1)
	}
	for _, i := range b.gaining {
		v := b.counters[i]
		now, isNumber := v.slot.Num()
		if b.nests && v.slot.Kind() == value.KindNever {
			b.amounts[i], b.amounts[len(b.counters)+i] = num.Num{}, num.Num{}
			continue // the node holds it
		} else if v.slot.Absorbs() || b.scope.atEnd != nil && now.IsTail() {
			return 0, b.giveUp(*v.slot)
		} else if !isNumber {
			panic(diag.Errorf(v.Span, "`%s` is added to like a number, but it is %s", v.Name, v.slot.Describe()))
		}
		old, _ := b.before[i].Num()
		amount, slack, ok := b.tallies[i].note(now.Sub(old))
		b.Vague = b.Vague || b.tallies[i].vague
		if !ok {
			return 0, b.giveUp(*v.slot)
		}
		b.amounts[i], b.amounts[len(b.counters)+i] = amount, slack
	}
	return b.graph.Reward(b.amounts), nil
}

// note returns the middle and the half-width of a gain's mean, and false if it has none.
func (t *tally) note(gain num.Num) (amount, slack num.Num, ok bool) {
	t.negative = t.negative || gain.Compare(num.Num{})&num.Less != 0
	if gain.IsExact() {
		return gain, slack, true
	}
	tail := gain.Tail()
	if !t.vague || tail.Lo.Cmp(t.leastSure) < 0 {
		t.leastSure = tail.Lo
	}
	t.vague, t.reason = true, gain.Reason()
	t.blurs.add(blurOf(tail.Mean, math.Inf(1)), value.Number(gain))
	lo, _ := tail.Mean.Lower()
	hi, _ := tail.Mean.Upper()
	slack = hi.Sub(lo).Mul(num.Frac(1, 2))
	return lo.Add(slack), slack, tail.HasMean
}

// blur takes from a counter's value what counting vague gains by their means cannot prove.
func (t *tally) blur(x, slack num.Num) num.Num {
	if x.IsExact() && !t.negative && x.Cmp(t.leastSure) < 0 {
		return x
	}
	tail, width := x.Tail(), slack.Tail().Mean
	return num.FromTail(num.Tail{
		Lo: tail.Lo.Min(t.leastSure), HasLo: !t.negative,
		Mean: num.Between(tail.Mean.Sub(width), tail.Mean.Add(width)), HasMean: tail.HasMean && slack.Tail().HasMean,
	}).Because(t.reason)
}
