package markov

// A fast path for the commonest layers: one counter, such as turns, that rises
// by one fixed amount, with no cycle within a layer.
//
// Most of the time of an exact flow goes into dividing by each roll's total.
// Here every layer is alike, so the denominators can be settled beforehand.
// Let d(v) be a common multiple of the products of totals along the paths to v
// within a layer, and L the same for the paths out of a layer. The weight at v
// in layer k is kept as a numerator over L^k * d(v). Each edge then multiplies
// by one fixed word, and nothing is ever divided. What several edges would multiply
// by the same word on the way to the same node is added up first, and multiplied once.
// And a node with only one way in leaves that way's factor owing, for as long as a word
// holds what is owed, so that along a run of such nodes the numerator is just handed on.
// A run of nodes that are all alike takes less still (delays.go).

import (
	"math/big"
	"math/bits"
	"slices"

	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/base/value"
)

type stepper struct {
	*flow[scaled]
	math   *exact
	stage  *stage
	rise   num.Num  // of the counter's distance, from one layer to the next
	scale  []uint64 // d, by position
	whole  uint64   // L, which every d divides
	owed   []uint64 // by position: the factor that its numerator lacks
	links  [][]link // by position; nil where the flow ends
	sums   [][]sum  // by position
	delays []*delay // by the position of their first node
	slots  int32    // numerators in a row: one for each position, and then one for each sum
}

type link struct {
	to, slot int32
	onward   bool     // to the next layer
	isOnly   bool     // nothing else leads to its slot
	factor   *big.Int // nil for 1
}

// sum is a slot that is multiplied on its way to a position.
type sum struct {
	slot   int32
	factor *big.Int
}

// row is the numerators of one layer, with a bit set for each position that something has reached.
type row struct {
	numerators []big.Int
	used       []uint64
}

func (r row) reach(position int32) { r.used[position/64] |= 1 << (position % 64) }

// Fewer layers than this do not repay the preparation.
const fewSteps = 4

// newStepper returns nil unless the fast path applies to a flow that begins in the given layer.
func newStepper(f *flow[scaled], math *exact, first *layer[scaled]) *stepper {
	if first.moves == nil || first.hasCycle() {
		return nil
	}
	s := &stepper{flow: f, math: math, stage: first.stage}
	var listed *counter
	for i := range f.counters {
		c := &f.counters[i]
		switch isListed := !first.at[i].Absorbs(); {
		case !isListed && c.Moments == 0:
		case !isListed, listed != nil && (c.Counter != listed.Counter || !c.endless || !listed.endless):
			return nil
		default:
			listed = c
		}
	}
	for _, amounts := range f.g.rewards {
		if gain := amounts[listed.Counter].Mul(listed.sign); s.rise.IsZero() {
			s.rise = gain
		} else if !gain.IsZero() && gain.Cmp(s.rise) != 0 {
			return nil
		}
	}
	if s.rise.Cmp(num.Num{}) <= 0 || !s.isListed(first, fewSteps) || !s.findScales() || !s.findLinks() {
		return nil
	}
	return s
}

// isListed reports whether the layer that many steps on comes before any limit or deadline.
func (s *stepper) isListed(first *layer[scaled], steps int64) bool {
	for i, c := range s.counters {
		if !first.at[i].Absorbs() && !c.endless && s.rise.Mul(num.Int(steps)).Cmp(c.limit) >= 0 {
			return false
		}
	}
	return s.query.Deadline == 0 || steps < s.query.Deadline
}

// endOf returns the end that the weight at v belongs to, if it has come to one.
func (s *stepper) endOf(v Node) (Node, bool) {
	if s.g.absorbers[v] == Never && s.query.Deadline == 0 {
		return Never, true
	}
	return v, s.g.isAbsorbing(v)
}

// findScales reports false if a denominator does not fit in a word, or a node leads to itself.
func (s *stepper) findScales() bool {
	s.scale, s.whole = make([]uint64, len(s.stage.order)), 1
	for at, v := range s.stage.order {
		s.scale[at] = max(s.scale[at], 1)
		total := s.g.rollAt(v).total
		over, out := bits.Mul64(s.scale[at], total.Uint64())
		if over != 0 || !total.IsUint64() || !widen(&s.whole, out) {
			return false
		}
		for _, e := range s.g.edges(v) {
			if !s.stage.moves[e.Reward] && (e.To == v || !widen(&s.scale[s.stage.position[e.To]], out)) {
				return false
			}
		}
	}
	return true
}

