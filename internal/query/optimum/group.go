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
	unknowns    []int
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
		g := &group{unknowns: []int{unknown}, items: upTo(len(values))}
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
		choices[g.unknowns[0]] = int(candidate)
		return
	}
	left, right := g.halves(candidate)
	g.left.choose(choices, left)
	g.right.choose(choices, right)
}

// reduce sets aside what is dominated as far as some goals and the constraints go, and joins groups where that pays.
// It reports whether any build is left.
func (s *search) reduce(goals ...formula.Place) bool {
	if !s.findTrends(goals) {
		return false
	}
	// Where the tape has no close bounds, dominance is all that there is, and is worth far more work.
	limits := sieveLimits{candidates: 1 << 19, items: 1 << 12, comparisons: 1 << 23}
	if !s.tape.IsFormula(s.goal()) || !s.tape.IsFormula(s.tape.Condition) {
		limits = sieveLimits{candidates: 1 << 23, items: 1 << 19, comparisons: 1 << 28}
	}
	nothing := &group{items: []int32{0}, columns: make([][]float64, len(s.totals))}
	for i, g := range s.groups {
		sifted := &group{unknowns: g.unknowns}
		if s.sift(sifted, g, nothing, limits) {
			s.groups[i] = sifted
		}
		if len(s.groups[i].items) == 0 {
			return false
		}
	}
	// A rule between two unknowns, as that they differ, hinders dominance until they are in one group.
	for _, c := range s.constraints {
		var bound []int
		for i, g := range s.groups {
			if slices.ContainsFunc(c.unknowns, g.has) {
				bound = append(bound, i)
			}
		}
		if len(bound) == 2 && s.join(bound[0], bound[1], limits) && len(s.groups[bound[0]].items) == 0 {
			return false
		}
	}
	// The largest group comes last, when joining it settles every constraint.
	slices.SortStableFunc(s.groups, func(a, b *group) int { return len(a.items) - len(b.items) })
	for i := 0; i+1 < len(s.groups); {
		if !s.join(i, i+1, limits) {
			i++
		} else if len(s.groups[i].items) == 0 {
			return false
		}
	}
	return true
}

// join makes one group of two, in the place of the first, if that sets enough of their pairs aside.
func (s *search) join(first, second int, limits sieveLimits) bool {
	const fewItems = 16
	left, right := s.groups[first], s.groups[second]
	pair := &group{unknowns: slices.Concat(left.unknowns, right.unknowns), left: left, right: right}
	limits.items = min(limits.items, max(len(left.items)*len(right.items)*3/4, len(left.items), len(right.items), fewItems))
	if !s.sift(pair, left, right, limits) {
		return false
	}
	s.groups[first] = pair
	s.groups = slices.Delete(s.groups, second, second+1)
	return true
}

func (g *group) has(unknown int) bool { return slices.Contains(g.unknowns, unknown) }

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
				both[unknown] = choice
				if choice == those[0][unknown] {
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
