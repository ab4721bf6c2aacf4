package curve

import (
	"math"
	"slices"

	"github.com/savant/savant/internal/query/fit/formula"
)

// editor collects the shapes that are one edit away from a parent. Where it can,
// an edit starts as no change to the curve, so that its fit is no worse than the parent's.
type editor struct {
	*Data
	parent   sum
	children []sum
}

func (e *editor) edit(change func(p parts)) {
	e.work.Spend(400 * len(e.parent))
	child := e.parent.clone()
	change(partsOf(&child))
	if child, ok := child.normal(); ok {
		e.children = append(e.children, child)
	}
}

// seeds returns the shapes that exploring starts from: those that no chain of good smaller shapes need lead to.
func (d *Data) seeds() []sum {
	offset := product(free(0))
	seeds := []sum{{offset}}
	plane, powers, growths := sum{offset}, product(free(1)), product(free(1))
	for _, x := range d.numbers {
		plane = append(plane, product(free(0), plain(x)))
		powers.factors = append(powers.factors, raised(x, free(0.5)))
		growths.factors = append(growths.factors, growing(x, 3))
	}
	for _, k := range d.keys {
		seeds = append(seeds, sum{tabulated(powers.clone().without(k), k)}, sum{tabulated(growths.clone().without(k), k)})
	}
	if len(d.numbers) > 1 {
		return append(seeds, plane.clone(), sum{powers}, sum{powers, offset}.clone())
	}
	for _, x := range d.numbers {
		polynomial := sum{offset}
		for degree := range int64(5) {
			polynomial = append(polynomial, product(free(0), raised(x, whole(degree+1))))
			seeds = append(seeds, polynomial)
		}
		if x.fromOne != nil {
			seeds = append(seeds, sum{product(free(1), raised(x.fromOne, free(1.5))), offset})
		}
		saturation := factor{inner: shifted(x, x.reach()/2), c: whole(-1)}
		logistic := func(rate float64) factor {
			return factor{inner: sum{product(whole(1)), product(free(math.Exp(-rate*(x.least+x.most)/2/x.reach())), growing(x, rate))}, c: whole(-1)}
		}
		for _, factors := range [][]factor{
			{raised(x, free(0.5))}, {raised(x, free(2))}, {growing(x, 3)}, {growing(x, -2)}, {saturation}, {plain(x), saturation},
			{{inner: shifted(x, x.reach()/20), c: whole(1)}, saturation}, {logistic(4)}, {logistic(-4)},
		} {
			seeds = append(seeds, sum{product(free(1), factors...)}, sum{product(free(1), factors...), offset})
		}
	}
	for i := range seeds {
		seeds[i] = seeds[i].clone()
	}
	return seeds
}

// shifted is x + by.
func shifted(x *column, by float64) sum { return sum{product(whole(1), plain(x)), product(free(by))} }

// growing is an exponential that rises by a factor of e^rate over the reach of x.
func growing(x *column, rate float64) factor {
	return factor{kind: growth, column: x, c: free(math.Exp(rate / x.reach()))}
}

func logOf(x *column) factor {
	if x.least <= 0 {
		return factor{kind: logarithm, inner: shifted(x, 1-x.least), radix: math.E}
	}
	return factor{kind: logarithm, column: x, radix: math.E}
}

// multipliers returns the factors in x that a term may gain.
func multipliers(x *column) []factor {
	nearOne := func() sum { return sum{product(whole(1)), product(free(0.05/x.reach()), plain(x))} }
	factors := []factor{plain(x), {inner: nearOne(), c: whole(1)}, {inner: nearOne(), c: whole(-1)}, growing(x, 0.05)}
	if x.least > 0 {
		factors = append(factors, raised(x, whole(-1)), raised(x, free(0.05)))
	} else if x.least == 0 {
		factors = append(factors, raised(x, free(0.5)))
	}
	return factors
}

func (d *Data) children(parent *Fit) []sum {
	e := &editor{Data: d, parent: parent.shape}
	p := partsOf(&e.parent)
	for i, s := range p.sums {
		e.editSum(i, *s)
	}
	for i, t := range p.terms {
		e.editTerm(i, *t, i < len(e.parent))
	}
	for i, f := range p.factors {
		e.editFactor(i, *f)
	}
	e.addStairs(parent)
	if len(parent.shape) > 1 {
		e.editWhole(parent.shape)
	}
	return e.children
}

// editWhole multiplies or raises the whole of a sum, or all of it but its constant.
func (e *editor) editWhole(s sum) {
	groups := []sum{{s.bracketed()}}
	if i := slices.IndexFunc(s, term.isConstant); i >= 0 && len(s) > 2 {
		groups = append(groups, sum{slices.Delete(s.clone(), i, i+1).bracketed(), s[i]})
	}
	for _, e.parent = range groups {
		e.editTerm(0, e.parent[0], true)
		e.edit(func(p parts) { p.factors[0].c = free(1) })
	}
}

