package batch

// The kernels for rolls. Each draws the same numbers from a lane's stream as the ordinary evaluator, and in the same order.
// A kernel returns nil before it draws any, if some lane's operands are not of the plain kind that it takes.

import (
	"slices"
	"sort"

	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/lang/ir"
)

func (s *scope) roll(e *ir.Expr) *Column {
	if at := diePosition(e); at >= 0 {
		return s.repeated(e, at)
	}
	args := s.evalAll(e.Args)
	var c *Column
	switch e.Op {
	case ir.OpDice, ir.OpKeepHighest, ir.OpKeepLowest:
		c = s.dice(e.Op, args)
	case ir.OpUniform:
		c = s.between(args[0], args[1])
	case ir.OpChance:
		c = s.chance(args[0])
	case ir.OpBinomial:
		c = s.binomial(args[0], args[1])
	case ir.OpPick:
		c = s.pick(s.asList(args[0]))
	case ir.OpWeightedPick:
		c = s.weightedPick(s.asList(args[0]), s.asList(args[1]))
	case ir.OpHand, ir.OpDeal:
		c = s.deal(e.Op, args)
	}
	if c != nil {
		return c
	}
	return s.rolledByHost(e, args)
}

func (s *scope) rolledByHost(e *ir.Expr, args []*Column) *Column {
	firsts, groups := s.distinct(args)
	rollers := make([]func(*Stream) (value.Value, bool), len(firsts))
	return s.inEachLane(func(i int, stream *Stream) (value.Value, bool) {
		if rollers[groups[i]] == nil {
			rollers[groups[i]] = s.player.Roller(e, s.row(nil, args, i))
		}
		return rollers[groups[i]](stream)
	})
}

// below draws a number from 0 up to n in each lane, and adds an offset. If n is not the very number that the
// ordinary evaluator draws below, but a multiple of it, the rare lanes in which that could matter fail.
func (s *scope) below(n, offset vector) vector {
	lanes, streams := s.numbers(), s.streams
	out := s.alloc(len(lanes))[:len(lanes)]
	for i, lane := range lanes {
		x, isSure := streams[lane].below(n.get(i))
		if out[i] = x + offset.get(i); !isSure {
			s.failLane(lane)
		}
	}
	return vector{at: out, bound: n.bound + offset.bound}
}

func (s *scope) dice(op ir.Op, args []*Column) *Column {
	count, isCount := s.counts(args[0])
	sides, isWhole := s.wholes(args[1])
	kept, canKeep := count, true
	if op != ir.OpDice {
		kept, canKeep = s.counts(args[2])
		canKeep = canKeep && s.compare(num.Greater, kept, count).isZero()
	}
	if !isCount || !isWhole || !canKeep {
		return nil
	}
	if op == ir.OpDice && count.is(1) {
		return s.between(s.whole(count), s.whole(sides))
	}
	_, most := count.ends()
	fewestSides, mostSides := sides.ends()
	totals := vector{at: s.alloc(s.lanes), bound: float64(most) * float64(mostSides)}
	if fewestSides < 1 || !totals.fits() || most > mostItems {
		return nil
	}
	var faces []int64
	if op != ir.OpDice {
		faces = s.alloc(int(s.allowed(most)))
	}
	var die Dice
	var lastCount, lastSize int64
	for i, lane := range s.numbers() {
		n := count.get(i)
		if size := sides.get(i); size != lastSize || n != lastCount {
			die, lastCount, lastSize = NewDice(n, size), n, size
		}
		if n > manyDice {
			s.prims.Meter.Spend(int(n / 8))
		}
		if op == ir.OpDice {
			totals.at[i] = s.streams[lane].total(die, int(n))
			continue
		}
		s.streams[lane].Throw(die, faces[:n])
		totals.at[i] = sumOfKept(faces[:n], kept.get(i), op == ir.OpKeepHighest)
	}
	return s.whole(totals)
}

// manyDice take long enough to throw that the meter must hear of them.
const manyDice = 16

func sumOfKept(faces []int64, kept int64, areHighest bool) (total int64) {
	sortDescending(faces)
	if !areHighest {
		faces = faces[int64(len(faces))-kept:]
	}
	for _, face := range faces[:kept] {
		total += face
	}
	return total
}

func (s *scope) between(least, most *Column) *Column {
	lo, isWhole := s.wholes(least)
	hi, isWholeToo := s.wholes(most)
	if !isWhole || !isWholeToo {
		return nil
	}
	span := s.plus(s.plus(hi, -1, lo), 1, uniform(1))
	if narrowest, _ := span.ends(); narrowest < 1 || !span.fits() {
		return nil
	}
	outcomes := s.below(span, lo)
	outcomes.bound = max(lo.bound, hi.bound)
	return s.whole(outcomes)
}

// isChance reports whether c holds only numbers from 0 to 1.
func (s *scope) isChance(c *Column) bool {
	if !c.isNumeric() {
		return false
	}
	least, _ := c.n.ends()
	return least >= 0 && s.compare(num.Greater, c.n, c.d).isZero()
}

