package fit

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/query/fit/curve"
	"github.com/savant/savant/internal/query/fit/formula"
	"github.com/savant/savant/internal/query/fit/search"
)

// probes are the inputs at which formulas are compared: first those within the observed range, then some beyond it.
type probes struct {
	data    *Data
	columns [][]float64
	inRange int
	values  map[*formula.Expr][]float64
}

const mostProbes = 4000

func (d *Data) newProbes() *probes {
	p := &probes{data: d, columns: make([][]float64, len(d.Inputs)), values: map[*formula.Expr][]float64{}}
	axes := make([][]float64, len(d.Inputs))
	for i := range d.Inputs {
		axes[i] = d.Inputs[i].axis(0, 1)
	}
	p.addGrid(axes, mostProbes)
	p.inRange = len(p.columns[0])
	for i, input := range d.Inputs {
		if beyond := slices.Clone(axes); input.Choices == nil && !input.isBool() && len(axes[i]) > 2 {
			beyond[i] = input.axis(1, 2)[1:]
			p.addGrid(beyond, mostProbes/4/len(axes))
		}
	}
	return p
}

// axis returns the input's values between two multiples of its observed range, counted from its least.
func (c *Column) axis(from, to float64) []float64 {
	least := slices.Min(c.Values)
	most := slices.Max(c.Values)
	step := c.step()
	if c.Choices != nil || least == most {
		return curve.Distinct(c.Values)
	}
	count := math.Round((most - least) / step * (to - from))
	stride := math.Floor(count/mostProbes) + 1
	if stride > 1 && math.Mod(stride, 2) == 0 {
		stride++ // an even stride would pass over every odd value
	}
	var axis []float64
	for i := 0.0; i <= count; i += stride {
		axis = append(axis, math.Round((least+from*(most-least))/step+i)/math.Round(1/step))
	}
	return axis
}

// addGrid adds every combination of the axes, or a fixed sample if there are more than most.
func (p *probes) addGrid(axes [][]float64, most int) {
	combinations := 1
	for _, axis := range axes {
		combinations = min(combinations*len(axis), most+1)
	}
	random := rand.New(rand.NewPCG(3, 4))
	for n := range min(combinations, most) {
		for i, axis := range axes {
			at := n % len(axis)
			n /= len(axis)
			if combinations > most {
				at = random.IntN(len(axis))
			}
			p.columns[i] = append(p.columns[i], axis[at])
		}
	}
}

func (p *probes) of(e *formula.Expr) []float64 {
	if p.values[e] == nil {
		p.values[e] = e.Values(p.columns)
	}
	return p.values[e]
}

func same(a, b float64) bool {
	return a == b || math.Abs(a-b) <= 1e-12*math.Abs(a)+1e-14 || math.IsNaN(a) && math.IsNaN(b)
}

// agree reports whether two formulas give the same values, up to twice the observed range.
func (p *probes) agree(a, b *formula.Expr) bool { return slices.EqualFunc(p.of(a), p.of(b), same) }

// distinct drops each candidate that is only a better one written another way.
func (p *probes) distinct(candidates []*search.Candidate) []*search.Candidate {
	var kept []*search.Candidate
	for _, c := range candidates {
		if !slices.ContainsFunc(kept, func(k *search.Candidate) bool { return p.agree(k.Expr, c.Expr) }) {
			kept = append(kept, c)
		}
	}
	return kept
}

// differing returns the share of the probes in range at which two formulas differ.
func (p *probes) differing(a, b *formula.Expr) float64 {
	count := 0
	for i, x := range p.of(a)[:p.inRange] {
		if !same(x, p.of(b)[i]) {
			count++
		}
	}
	return float64(count) / float64(p.inRange)
}

// mostTelling returns the probe whose outcome is hardest to foresee, with each formula weighed by
// its brevity. It goes beyond the range only if the formulas agree within it, and no further than it must.
func (p *probes) mostTelling(formulas []*Formula) (probe int, ok bool) {
	most := 0.0
	for i := range p.columns[0] {
		if i == p.inRange && ok {
			break
		}
		disagreement := 0.0
		for a, f := range formulas {
			for _, g := range formulas[:a] {
				if !same(p.of(f.expr)[i], p.of(g.expr)[i]) {
					disagreement += math.Exp2((2*formulas[0].length - f.length - g.length) / 2)
				}
			}
		}
		if disagreement > most*(1+1e-9) {
			probe, most, ok = i, disagreement, true
		}
	}
	return probe, ok
}

func (p *probes) point(probe int) []value.Value {
	point := make([]value.Value, len(p.columns))
	for i, column := range p.columns {
		point[i] = p.data.Inputs[i].valueAt(column[probe])
	}
	return point
}
