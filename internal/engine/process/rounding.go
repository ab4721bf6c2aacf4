package process

// Objectives that are known only within bounds.
//
// A plan is found in exact numbers, so each interval is replaced by its middle. That is done only if it is so
// narrow that no printed digit can tell. Otherwise the chain is in doubt, and the evaluator follows the rolls
// with no end further. Options that differ by no more than the rounding could cause count as tied.

import (
	"cmp"
	"math"
	"slices"

	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/base/seqs"
	"github.com/savant/savant/internal/prob/dist"
	"github.com/savant/savant/internal/prob/markov"
)

// blur is how loosely some numbers are known: the greatest width, and the greatest in proportion to a number's size.
type blur struct{ width, share float64 }

// blurOf measures a number beside both its own size and the spread of those that it is compared with.
func blurOf(x num.Num, spread float64) blur {
	lo, hasLo := x.Lower()
	hi, hasHi := x.Upper()
	if !hasLo || !hasHi {
		return blur{math.Inf(1), math.Inf(1)}
	}
	width, size := hi.Sub(lo).Float64(), 1.0
	if width > 0 && x.Compare(num.Num{})&num.Equal == 0 {
		size = min(math.Abs(x.Float64()), max(1, spread))
	}
	return blur{width, width / size}
}

func (b blur) or(other blur) blur { return blur{max(b.width, other.width), max(b.share, other.share)} }

// blurs keeps apart the blur of the numbers that only the tail of a roll leads to.
type blurs struct{ usual, inTail blur }

func (b *blurs) add(more blur, isInTail bool) {
	if isInTail {
		b.inTail = b.inTail.or(more)
	} else {
		b.usual = b.usual.or(more)
	}
}

// weighed returns one blur for both, in which that of the tails counts as little as a long run is likely to meet one.
func (c *Chain) weighed(b blurs) blur {
	const rolls = 1e6
	chance := 1.0
	if c.tailChance > 0 {
		chance = min(1, rolls*c.tailChance)
	}
	return b.usual.or(blur{b.inTail.width * chance, b.inTail.share * chance})
}

// noteTails keeps the greatest chance that a roll has of a tail.
func (c *Chain) noteTails(d *dist.Dist) {
	const least = 1e-100 // so that no blur is weighed down to 0
	for i := range d.Len() {
		if d.Value(i).HoldsTail() {
			c.tailChance = max(c.tailChance, d.Probability(i).Float64(), least)
		}
	}
}

// rounded returns the objective with some worths and rates, which it makes exact. spread is that of the worths.
func (c *Chain) rounded(worths map[markov.Node]num.Num, rates []num.Num, spread float64) markov.Objective {
	const closeEnough, steps = 1e-15, 100 // errors add up over the steps of a run
	holdsTail := func(v *variable) bool { return v.slot.HoldsTail() }
	var ofWorths blurs
	for node, worth := range worths {
		if !worth.IsExact() {
			ofWorths.add(blurOf(worth, spread), slices.ContainsFunc(c.load(node).key, holdsTail))
			worths[node] = worth.Guess()
		}
	}
	objective := markov.Objective{Rates: seqs.Map(rates, num.Num.Guess)}
	if len(worths) > 0 {
		objective.Worth = func(end markov.Node) num.Num { return worths[end] }
	}
	all, size := c.weighed(ofWorths), spread
	for i, rate := range rates {
		ofRate, ofGains := blurOf(rate, math.Inf(1)), c.weighed(c.tallies[i].blurs)
		if rate.IsZero() || ofRate.width == 0 && ofGains.width == 0 && c.dropped == 0 {
			continue
		}
		gain, weight := c.greatestGain(i), math.Abs(rate.Float64())
		all = all.or(blur{ofRate.width*gain + weight*ofGains.width, max(ofRate.share, ofGains.share)})
		size += weight * gain
	}
	c.Vague = c.Vague || all.width > 0
	if !(all.share <= closeEnough) {
		c.doubt = cmp.Or(c.doubt, "the objective of `"+c.name()+"` is not known closely enough to compare the options")
		return objective
	}
	c.Rounded = c.Rounded || all.width > 0
	objective.Slack = steps * all.width
	if c.dropped > 0 {
		objective.Slack += steps * c.dropped * size
	}
	return objective
}

// withSlack returns the mean of a rounded objective, as an interval if so much has cancelled that rounding would show in its digits.
func withSlack(mean num.Num, slack float64) num.Num {
	const printed = 1e-11
	if slack <= printed*math.Abs(mean.Float64()) {
		return mean
	}
	return num.Between(mean.Sub(num.FromFloat(slack)), mean.Add(num.FromFloat(slack)))
}

// gainsOf returns what a counter gains from each reward.
func (c *Chain) gainsOf(counter int) []num.Num {
	rates := make([]num.Num, len(c.counters))
	rates[counter] = num.Int(1)
	return c.graph.Payoffs(markov.Objective{Rates: rates})
}

func (c *Chain) greatestGain(counter int) (most float64) {
	for _, gain := range c.gainsOf(counter) {
		most = max(most, math.Abs(gain.Float64()))
	}
	return most
}