// widen makes *multiple a multiple of n, unless that overflows. Zero counts as 1.
func widen(multiple *uint64, n uint64) bool {
	a, b := max(*multiple, 1), n
	for b != 0 {
		a, b = b, a%b
	}
	over, wide := bits.Mul64(max(*multiple, 1)/a, n)
	*multiple = wide
	return over == 0
}

// factorOf returns the word that the i-th edge from a position multiplies by, or 0 if no word holds that.
func (s *stepper) factorOf(at int32, i int) uint64 {
	v := s.stage.order[at]
	r, e := s.g.rollAt(v), s.g.edges(v)[i]
	out, to := s.scale[at]*r.total.Uint64(), s.scale[s.stage.position[e.To]]
	if !s.stage.moves[e.Reward] {
		return to / out * r.weights[i].Uint64()
	}
	return timesOrZero(s.whole/out*r.weights[i].Uint64(), to)
}

func timesOrZero(a, b uint64) uint64 {
	if over, product := bits.Mul64(a, b); over == 0 {
		return product
	}
	return 0
}

// survey counts the ways into each position, and finds the largest factor out of it. It reports false if some factor is too large.
func (s *stepper) survey() (waysIn []int32, largest []uint64, fits bool) {
	waysIn, largest = make([]int32, len(s.stage.order)), make([]uint64, len(s.stage.order))
	waysIn[s.stage.position[0]]++
	for at, v := range s.stage.order {
		if _, ends := s.endOf(v); ends {
			continue
		}
		s.m.Spend(8 * len(s.g.edges(v)))
		for i, e := range s.g.edges(v) {
			factor := s.factorOf(int32(at), i)
			if factor == 0 {
				return nil, nil, false
			}
			waysIn[s.stage.position[e.To]]++
			largest[at] = max(largest[at], factor)
		}
	}
	return waysIn, largest, true
}

func (s *stepper) findLinks() bool {
	waysIn, largest, fits := s.survey()
	if !fits {
		return false
	}
	s.links, s.owed = make([][]link, len(s.stage.order)), slices.Repeat([]uint64{1}, len(s.stage.order))
	factors, isInner := map[uint64]*big.Int{1: nil}, s.findDelays(waysIn)
	for _, v := range s.g.whole.order { // in which a node with one way in comes after that way
		at := s.stage.position[v]
		if _, ends := s.endOf(v); ends || isInner[at] {
			continue
		}
		s.links[at] = make([]link, 0, len(s.g.edges(v)))
		for i, e := range s.g.edges(v) {
			if d := s.delays[at]; d != nil && i == d.edge {
				continue
			}
			to, factor := s.stage.position[e.To], s.factorOf(at, i)*s.owed[at]
			if waysIn[to] == 1 && s.links[to] == nil && s.delays[to] == nil && timesOrZero(factor, largest[to]) != 0 {
				s.owed[to], factor = factor, 1
			}
			if _, known := factors[factor]; !known {
				factors[factor] = new(big.Int).SetUint64(factor)
			}
			s.links[at] = append(s.links[at], link{to: to, slot: to, onward: s.stage.moves[e.Reward], isOnly: waysIn[to] == 1, factor: factors[factor]})
		}
		if i, last := slices.IndexFunc(s.links[at], link.handsOn), len(s.links[at])-1; i >= 0 {
			s.links[at][i], s.links[at][last] = s.links[at][last], s.links[at][i]
		}
	}
	s.findSums()
	return true
}

// handsOn reports whether the link, if it is a node's last, can take the numerator itself.
func (l link) handsOn() bool { return l.isOnly && l.factor == nil }

func (s *stepper) findSums() {
	s.sums, s.slots = make([][]sum, len(s.links)), int32(len(s.links))
	first := map[sum]*link{}
	for _, links := range s.links {
		s.m.Spend(8 * len(links))
		for i := range links {
			l := &links[i]
			key := sum{l.to, l.factor}
			switch earlier := first[key]; {
			case l.factor == nil:
			case earlier == nil:
				first[key] = l
			case earlier.factor != nil:
				s.sums[l.to] = append(s.sums[l.to], sum{s.slots, l.factor})
				earlier.slot, earlier.factor = s.slots, nil
				s.slots++
				fallthrough
			default:
				l.slot, l.factor = earlier.slot, nil
			}
		}
	}
}