// smallChance returns c, in lowest terms if its denominators are so large that many lanes would fail. It is nil if c is not all chances.
func (s *scope) smallChance(c *Column) *Column {
	switch {
	case !s.isChance(c):
		return nil
	case c.d.bound > 1<<50:
		return s.reduced(c)
	}
	return c
}

func (s *scope) chance(p *Column) *Column {
	if p = s.smallChance(p); p == nil {
		return nil
	}
	if !p.isUniform() {
		return s.condition(s.compare(num.Less, s.below(p.d, uniform(0)), p.n))
	}
	lanes, streams, n, d := s.numbers(), s.streams, p.n.k, p.d.k
	out := s.alloc(len(lanes))[:len(lanes)]
	for i, lane := range lanes {
		x, isSure := streams[lane].below(d)
		if out[i] = bit(x < n); !isSure {
			s.failLane(lane)
		}
	}
	return s.condition(vector{at: out, bound: 1})
}

func (s *scope) binomial(trials, p *Column) *Column {
	count, isCount := s.counts(trials)
	if p = s.smallChance(p); p == nil || !isCount {
		return nil
	}
	successes := vector{at: s.alloc(s.lanes), bound: count.bound}
	for i, lane := range s.numbers() {
		if count.get(i) > mostItems {
			abandon()
		}
		s.prims.Meter.Spend(int(count.get(i) / 4))
		stream, n, d, total := s.streams[lane], p.n.get(i), p.d.get(i), int64(0)
		for range count.get(i) {
			x, isSure := stream.below(d)
			if total += bit(x < n); !isSure {
				s.failLane(lane)
			}
		}
		s.streams[lane], successes.at[i] = stream, total
	}
	return s.whole(successes)
}

func (s *scope) pick(l *Column) *Column {
	if l == nil {
		return nil
	}
	if shortest, _ := l.n.ends(); shortest == 0 {
		return nil
	}
	return s.item(l, s.below(l.n, uniform(0)))
}

// weightedPick searches the running totals of the weights.
func (s *scope) weightedPick(l, weights *Column) *Column {
	if l == nil || weights == nil || !weights.items.isNumeric() || !weights.items.d.isUniform() {
		return nil
	}
	ends := s.plus(weights.d, 1, weights.n)
	_, size := ends.ends()
	each := weights.items.n
	if size == 0 || !s.compare(value.Unequal, l.n, weights.n).isZero() || each.bound*float64(size) > 1<<50 {
		return nil
	}
	if least, _ := each.ends(); least < 0 {
		return nil
	}
	running := vector{at: s.zeros(int(size) + 1), bound: each.bound * float64(size)}
	for i := range int(size) {
		running.at[i+1] = running.at[i] + each.get(i)
	}
	before := s.take(running, s.spelled(weights.d))
	totals := s.plus(s.take(running, s.spelled(ends)), -1, before)
	if least, _ := totals.ends(); least == 0 {
		return nil
	}
	positions := s.below(totals, before)
	for i, x := range positions.at {
		own := running.at[weights.d.get(i)+1 : ends.get(i)+1]
		positions.at[i] = int64(sort.Search(len(own), func(j int) bool { return own[j] > x }))
	}
	return s.item(l, positions)
}

// deal shuffles the places of the cards. A deck is sorted, so a hand is sorted once its places are.
func (s *scope) deal(op ir.Op, args []*Column) *Column {
	deck := s.asPool(s.asList(args[len(args)-1]))
	size, isCount := s.counts(args[len(args)-2])
	hands, areHands := uniform(1), true
	if op == ir.OpDeal {
		hands, areHands = s.counts(args[0])
	}
	dealt := s.times(hands, size)
	if deck == nil || !isCount || !areHands || !dealt.fits() || !s.compare(num.Greater, dealt, deck.n).isZero() {
		return nil
	}
	owners := s.owners(hands)
	if len(owners) == 0 {
		return emptyList
	}
	all, total := s.plain(len(owners)).newList(s.take(size, owners))
	_, most := deck.n.ends()
	order, swaps, places := s.arena.copyOfWords(s.count(int(most))), s.alloc(int(most)), s.alloc(total)
	rest := places
	for i, lane := range s.numbers() {
		cards, taken := deck.n.get(i), dealt.get(i)
		for j := range taken {
			k := j + int64(s.streams[lane].Uint64N(uint64(cards-j)))
			order[j], order[k], swaps[j] = order[k], order[j], k
			rest[j] = deck.d.get(i) + order[j]
		}
		for j, k := range swaps[:taken] {
			order[j], order[k] = int64(j), k
		}
		for hand := range slices.Chunk(rest[:taken], int(max(size.get(i), 1))) {
			sortDescending(hand)
			slices.Reverse(hand)
		}
		rest = rest[taken:]
	}
	all.items, all.faces = s.gather(deck.items, places), s.gather(deck.faces, owners)
	if op == ir.OpHand {
		return all
	}
	l, _ := s.newList(hands)
	l.items = all
	return l
}
