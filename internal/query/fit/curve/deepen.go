package curve

// Games round after nearly every step, and each rounding leaves a sawtooth in the residuals.
// Its teeth line up only with the exact value that was rounded. So a part of the shape is
// frozen with tidy constants, and tidy frequencies are tried on it (sawtooth.go). With one
// rounding in place, the part around it is exact enough to show the next.

import (
	"cmp"
	"slices"
)

// Deepen returns the fits that come of rounding one more part of each parent, best first.
func (e *Explorer) Deepen(parents []*Fit) []*Fit {
	children := make([][]attempt, len(parents))
	e.data.work.Each(len(parents), func(i int) { children[i] = e.data.roundedChildren(parents[i]) })
	e.try(slices.Concat(children...), 4)
	var fits []*Fit
	for _, child := range slices.Concat(children...) {
		if f := e.known[child.signature]; f != nil && !slices.Contains(fits, f) {
			fits = append(fits, f)
		}
	}
	slices.SortStableFunc(fits, ByBits)
	return fits
}

// likelyErrors is how many standard errors a true constant may be from the fitted one. The weights make those generous.
const likelyErrors = 1.5

// site is a shape with a column that may have been rounded.
type site struct {
	shape  sum
	factor int // which has the column
}

func (d *Data) roundedChildren(parent *Fit) []attempt {
	const mostRoundings = 8
	type proposal struct {
		site
		tooth
	}
	var proposals []proposal
	shape := parent.shape.clone()
	if !slices.ContainsFunc(shape, term.isConstant) {
		shape = append(shape, product(free(0)))
	}
	for _, at := range d.sites(shape, parent.weights) {
		for _, t := range d.teeth(at, parent.weights) {
			proposals = append(proposals, proposal{at, t})
		}
	}
	slices.SortStableFunc(proposals, func(a, b proposal) int { return cmp.Compare(b.saving, a.saving) })
	var attempts []attempt
	for _, p := range proposals[:min(len(proposals), mostRoundings)] {
		for _, child := range d.round(p.site, p.tooth) {
			attempts = append(attempts, attempt{child, parent.weights, child.signature()})
		}
	}
	return attempts
}

// round puts a rounding in at a site. That shifts the column, so it is also tried with a constant added.
func (d *Data) round(at site, t tooth) []sum {
	e := &editor{Data: d, parent: at.shape}
	for _, isShifted := range []bool{false, true} {
		e.edit(func(p parts) {
			f := p.factors[at.factor]
			p.owners[at.factor].absorb(*f, 1/t.frequency)
			f.column = d.column(t.expr)
			if isShifted {
				f.column, f.inner = nil, shifted(f.column, 0.5)
			}
		})
	}
	return e.children
}

// sites lists each column in a product or under a power, and groups of the terms of each sum.
func (d *Data) sites(shape sum, weights []float64) []site {
	var sites []site
	w := d.workspace(len(weights))
	defer w.release()
	if !finite(newDescent(w, shape, d.Mid, weights).run(4)) {
		return nil
	}
	p := partsOf(&shape)
	for i, f := range p.factors {
		if f.column != nil && f.kind != growth && (len(p.owners[i].factors) > 1 || p.owners[i].key != nil || !f.c.is(1)) {
			sites = append(sites, site{shape, i})
		}
	}
	for i, s := range p.sums {
		for _, group := range s.groups() {
			if at, ok := d.freeze(shape, i, group, weights); ok {
				sites = append(sites, at)
			}
		}
	}
	return sites
}

// groups returns sets of the terms that vary: one, two, all but one, or all.
func (s sum) groups() [][]int {
	const mostTerms = 5
	var varying []int
	for i, t := range s {
		if t.key == nil && !t.isConstant() && len(varying) < mostTerms {
			varying = append(varying, i)
		}
	}
	var groups [][]int
	for set := 1; set < 1<<len(varying); set++ {
		var group []int
		for bit, i := range varying {
			if set>>bit&1 == 1 {
				group = append(group, i)
			}
		}
		if len(group) <= 2 || len(group) >= len(varying)-1 {
			groups = append(groups, group)
		}
	}
	return groups
}

// gather puts a group of terms in brackets, as the sum's last term.
func (s sum) gather(group []int) sum {
	var inside, outside sum
	for i, t := range s {
		if slices.Contains(group, i) {
			inside = append(inside, t)
		} else {
			outside = append(outside, t)
		}
	}
	lead := inside[max(inside.anchorIndex(), 0)].coefs[0]
	bracket := inside.bracketed()
	bracket.coefs[0] = lead
	return append(outside, bracket)
}

// freeze makes a column of a group of terms in one of the shape's sums, fixing its constants one at a time, the surest first.
func (d *Data) freeze(shape sum, sumIndex int, group []int, weights []float64) (site, bool) {
	const longest = 70
	shape = shape.clone()
	within := partsOf(&shape).sums[sumIndex]
	*within = within.gather(group)
	bracket := &(*within)[len(*within)-1]
	f := &bracket.factors[0]
	w := d.workspace(len(weights))
	defer w.release()
	for {
		descent := newDescent(w, shape, d.Mid, weights)
		if !finite(descent.run(4)) {
			return site{}, false
		}
		descent.linearise()
		open := f.inner.unknowns()
		k, _ := descent.surest(likelyErrors, func(u unknown) bool {
			return slices.ContainsFunc(open, func(inner unknown) bool { return inner.constant == u.constant })
		})
		if k >= 0 {
			descent.fixRoughly(k, likelyErrors, 1)
			continue
		}
		e := f.inner.expr(0)
		if e.Bits(len(d.Inputs)) > longest {
			return site{}, false
		}
		c := d.column(e)
		f.column, f.inner = c, nil
		return site{shape, slices.Index(partsOf(&shape).factors, f)}, finite(c.most-c.least) && c.most > c.least
	}
}