// run takes the flow through all but the last of its listed layers, and leaves that one waiting.
func (s *stepper) run(first *layer[scaled]) {
	n := len(s.stage.order)
	now := row{make([]big.Int, s.slots), make([]uint64, (n+63)/64)}
	next := row{make([]big.Int, s.slots), make([]uint64, (n+63)/64)}
	start, whole := s.stage.position[0], new(big.Int).SetUint64(s.whole)
	now.numerators[start].SetUint64(s.scale[start])
	now.reach(start)
	s.math.beginEpoch(whole)
	distances, steps := first.at, int64(0)
	for ; s.isListed(first, steps+1); steps++ {
		if !s.step(now, next, distances) {
			return
		}
		s.math.beginEpoch(whole)
		now, next, distances = next, now, s.after(distances)
		s.m.NeedBytes(float64(2*int(s.slots)+len(s.endings)) * float64(s.Bytes()))
		s.m.Report("counting", steps, s.query.Deadline)
	}
	for _, d := range s.delays {
		if d != nil {
			s.unpack(d, now)
		}
	}
	last := s.layerAt(distances)
	for at := range int32(n) {
		if now.used[at/64]&(1<<(at%64)) != 0 {
			s.Add(&s.cells(last, at)[0], s.rescaled(s.total(now, at), at))
		}
	}
}

func (s *stepper) after(distances []value.Value) []value.Value {
	next := make([]value.Value, len(distances))
	for i, v := range distances {
		next[i] = v
		if distance, listed := v.Num(); listed {
			next[i] = value.Number(distance.Add(s.rise))
		}
	}
	return next
}

// rescaled turns the numerator at a position into a number over the shared denominator, L^(k+1).
func (s *stepper) rescaled(numerator *big.Int, at int32) *scaled {
	s.share.numerator.Mul(numerator, s.math.factor.SetUint64(s.whole/s.scale[at]))
	if s.owed[at] != 1 {
		s.share.numerator.Mul(&s.share.numerator, s.math.factor.SetUint64(s.owed[at]))
	}
	s.share.epoch = s.math.now()
	return &s.share
}

// step empties one layer, and reports whether anything went on to the next.
func (s *stepper) step(now, next row, distances []value.Value) (wentOn bool) {
	s.layerID(distances) // which counts toward the limits
	report, cost := s.reportedAs(distances), 2+s.Bytes()/64
	for word := range now.used {
		for ; now.used[word] != 0; now.used[word] &= now.used[word] - 1 {
			at := int32(word*64 + bits.TrailingZeros64(now.used[word]))
			from, d := s.total(now, at), s.delays[at]
			if d != nil {
				from = d.enter(from)
			}
			if s.links[at] == nil {
				end, _ := s.endOf(s.stage.order[at])
				s.Add(&s.ending(end, report)[0], s.rescaled(from, at))
			}
			for i, l := range s.links[at] {
				to := &now
				if l.onward {
					to, wentOn = &next, true
				}
				to.reach(l.to)
				if into := &to.numerators[l.slot]; i == len(s.links[at])-1 && l.handsOn() {
					*into, *from = *from, *into
				} else {
					s.math.addTimes(s.withRoom(into), from, l.factor)
				}
			}
			if d != nil {
				s.advance(d, next)
				wentOn = true
			} else {
				from.SetUint64(0)
			}
			s.m.Spend(cost * len(s.links[at]))
		}
	}
	return wentOn
}

// withRoom lets a numerator grow by a good share at once. By itself it would move every few layers.
func (s *stepper) withRoom(x *big.Int) *big.Int {
	if words := len(s.math.denominator.Bits()) + 2; cap(x.Bits()) < words {
		x.SetBits(append(make([]big.Word, 0, words+words/2), x.Bits()...))
	}
	return x
}

// total empties a position's sums into its numerator, and returns that.
func (s *stepper) total(r row, at int32) *big.Int {
	for _, sum := range s.sums[at] {
		s.math.addTimes(s.withRoom(&r.numerators[at]), &r.numerators[sum.slot], sum.factor)
		r.numerators[sum.slot].SetUint64(0)
	}
	return &r.numerators[at]
}
