package optimum

// Dominance. One candidate stands for another if it has as much of each total that helps, as little of each that harms, and
// the same of each that may do either. Any build is then matched or beaten by one of items that nothing stands for, so only those
// are searched. Who stands for whom is kept as a forest, down which a build only gets worse. So every build that is
// in the running can be reached from one that was searched, through builds that are in the running too.

import (
	"slices"

	"github.com/savant/savant/internal/query/optimum/formula"
)

// group is one unknown, whose candidates are its values, or two groups, whose candidates are the pairs of their items.
type group struct {
	unknown     int
	left, right *group

	items   []int32     // the candidates that nothing stands for
	columns [][]float64 // for each total, the contribution of each item; nil if there is none
	// The forest. Each holds a candidate plus 1, or 0 for none.
	firstChild, nextSibling []int32
}

// separateGroups returns a group for each unknown, with all of its values.
func (s *search) separateGroups() []*group {
	groups := make([]*group, len(s.Unknowns))
	for unknown, values := range s.Unknowns {
		g := &group{unknown: unknown, items: upTo(len(values))}
		for _, total := range s.tape.Totals {
			g.columns = append(g.columns, total.Columns[unknown])
		}
		groups[unknown] = g
	}
	return groups
}

func upTo(count int) []int32 {
	numbers := make([]int32, count)
	for i := range numbers {
		numbers[i] = int32(i)
	}
	return numbers
}

// halves returns the candidates of the two groups that make up one of g's.
func (g *group) halves(candidate int32) (left, right int32) {
	count := int32(len(g.right.items))
	return g.left.items[candidate/count], g.right.items[candidate%count]
}

// choose writes a candidate into a build's choices.
func (g *group) choose(choices []int, candidate int32) {
	if g.left == nil {
		choices[g.unknown] = int(candidate)
		return
	}
	left, right := g.halves(candidate)
	g.left.choose(choices, left)
	g.right.choose(choices, right)
}

// reduce sets aside what is dominated as far as some goals and the constraints go, and joins groups where that pays.
func (s *search) reduce(goals ...formula.Place) {
	trends := s.trends(goals)
	// Where the tape has no close bounds, dominance is all that there is, and is worth far more work.
	limits := sieveLimits{candidates: 1 << 19, items: 1 << 12, comparisons: 1 << 23}
	if !s.tape.IsFormula(s.goal()) || !s.tape.IsFormula(s.tape.Condition) {
		limits = sieveLimits{candidates: 1 << 23, items: 1 << 19, comparisons: 1 << 28}
	}
	for i, g := range s.groups {
		sifted := &group{unknown: g.unknown}
		if s.sift(sifted, g, &group{items: []int32{0}, columns: make([][]float64, len(trends))}, trends, limits) {
			s.groups[i] = sifted
		}
	}
	slices.SortStableFunc(s.groups, func(a, b *group) int { return len(b.items) - len(a.items) })
	joined := []*group{s.groups[0]}
	for _, g := range s.groups[1:] {
		const fewItems = 16
		last := joined[len(joined)-1]
		pair := &group{left: last, right: g}
		worthwhile := limits
		worthwhile.items = min(limits.items, max(len(last.items)*len(g.items)*3/4, len(last.items), fewItems))
		if s.sift(pair, last, g, trends, worthwhile) {
			joined[len(joined)-1] = pair
		} else {
			joined = append(joined, g)
		}
	}
	s.groups = joined
}

// trends says how each total moves the goals and the constraints, among the builds that are still of interest.
// The range of each total is first narrowed to those builds. To leave it is as bad as to make a goal worse.
func (s *search) trends(goals []formula.Place) []formula.Trend {
	ranges := s.wholeBox().totals(nil)
	trends := make([]formula.Trend, len(ranges))
	for total := range ranges {
		s.narrow(ranges, total, trends)
	}
	s.tape.Evaluate(ranges)
	for _, goal := range goals {
		s.tape.AddTrends(goal, trends)
	}
	for _, c := range s.constraints {
		if s.tape.Range(c.place).Lo+c.offset < 0 {
			s.tape.AddTrends(c.place, trends)
		}
	}
	return trends
}

// narrow cuts from each end of a total's range as much as holds no build of interest.
func (s *search) narrow(ranges []formula.Interval, total int, trends []formula.Trend) {
	const halvings = 12
	if !s.tape.Totals[total].IsWhole() {
		return
	}
	isBarren := func(part formula.Interval) bool {
		whole := ranges[total]
		ranges[total] = part
		defer func() { ranges[total] = whole }()
		return !s.mayHoldBuild(ranges)
	}
	r := &ranges[total]
	for range halvings {
		for cut := int64(r.Width() / 2); r.Width() > 0; cut /= 2 {
			low, high := formula.Interval{Lo: r.Lo, Hi: r.Lo + float64(cut)}, formula.Interval{Lo: r.Hi - float64(cut), Hi: r.Hi}
			if isBarren(low) {
				r.Lo, trends[total] = low.Hi+1, trends[total]|formula.Rises
				break
			}
			if isBarren(high) {
				r.Hi, trends[total] = high.Lo-1, trends[total]|formula.Falls
				break
			}
			if cut == 0 {
				return
			}
		}
	}
}

type sieveLimits struct{ candidates, items, comparisons int }

// sieve keeps the candidates that nothing stands for.
type sieve struct {
	*group
	classes     map[string]*class
	count       int
	comparisons int
}

