package unknown

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/lang/ir"
	"github.com/savant/savant/internal/query/fit/formula"
	"github.com/savant/savant/internal/query/fit/linear"
	"github.com/savant/savant/internal/query/fit/readings"
)

// island is a connected set of points that fit: the farthest of them downwards, and upwards, in each unknown.
type island [][2][]float64

func (i island) holds(point []float64) bool {
	for k, ends := range i {
		if point[k] < ends[0][k] || point[k] > ends[1][k] {
			return false
		}
	}
	return true
}

// searchRanges finds each unknown's ranges, and returns the simplest values that fit together. It searches on a sample
// of the rows, and again with every row that objects to the answer, until none does. That is Clarkson's algorithm.
func (t *trial) searchRanges(r *Result) []value.Value {
	const sampled = 300
	rows := rand.New(rand.NewPCG(7, 8)).Perm(len(t.cells))
	searched := min(len(rows), sampled)
	typos := t.typos(searched)
	for {
		g := t.newRegion(rows[:searched])
		point, fits := g.enter(min(typos, t.typos(len(rows))))
		var simplest []value.Value
		var islands []island
		if fits {
			simplest, islands = g.survey(point)
		}
		r.Fits = simplest != nil
		r.Unknowns, r.islands = t.ranges(islands), islands
		if !r.Fits {
			for _, x := range point {
				simplest = append(simplest, value.Number(formula.Roughly(x, 1e-5).Num()))
			}
			return simplest
		}
		before := searched
		for _, values := range append(g.extremes(islands), simplest) {
			t.set(values)
			for i := searched; i < len(rows) && !t.work.Exhausted(); i++ {
				if !t.matches(rows[i]) {
					rows[searched], rows[i] = rows[i], rows[searched]
					searched++
				}
			}
		}
		if searched == before || t.work.Exhausted() {
			return simplest
		}
		typos += searched - before
	}
}

// extremes returns the points at the islands' edges.
func (g *region) extremes(islands []island) (all [][]value.Value) {
	for _, ends := range slices.Concat(islands...) {
		for _, point := range ends {
			if !math.IsInf(floats.Sum(point), 0) {
				all = append(all, g.values(point))
			}
		}
	}
	return all
}

// enter returns a point that fits, dropping up to so many rows as typos, or else the point that comes nearest.
func (g *region) enter(typos int) (_ []float64, fits bool) {
	nearest := g.nearest()
	point := g.inside(nearest)
	if point == nil {
		nearest = g.best(append(g.restarts(nearest, 16), nearest))
		point = g.inside(nearest)
	}
	for ; point == nil && typos > 0 && !g.work.Exhausted(); typos-- {
		errors := g.errors(nearest, g.kept)
		worst := max(linear.Largest(errors), slices.IndexFunc(errors, math.IsNaN))
		g.kept = slices.Delete(g.kept, worst, worst+1)
		point = g.reach(nearest)
	}
	if point == nil {
		return nearest, false
	}
	return point, true
}

// reach returns a point that fits, near the given one or where a descent from it ends, or nil.
func (g *region) reach(point []float64) []float64 {
	found := g.inside(point)
	if found == nil {
		return g.inside(g.descend(point, longDescent))
	}
	return found
}

// survey returns the island of a point that fits, any others that restarts lead to, and the simplest values in them all.
func (g *region) survey(point []float64) (simplest []value.Value, islands []island) {
	visit := func(point []float64) {
		if point == nil || slices.ContainsFunc(islands, func(i island) bool { return i.holds(point) }) {
			return
		}
		found := g.islandOf(point)
		values := g.simplest(point)
		if values == nil {
			return // it holds no values of the unknowns' domains
		}
		islands = append(islands, found)
		if simplest == nil || lengthOf(values) < lengthOf(simplest) {
			simplest = values
		}
	}
	visit(point)
	for _, start := range g.restarts(point, 1) {
		visit(g.land(start))
	}
	return simplest, islands
}

// islandOf returns the island of a point that fits.
func (g *region) islandOf(point []float64) (found island) {
	for k := range point {
		found = append(found, [2][]float64{g.edge(point, k, -1), g.edge(point, k, 1)})
	}
	return found
}

