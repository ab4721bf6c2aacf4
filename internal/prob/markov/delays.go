package markov

// Delay lines in the stepper.
//
// A pity counter or a cooldown makes a run of nodes that are all alike: each leads on to the
// next by the same factor f, one layer later, and has the same ways out. Those ways need only
// the sum of the run's numerators. So the run is kept as that sum and a queue of what has
// entered it. From one layer to the next, the sum of a run of k nodes is multiplied by f, and
// loses f^k times the oldest entry, which comes out at the far end. That is a sliding window,
// and it takes a few operations in place of k.

import "math/big"

type delay struct {
	positions     []int32 // of the run's nodes; the first stands for them all
	outlet        int32   // the position that follows the last
	edge          int     // which of each node's edges leads on
	factor, power big.Int // f and f^k

	entries []big.Int // a ring, in which the oldest is next
	next    int
	sum     big.Int
}

// A shorter run does not repay the multiplication by f^k.
const shortestDelay = 6

// findDelays sets s.delays, and reports which positions stand behind the first of a run.
func (s *stepper) findDelays(waysIn []int32) (isInner []bool) {
	s.delays, isInner = make([]*delay, len(waysIn)), make([]bool, len(waysIn))
	for _, v := range s.g.whole.order {
		first := s.stage.position[v]
		if _, ends := s.endOf(v); ends || isInner[first] {
			continue
		}
		for edge := range s.g.edges(v) {
			positions, outlet := s.runFrom(first, edge, waysIn)
			if len(positions) < shortestDelay {
				continue
			}
			d := &delay{positions: positions, outlet: outlet, edge: edge, entries: make([]big.Int, len(positions))}
			d.factor.SetUint64(s.factorOf(first, edge))
			s.m.NeedBits(float64(len(positions)) * float64(d.factor.BitLen()-1))
			d.power.Exp(&d.factor, big.NewInt(int64(len(positions))), nil)
			for _, at := range positions[1:] {
				isInner[at] = true
			}
			s.delays[first] = d
			break
		}
	}
	return isInner
}

// runFrom follows an edge from node to node, for as long as they are like the first and it is the only way to the next.
func (s *stepper) runFrom(first int32, edge int, waysIn []int32) (positions []int32, outlet int32) {
	for outlet = first; outlet == first || s.isAlike(first, outlet, edge); {
		e := s.g.edges(s.stage.order[outlet])[edge]
		to := s.stage.position[e.To]
		if !s.stage.moves[e.Reward] || waysIn[to] != 1 {
			break
		}
		positions, outlet = append(positions, outlet), to
	}
	return positions, outlet
}

// isAlike reports whether the edges of two positions differ only in where one of them leads.
func (s *stepper) isAlike(a, b int32, edge int) bool {
	edges, others := s.g.edges(s.stage.order[a]), s.g.edges(s.stage.order[b])
	if _, ends := s.endOf(s.stage.order[b]); ends || len(edges) != len(others) {
		return false
	}
	s.m.Spend(8 * len(edges))
	for i, e := range edges {
		isSameWay := (i == edge || e.To == others[i].To) && s.stage.moves[e.Reward] == s.stage.moves[others[i].Reward]
		if !isSameWay || s.factorOf(a, i) != s.factorOf(b, i) {
			return false
		}
	}
	return true
}

// enter takes in a layer's numerator at the first node, which it leaves 0, and returns the sum of the run.
func (d *delay) enter(numerator *big.Int) *big.Int {
	d.sum.Add(&d.sum, numerator)
	d.entries[d.next], *numerator = *numerator, d.entries[d.next]
	d.next = (d.next + 1) % len(d.entries)
	return &d.sum
}

// advance moves a run on to the next layer.
func (s *stepper) advance(d *delay, next row) {
	d.sum.Mul(&d.sum, &d.factor)
	s.m.Spend(2 + len(d.sum.Bits())*(2+len(d.power.Bits()))/8)
	if oldest := &d.entries[d.next]; oldest.Sign() != 0 {
		out := s.withRoom(&next.numerators[d.outlet]).Mul(oldest, &d.power)
		d.sum.Sub(&d.sum, out)
		oldest.SetUint64(0)
		next.reach(d.outlet)
	}
	if d.sum.Sign() != 0 {
		next.reach(d.positions[0])
	}
}

// unpack gives each of a run's later nodes its own numerator.
func (s *stepper) unpack(d *delay, r row) {
	power := big.NewInt(1)
	for age, at := range d.positions[1:] {
		power.Mul(power, &d.factor)
		entry := &d.entries[(d.next+len(d.entries)-1-age)%len(d.entries)]
		s.m.Spend(2 + len(power.Bits())*(1+len(entry.Bits()))/8)
		if entry.Sign() != 0 {
			r.numerators[at].Mul(entry, power)
			r.reach(at)
		}
	}
}