// class holds the candidates that agree on every total that may move a result either way.
type class struct {
	candidates []int32
	merits     []float64 // the other totals of each, turned so that more is better
}

// sift fills in a group from the pairs of the items of two others. It reports whether that stayed within the limits.
func (s *search) sift(g, left, right *group, trends []formula.Trend, limits sieveLimits) bool {
	count := len(left.items) * len(right.items)
	if count > limits.candidates {
		return false
	}
	g.firstChild, g.nextSibling = make([]int32, count), make([]int32, count)
	contribution := func(total, candidate int) (sum float64) {
		if column := left.columns[total]; column != nil {
			sum += column[candidate/len(right.items)]
		}
		if column := right.columns[total]; column != nil {
			sum += column[candidate%len(right.items)]
		}
		return sum
	}
	var present []int
	for total := range trends {
		if left.columns[total] != nil || right.columns[total] != nil {
			present = append(present, total)
		}
	}
	kept := sieve{group: g, classes: map[string]*class{}}
	var merits, fixed []float64
	var key []byte
	for candidate := range count {
		merits, fixed = merits[:0], fixed[:0]
		for _, total := range present {
			switch trends[total] {
			case formula.Rises:
				merits = append(merits, contribution(total, candidate))
			case formula.Falls:
				merits = append(merits, -contribution(total, candidate))
			case formula.Rises | formula.Falls:
				fixed = append(fixed, contribution(total, candidate))
			}
		}
		key = floatsKey(key[:0], fixed)
		before := kept.comparisons
		kept.add(int32(candidate), key, merits)
		s.meter.Spend(5 + (kept.comparisons-before)/2)
		if kept.comparisons > limits.comparisons || kept.count > 2*limits.items && g.left != nil {
			return false
		}
	}
	for _, c := range kept.classes {
		g.items = append(g.items, c.candidates...)
	}
	slices.Sort(g.items)
	g.columns = make([][]float64, len(trends))
	for _, total := range present {
		for _, candidate := range g.items {
			g.columns[total] = append(g.columns[total], contribution(total, int(candidate)))
		}
	}
	return g.left == nil || kept.count <= limits.items
}

func (v *sieve) add(candidate int32, key []byte, merits []float64) {
	c := v.classes[string(key)]
	if c == nil {
		c = &class{}
		v.classes[string(key)] = c
	}
	width := len(merits)
	// The latest are the likeliest to dominate, as candidates that come together have one half in common.
	for i := len(c.candidates) - 1; i >= 0; i-- {
		v.comparisons++
		known := c.merits[i*width : (i+1)*width]
		if dominates(known, merits) {
			v.adopt(c.candidates[i], candidate)
			c.swap(i, len(c.candidates)-1, width)
			return
		}
		if dominates(merits, known) {
			v.adopt(candidate, c.candidates[i])
			last := len(c.candidates) - 1
			c.swap(i, last, width)
			c.candidates, c.merits = c.candidates[:last], c.merits[:last*width]
			v.count--
		}
	}
	c.candidates, c.merits = append(c.candidates, candidate), append(c.merits, merits...)
	v.count++
}

func (c *class) swap(i, j, width int) {
	c.candidates[i], c.candidates[j] = c.candidates[j], c.candidates[i]
	for k := range width {
		c.merits[i*width+k], c.merits[j*width+k] = c.merits[j*width+k], c.merits[i*width+k]
	}
}

func dominates(a, b []float64) bool {
	for i, x := range a {
		if x < b[i] {
			return false
		}
	}
	return true
}

func (g *group) adopt(parent, child int32) {
	g.firstChild[parent], g.nextSibling[child] = child+1, g.firstChild[parent]
}

// leaf is a build of items: a candidate of each group.
type leaf struct {
	candidates []int32
	choices    []int
}

// restore tries all that a build stands for.
func (s *search) restore(l leaf) {
	builds := [][]int{l.choices}
	for i, g := range s.groups {
		builds = s.crossed(builds, s.variants(g, l.candidates[i], l.choices))
	}
}

// variants returns a build, and then those in the running that have something in one group that its candidate there stands for.
func (s *search) variants(g *group, candidate int32, choices []int) [][]int {
	builds := [][]int{choices}
	if g.left != nil {
		left, right := g.halves(candidate)
		builds = s.crossed(s.variants(g.left, left, choices), s.variants(g.right, right, choices))
	}
	if g.firstChild == nil {
		return builds
	}
	worse := slices.Clone(choices)
	for child := g.firstChild[candidate]; child != 0; child = g.nextSibling[child-1] {
		g.choose(worse, child-1)
		if s.admits(worse) {
			builds = append(builds, s.variants(g, child-1, slices.Clone(worse))...)
		}
	}
	return builds
}

// crossed combines two lists of variants, of which each starts with the same build and changes its own unknowns.
func (s *search) crossed(these, those [][]int) [][]int {
	builds := slices.Concat(these, those[1:])
	both := slices.Clone(these[0])
	for _, this := range these[1:] {
		if len(those) == 1 || !s.admits(this) {
			continue
		}
		for _, that := range those[1:] {
			for unknown, choice := range that {
				if both[unknown] = choice; choice == those[0][unknown] {
					both[unknown] = this[unknown]
				}
			}
			if s.admits(both) {
				builds = append(builds, slices.Clone(both))
			}
		}
	}
	return builds
}