// land is reach for a point that is unlikely to lead anywhere. It gives up early.
func (g *region) land(point []float64) []float64 {
	few := g.sketch()
	point = few.descend(point, shortDescent)
	if few.misfit(point) > float64(len(few.kept)) {
		return nil
	}
	return g.inside(point)
}

// edge returns the point that fits and goes farthest one way in an unknown, which is infinite there if it has no bound.
// It goes on until neither a larger ellipsoid finds more, nor a leap that the other unknowns make up for, as b can for a in a * b.
func (g *region) edge(point []float64, k int, way float64) []float64 {
	start := point[k]
	lo, hi := g.constants[k].bounds()
	for enlarged := 1.0; enlarged < 1e7; enlarged *= 8 {
		far := g.push(point, k, way, enlarged)
		leap := slices.Clone(far)
		leap[k] = max(lo, min(hi, far[k]+3*way*math.Abs(far[k])))
		if landed := g.pin(k, g.values(leap)[k]).land(leap); landed != nil {
			far = landed
		}
		if way*(far[k]-point[k]) <= 1e-3*math.Abs(far[k]-start) && enlarged > 1 {
			return far
		}
		point = far
	}
	point[k] = math.Inf(int(way))
	return point
}

// simplest fixes each free unknown in turn at the tidiest value of its domain with which the others can still fit.
// It returns nil if there is none.
func (g *region) simplest(point []float64) []value.Value {
	if len(g.free) == 0 {
		return g.pinned
	}
	k := g.free[0]
	c := g.constants[k]
	lo := g.push(point, 0, -1, 1)[k]
	hi := g.push(point, 0, 1, 1)[k]
	var options []num.Num
	pad := (hi-lo)/100 + 1e-12*math.Abs(hi)
	for _, tidy := range formula.Tidiest(lo-pad, hi+pad, 12) {
		options = append(options, tidy.Num())
	}
	x, _ := g.values(point)[k].Num()
	for _, option := range append(options, x, c.onGrid(x, num.Floor), c.onGrid(x, num.Ceil)) {
		if _, err := c.domain.Admit(value.Number(option)); err != nil {
			continue
		}
		rest := g.pin(k, value.Number(option))
		if found := rest.reach(point); found != nil {
			return rest.simplest(found)
		}
	}
	return nil
}

// ranges returns the values that each unknown takes in the islands, with those that overlap joined.
func (t *trial) ranges(islands []island) (unknowns []Unknown) {
	for k, c := range t.constants {
		u := Unknown{Name: c.name}
		slices.SortFunc(islands, func(a, b island) int { return cmp.Compare(a[k][0][k], b[k][0][k]) })
		for i := 0; i < len(islands); {
			lo := islands[i][k][0][k]
			hi := lo
			for ; i < len(islands) && islands[i][k][0][k] <= hi; i++ {
				hi = max(hi, islands[i][k][1][k])
			}
			u.Ranges = append(u.Ranges, c.rangeText(lo, hi))
		}
		unknowns = append(unknowns, u)
	}
	return unknowns
}

// onGrid rounds to a value that the constant's domain holds.
func (c constant) onGrid(x num.Num, mode num.Rounding) num.Num {
	switch c.domain.Kind {
	case ir.DomainInteger:
		return x.Round(mode)
	case ir.DomainRange:
		steps, _ := x.Sub(c.domain.Lo).Div(c.domain.Step)
		return c.domain.Lo.Add(steps.Round(mode).Mul(c.domain.Step))
	}
	return x
}

// rangeText rounds a range outwards, to about a thousandth of its width, and then inwards to the domain.
func (c constant) rangeText(lo, hi float64) Range {
	width := hi - lo
	end := func(x float64, outwards, inwards num.Rounding) string {
		if math.IsInf(x, 0) {
			return ""
		}
		digit := int(math.Floor(math.Log10(max(min(width, 1+math.Abs(x)), 1e-9*math.Abs(x), 1e-100)))) - 2
		unit := num.PowerOfTen(digit)
		count := x / unit.Float64()
		if math.Abs(count-math.Round(count)) < 1e-3 {
			count = math.Round(count)
		}
		return readings.Decimal(c.onGrid(num.FromFloat(count).Round(outwards).Mul(unit), inwards))
	}
	return Range{end(lo, num.Floor, num.Ceil), end(hi, num.Ceil, num.Floor)}
}
