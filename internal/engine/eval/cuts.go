package eval

import (
	"slices"

	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/lang/analysis"
	"github.com/savant/savant/internal/lang/ir"
	"github.com/savant/savant/internal/prob/pool"
)

// cuts is the classes of whole numbers that the tests of a walk's variable can tell apart.
type cuts struct {
	tests  *analysis.Tests
	growth ir.Growth

	// The numbers up to bottom are alike, and so are those from top on. Each is pool.Far away if there is no such point.
	bottom, top int64
	// edges holds the first number of each class in between, or is nil if those are all distinct.
	edges []int64
}

// evaluate finds the classes for the present values of all that the tests read.
func (c *cuts) evaluate(isWanted bool) {
	c.forget()
	if !isWanted {
		return
	}
	small := func(x num.Num) (int64, bool) {
		n, fits := x.Int64()
		return n, fits && n == int64(int32(n))
	}
	p := c.tests.Partition()
	top, hasTop := small(p.High.First())
	hasTop = hasTop && p.High.IsConstant()
	if hasTop {
		c.top = top
	}
	depth, hasBottom := small(p.Low.First())
	hasBottom = hasBottom && p.Low.IsConstant()
	if hasBottom {
		c.bottom = min(-depth, c.top)
	}
	if p.Dense || !hasTop || !hasBottom {
		return
	}
	edges := []int64{c.bottom + 1}
	for _, cut := range p.Cuts {
		reached, fits := small(cut.Round(num.Ceil))
		passed, isExact := small(cut.Round(num.Floor))
		if !fits || !isExact {
			return
		}
		edges = append(edges, reached, passed+1)
	}
	slices.Sort(edges)
	c.edges = slices.Compact(edges)
}

// forget leaves every number in a class of its own.
func (c *cuts) forget() { c.bottom, c.top, c.edges = -pool.Far, pool.Far, nil }

// merges reports whether c, which may be nil, has any numbers alike.
func (c *cuts) merges() bool { return c != nil && (c.bottom != -pool.Far || c.top != pool.Far) }

// representative returns the one number that is kept for the class of n.
func (c *cuts) representative(n int64) int64 {
	switch {
	case n >= c.top && c.top != pool.Far:
		return c.top
	case c.growth != ir.Steady:
		return n
	case n <= c.bottom && c.bottom != -pool.Far:
		return c.bottom
	}
	i, isEdge := slices.BinarySearch(c.edges, n)
	if isEdge || i == 0 {
		return n
	}
	return c.edges[i-1]
}

// representativeCount is representative for a count of dice. Counts that are alike with 0 become 0,
// since any other count in a tail leaves the loop undecided.
func (c *cuts) representativeCount(n int) int {
	if kept := c.representative(int64(n)); kept != c.representative(0) {
		return int(kept)
	}
	return 0
}
