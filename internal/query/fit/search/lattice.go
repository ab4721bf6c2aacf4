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

// lattices looks for a whole number that is scaled up.
type lattices struct{}

func (lattices) String() string { return "scaled whole numbers" }

func (lattices) propose(s *solver, r round) {
	if !s.isSharp() {
		return
	}
	found := findLattices(curve.Distinct(s.Lo), s.step(), s.typos)
	for _, l := range leading(found, 1+r.level) {
		counts := make([]float64, len(s.Lo))
		for i, y := range s.Lo {
			counts[i] = math.Round((y-l.origin)/l.spacing) + math.Round(l.origin/l.spacing)
		}
		name := fmt.Sprint("lattice ", l.spacing)
		whole := s.of(counts)
		whole.Step = formula.Whole(1)
		inners := leading(s.part(name, whole, 4, caps{}, innerRoundings{}).solve(r), 12)
		if len(inners) == 0 {
			continue
		}
		s.scaleUp(name, counts, inners)
		// A whole number added inside the rounding is more often added outside.
		if bare, offset := inners[0].SplitOffset(); offset != 0 {
			shifted := formula.Input(0).Plus(-offset).Values([][]float64{counts})
			s.scaleUp(fmt.Sprint(name, offset), shifted, []*formula.Expr{bare})
		}
	}
}

// scaleUp finds how the readings follow from the counts, and puts formulas for those inside.
func (s *solver) scaleUp(name string, counts []float64, inners []*formula.Expr) {
	straight := rounds[0]
	straight.size, straight.excess = 21, 60
	for _, shell := range leading(s.part(name+" outside", s.over(counts), 0).solve(straight), 6) {
		for _, inner := range inners {
			s.offer(shell.Of(inner))
		}
	}
}

// findLattices returns the spacings that nearly all the values keep to, the surest first.
func findLattices(values []float64, step float64, typos int) []lattice {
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
			evidence -= math.Log2(parts)
			if evidence > leastEvidence {
				found = append(found, lattice{origin, spacing, evidence})
			}
		}
	}
	slices.SortStableFunc(found, func(a, b lattice) int { return cmp.Compare(b.evidence, a.evidence) })
	return slices.CompactFunc(found, func(a, b lattice) bool { return math.Abs(a.spacing/b.spacing-1) < 1e-3 })
}

// followLattice narrows a spacing from lo to hi by ever larger offsets, each within slack of one of its multiples.
func followLattice(offsets []float64, lo, hi, slack, step float64, typos int) (spacing, evidence float64) {
	evidence = -math.Log2(lo / step) // the gap that the spacing came from is no evidence for it
	for _, offset := range offsets {
		first := math.Ceil((offset - slack) / hi)
		last := math.Floor((offset + slack) / lo)
		switch {
		case first > last:
			typos--
			if typos < 0 {
				return 0, 0
			}
			evidence -= 6
		case first == last && first > 0:
			evidence += max(0, math.Log2(lo/max(step, 2*slack+first*(hi-lo))))
			lo = max(lo, (offset-slack)/first)
			hi = min(hi, (offset+slack)/first)
		}
	}
	return (lo + hi) / 2, evidence
}