func (e *editor) editSum(i int, s sum) {
	add := func(t term) { e.edit(func(p parts) { *p.sums[i] = append(*p.sums[i], t.clone()) }) }
	addProduct := func(factors ...factor) { add(product(free(0), factors...)) }
	addProduct()
	for _, x := range e.numbers {
		addProduct(plain(x))
		addProduct(raised(x, whole(2)))
		if i > 0 {
			continue
		}
		addProduct(growing(x, 3))
		addProduct(logOf(x))
		if x.least >= 0 {
			addProduct(raised(x, fixed(formula.Frac(1, 2))))
			addProduct(plain(x), factor{inner: shifted(x, x.reach()/2), c: whole(-1)})
		}
		for _, t := range s {
			if len(t.factors) > 0 && t.key == nil {
				addProduct(append(t.clone().factors, plain(x))...)
			}
		}
	}
	if i == 0 && !s.hasTable() && !slices.ContainsFunc(s, term.isConstant) {
		for _, k := range e.keys {
			add(tabulated(product(free(0)), k))
		}
	}
	for j := range s {
		e.edit(func(p parts) { *p.sums[i] = slices.Delete(*p.sums[i], j, j+1) })
	}
}

func (s sum) hasTable() bool {
	return slices.ContainsFunc(partsOf(&s).terms, func(t *term) bool { return t.key != nil })
}

func tabulated(t term, k *key) term {
	t.key = k
	t.coefs = slices.Repeat([]constant{free(t.coefs[0].value)}, len(k.marks))
	return t
}

func (e *editor) editTerm(i int, t term, outermost bool) {
	times := func(f factor) {
		e.edit(func(p parts) {
			p.terms[i].factors = append(p.terms[i].factors, product(free(1), f).clone().factors...)
		})
	}
	for _, x := range e.numbers {
		if outermost {
			for _, f := range multipliers(x) {
				times(f)
			}
			if len(t.factors) <= 1 {
				times(logOf(x))
			}
			continue
		}
		for _, exponent := range []int64{1, -1} {
			if exponent > 0 || x.least > 0 {
				e.edit(func(p parts) {
					p.terms[i].factors = append(p.terms[i].factors, raised(x, whole(exponent)))
					p.terms[i].scale(math.Pow(x.reach()/2, -float64(exponent)))
				})
			}
		}
	}
	for j := range t.factors {
		e.edit(func(p parts) { p.terms[i].factors = slices.Delete(p.terms[i].factors, j, j+1) })
	}
	if t.key != nil {
		e.edit(func(p parts) { p.terms[i].key, p.terms[i].coefs = nil, p.terms[i].coefs[:1] })
		return
	}
	for _, k := range e.keys {
		if t.coefs[0].free && (!e.parent.hasTable() || len(k.marks) <= 8) {
			e.edit(func(p parts) { *p.terms[i] = tabulated(p.terms[i].without(k), k) })
		}
	}
}

// without drops the factors that depend only on the inputs of a key, as a table will stand for them.
func (t term) without(k *key) term {
	t.factors = slices.DeleteFunc(t.factors, func(f factor) bool {
		alone := sum{product(whole(1), f)}
		return !slices.ContainsFunc(partsOf(&alone).factors, func(g *factor) bool {
			return g.column != nil && !slices.Contains(k.sources, g.column)
		})
	})
	return t
}

func (e *editor) editFactor(i int, f factor) {
	if f.kind == power {
		for _, exponent := range otherExponents(f.c) {
			e.edit(func(p parts) { p.factors[i].c = exponent })
		}
	}
	if f.column == nil || f.kind == growth {
		return
	}
	widen := func(added term) {
		e.edit(func(p parts) {
			p.factors[i].column = nil
			p.factors[i].inner = sum{product(whole(1), plain(f.column)), added}
		})
	}
	widen(product(free(0.01 * f.column.reach())))
	if f.c.free && math.Abs(f.c.value) < 8 { // an odd exponent often stands in for a shift
		e.edit(func(p parts) {
			exponent := math.Copysign(max(1, math.Round(math.Abs(f.c.value))), f.c.value)
			*p.factors[i] = factor{inner: shifted(f.column, 0.1*f.column.reach()), c: whole(int64(exponent))}
		})
	}
	for _, x := range e.numbers {
		if x != f.column {
			widen(product(free(0), plain(x)))
			e.edit(func(p parts) { p.factors[i].column = x })
		}
	}
}

func otherExponents(c constant) []constant {
	if !c.free {
		others := []constant{free(c.value)}
		if c.value == 1 {
			others = append(others, whole(2))
		}
		return others
	}
	if math.Abs(c.value) > 8 {
		return nil
	}
	below := int64(math.Floor(c.value))
	return []constant{whole(below), fixed(formula.Frac(2*below+1, 2)), whole(below + 1)}
}
