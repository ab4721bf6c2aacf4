package search

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/savant/savant/internal/query/fit/curve"
	"github.com/savant/savant/internal/query/fit/formula"
)

// A whole number that is scaled up, as in 0.54 * floor(…) + 3, leaves the readings evenly
// spaced but for their own rounding. The spacing gives the whole numbers back, and then
// there are two tables to solve: from the inputs to them, and from them to the readings.

// lattice is the values origin + k*spacing.
type lattice struct {
	origin, spacing float64
	evidence        float64 // against its fitting by chance, in bits
}

func (s *solver) peelLattice(e effort) {
	if !s.isSharp() {
		return
	}
	found := lattices(curve.Distinct(s.Lo), s.step(), s.typos)
	if len(found) == 0 && e != efforts[0] && !s.isTabled() {
		found = s.narrowLattice()
	}
	for _, l := range found[:min(len(found), e.level)] {
		counts := make([]float64, len(s.Lo))
		for i, y := range s.Lo {
			counts[i] = math.Round((y-l.origin)/l.spacing) + math.Round(l.origin/l.spacing)
		}
		name := fmt.Sprint("lattice ", l.spacing)
		whole := Table{Inputs: s.Inputs, IsChoice: s.IsChoice, Lo: counts, Hi: counts, Step: formula.Whole(1)}
		inners := leading(s.part(name, whole, withCaps|withNesting, 4).solve(e), 12)
		if len(inners) == 0 {
			continue
		}
		s.scaleUp(name, counts, inners)
		// A whole number added inside the rounding is more often added outside.
		if bare, offset := inners[0].SplitOffset(); offset != 0 {
			shifted := formula.Add(formula.Input(0), formula.Int(-offset)).Values([][]float64{counts})
			s.scaleUp(fmt.Sprint(name, offset), shifted, []*formula.Expr{bare})
		}
	}
}

// scaleUp finds how the readings follow from the counts, and puts formulas for those inside.
func (s *solver) scaleUp(name string, counts []float64, inners []*formula.Expr) {
	outer := Table{Inputs: [][]float64{counts}, IsChoice: []bool{false}, Lo: s.Lo, Hi: s.Hi, Step: s.Step}
	straight := efforts[0]
	straight.size, straight.excess = 21, 60
	for _, shell := range leading(s.part(name+" outside", outer, smoothOnly, 0).solve(straight), 6) {
		for _, inner := range inners {
			s.offer(shell.Of(inner))
		}
	}
}

// lattices returns the spacings that nearly all the values keep to, the surest first.
func lattices(values []float64, step float64, typos int) []lattice {
	const fewest, leastEvidence = 5, 12
	if len(values) < fewest {
		return nil
	}
	starts := make([]int, len(values)-1)
	for i := range starts {
		starts[i] = i
	}
	gapAt := func(i int) float64 { return values[i+1] - values[i] }
	slices.SortStableFunc(starts, func(a, b int) int { return cmp.Compare(gapAt(a), gapAt(b)) })
	start := starts[min(typos, len(starts)/4)] // a small gap, but not the smallest, which a typo may have made
	origin, gap := values[start], gapAt(start)
	offsets := make([]float64, len(values))
	for i, y := range values {
		offsets[i] = math.Abs(y - origin)
	}
	slices.Sort(offsets)

	var found []lattice
	for parts := 1.0; parts <= 5000 && gap/parts >= 1.99*step; parts++ {
		for _, slack := range []float64{step, 1e-6 * step} {
			spacing, evidence := followLattice(offsets[1:], (gap-slack)/parts, (gap+slack)/parts, slack, step, typos)
			if evidence -= math.Log2(parts); evidence > leastEvidence {
				found = append(found, lattice{origin, spacing, evidence})
			}
		}
	}
	slices.SortStableFunc(found, func(a, b lattice) int { return cmp.Compare(b.evidence, a.evidence) })
	return slices.CompactFunc(found, func(a, b lattice) bool { return math.Abs(a.spacing/b.spacing-1) < 1e-3 })
}

// narrowLattice returns the likeliest with a spacing of under two steps, if there is one. Such a lattice shows
// only in the values that never come up: floor(7 * n / 6) is never 6 more than a multiple of 7.
func (s *solver) narrowLattice() []lattice {
	const leastEvidence = 8
	rows := float64(min(len(s.Lo), 3*len(curve.Distinct(s.Lo))))
	best := lattice{evidence: leastEvidence}
	for _, factor := range curve.Frequencies() {
		evidence := rows*math.Log2(factor.Float()) - factor.Bits()
		for offset := int64(0); offset < factor.N && factor.Float() < 2 && evidence > best.evidence; offset++ {
			strays := 0
			for _, y := range s.Lo {
				// The least multiple of N that reaches D times the reading must come before that of the next reading.
				if target := (int64(math.Round(y/s.step())) - offset) * factor.D; (factor.N-target%factor.N)%factor.N >= factor.D {
					strays++
				}
			}
			if net := evidence - math.Log2(float64(factor.N))*float64(min(offset, 1)) - 8*float64(strays); net > best.evidence {
				middle := float64(offset) - float64(factor.D-1)/float64(2*factor.D) // between the most and the least that is rounded off
				best = lattice{middle * s.step(), factor.Float() * s.step(), net}
			}
		}
	}
	if best.spacing == 0 {
		return nil
	}
	return []lattice{best}
}

// followLattice narrows a spacing from lo to hi by ever larger offsets, each within slack of one of its multiples.
func followLattice(offsets []float64, lo, hi, slack, step float64, typos int) (spacing, evidence float64) {
	evidence = -math.Log2(lo / step) // the gap that the spacing came from is no evidence for it
	for _, offset := range offsets {
		first, last := math.Ceil((offset-slack)/hi), math.Floor((offset+slack)/lo)
		switch {
		case first > last:
			if typos--; typos < 0 {
				return 0, 0
			}
			evidence -= 6
		case first == last && first > 0:
			evidence += max(0, math.Log2(lo/max(step, 2*slack+first*(hi-lo))))
			lo, hi = max(lo, (offset-slack)/first), min(hi, (offset+slack)/first)
		}
	}
	return (lo + hi) / 2, evidence
}
