package curve

import (
	"math"
	"slices"

	"github.com/savant/savant/internal/query/fit/formula"
)

// normal brings an edited shape into the one form that it is known by, and reports whether it is worth fitting.
func (s sum) normal() (sum, bool) {
	s, ok := s.flattened(0)
	for _, t := range s {
		t.release()
	}
	return s, ok && len(s) > 0
}

func (t term) release() {
	for i := range t.coefs {
		t.coefs[i].free = true
	}
}

// flattened removes needless brackets, and merges like factors and like terms.
func (s sum) flattened(depth int) (sum, bool) {
	const deepest = 2
	var terms sum
	for _, t := range s {
		if !t.flatten(depth) {
			return nil, false
		}
		if t.key != nil || len(t.factors) != 1 || t.factors[0].inner == nil || t.factors[0].kind != power || !t.factors[0].c.is(1) {
			terms = append(terms, t)
			continue
		}
		for _, inner := range t.factors[0].inner {
			inner.scale(t.coefs[0].value)
			inner.release()
			terms = append(terms, inner)
		}
	}
	seen := make([]string, len(terms))
	for i, t := range terms {
		seen[i] = t.signature()
		if slices.Contains(seen[:i], seen[i]) && len(sum{t}.unknowns()) <= len(t.coefs) {
			return nil, false
		}
	}
	return terms, depth <= deepest
}

func (t *term) flatten(depth int) bool {
	var factors []factor
	for _, f := range t.factors {
		if f.inner != nil {
			var ok bool
			f.inner, ok = f.inner.flattened(depth + 1)
			if !ok || len(f.inner) == 0 {
				return false
			}
			if only := f.inner[0]; len(f.inner) == 1 {
				if only.key != nil || len(only.factors) != 1 || only.factors[0].kind != power || !only.factors[0].c.is(1) {
					return false
				}
				t.absorb(f, only.coefs[0].value)
				f.column, f.inner = only.factors[0].column, only.factors[0].inner
			} else if !t.anchor(&f, f.inner.anchorIndex()) {
				return false
			}
		}
		factors = mergeFactor(factors, f)
	}
	t.factors = slices.DeleteFunc(factors, func(f factor) bool { return f.kind == power && f.c.is(0) })
	return true
}

func mergeFactor(factors []factor, f factor) []factor {
	i := slices.IndexFunc(factors, func(g factor) bool { return g.column != nil && g.column == f.column && g.kind == f.kind })
	switch {
	case i < 0 || f.kind == logarithm:
		return append(factors, f)
	case f.kind == growth:
		factors[i].c.value *= f.c.value
	case f.c.free || factors[i].c.free:
		factors[i].c = free(factors[i].c.value + f.c.value)
	default:
		factors[i].c = fixed(formula.Near(factors[i].c.value + f.c.value))
	}
	return factors
}

// anchorIndex returns the term of an inner sum whose coefficient is fixed, or else the one that best can be.
func (s sum) anchorIndex() int {
	if i := slices.IndexFunc(s, func(t term) bool { return !t.coefs[0].free }); i >= 0 {
		return i
	}
	if i := slices.IndexFunc(s, func(t term) bool { return t.key == nil && !t.isConstant() && t.coefs[0].value != 0 }); i >= 0 {
		return i
	}
	return slices.IndexFunc(s, func(t term) bool { return t.key == nil && t.coefs[0].value != 0 })
}

// anchor rescales a factor's inner sum so that the coefficient of its term i is fixed at 1 or -1.
func (t *term) anchor(f *factor, i int) bool {
	if i < 0 || f.inner[i].key != nil || f.inner[i].coefs[0].value == 0 {
		return false
	}
	lead := f.inner[i].coefs[0].value
	scale := lead
	if f.kind != power || f.c.free || f.c.exact.D != 1 {
		scale = math.Abs(lead) // a root or a logarithm needs its base to keep its sign
	}
	for j := range f.inner {
		f.inner[j].scale(1 / scale)
		f.inner[j].release()
	}
	f.inner[i].coefs[0] = whole(int64(math.Copysign(1, lead/scale)))
	t.absorb(*f, scale)
	return true
}

// absorb makes up for a factor's base having been divided by scale.
func (t *term) absorb(f factor, scale float64) {
	if f.kind == power {
		t.scale(math.Pow(scale, f.c.value))
	}
}

// bracketed returns the sum as a single term.
func (s sum) bracketed() term {
	inner := s.clone()
	t := product(free(1), factor{inner: inner, c: whole(1)})
	t.anchor(&t.factors[0], inner.anchorIndex())
	return t
}

// spellings returns ways to write the same curve, since its constants may be tidy in only one of them:
// 2^(x/7) or 1.104^x, and 1 + 0.06*x or x + 50/3. Those that count an input from 1 need to be fitted again.
func (s sum) spellings(most int) []sum {
	all := []sum{s}
	var shifted []*column
	for _, f := range partsOf(&s).factors {
		if x := f.column; x != nil && x.fromOne != nil && !slices.Contains(shifted, x) {
			shifted = append(shifted, x)
			all = append(all, s.replacing(x, x.fromOne))
		}
	}
	for i := range partsOf(&s).factors {
		for _, shape := range all {
			all = append(all, respell(shape, i)...)
		}
		all = all[:min(len(all), most)]
	}
	if len(s) > 1 && !slices.ContainsFunc(s, func(t term) bool { return t.key != nil }) {
		all = append(all, sum{s.bracketed()})
	}
	return all
}

// replacing returns the shape with one column in place of another.
func (s sum) replacing(old, replacement *column) sum {
	s = s.clone()
	for _, f := range partsOf(&s).factors {
		if f.column == old {
			f.column = replacement
		}
	}
	return s
}

// respell returns the other ways to write factor i of a shape.
func respell(s sum, i int) []sum {
	var others []sum
	edit := func(change func(owner *term, f *factor) bool) {
		other := s.clone()
		if p := partsOf(&other); change(p.owners[i], p.factors[i]) {
			others = append(others, other)
		}
	}
	// An edit that scales a fixed coefficient would change the curve.
	p := partsOf(&s)
	if !p.owners[i].coefs[0].free {
		return nil
	}
	switch f := p.factors[i]; f.kind {
	case growth:
		for _, radix := range []float64{2, math.E, 10} {
			edit(func(_ *term, f *factor) bool {
				f.radix = radix
				f.c.value = math.Log(f.c.value) / math.Log(radix)
				return true
			})
		}
	case logarithm:
		for _, radix := range []float64{2, 10} {
			edit(func(owner *term, f *factor) bool {
				f.radix = radix
				owner.scale(math.Log(radix))
				return true
			})
		}
	case power:
		for j, t := range f.inner {
			if t.coefs[0].free {
				edit(func(owner *term, f *factor) bool { return owner.anchor(f, j) })
			}
		}
		if f.inner != nil && p.owners[i].key == nil {
			edit((*term).pushInside)
		}
	}
	return others
}

// pushInside moves a term's coefficient into an inner sum, as from 3*sqrt(x + 2) to sqrt(9*x + 18).
func (t *term) pushInside(f *factor) bool {
	coef := t.coefs[0].value
	for j := range f.inner {
		f.inner[j].scale(math.Pow(math.Abs(coef), 1/f.c.value))
		f.inner[j].release()
	}
	t.coefs[0] = whole(int64(math.Copysign(1, coef)))
	return coef != 0
}
