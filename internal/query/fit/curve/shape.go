// Package curve finds smooth curves that pass through a band of allowed values, and gives them tidy constants.
//
// A shape is a sum of products whose factors are powers, exponentials and
// logarithms of inputs or of further sums. An Explorer grows shapes by small
// edits (moves.go, steps.go), fits each one's constants robustly (descend.go),
// and keeps the best of every size. Tidy then fixes the constants one at a time,
// each to the simplest rationals that the band still allows (tidy.go).
package curve

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/savant/savant/internal/query/fit/formula"
)

// constant is a number in a shape: free to be fitted, or fixed at an exact value.
type constant struct {
	value float64
	free  bool
	exact formula.Ratio
}

func free(value float64) constant    { return constant{value: value, free: true} }
func fixed(r formula.Ratio) constant { return constant{value: r.Float(), exact: r} }
func whole(n int64) constant         { return fixed(formula.Whole(n)) }

func (c constant) is(value float64) bool { return !c.free && c.value == value }

type factorKind uint8

const (
	power     factorKind = iota // base^c
	growth                      // c^column, or radix^(c * column)
	logarithm                   // of the base, to the radix
)

// factor has for its base either a column or an inner sum.
type factor struct {
	kind   factorKind
	column *column
	inner  sum
	c      constant
	radix  float64 // 0 for none
}

// term is a product. Its coefficient is one constant or, with a key, one for each value of the key.
type term struct {
	key     *key
	coefs   []constant
	factors []factor
}

// sum is a shape. An inner sum has one coefficient fixed at 1 or -1, as the term around it sets its scale.
type sum []term

func plain(c *column) factor { return raised(c, whole(1)) }

func raised(c *column, exponent constant) factor { return factor{column: c, c: exponent} }

func product(coef constant, factors ...factor) term {
	return term{coefs: []constant{coef}, factors: factors}
}

func (t term) isConstant() bool { return t.key == nil && len(t.factors) == 0 }

func (s sum) clone() sum {
	s = slices.Clone(s)
	for i := range s {
		s[i] = s[i].clone()
	}
	return s
}

func (t term) clone() term {
	t.coefs = slices.Clone(t.coefs)
	t.factors = slices.Clone(t.factors)
	for i := range t.factors {
		t.factors[i].inner = t.factors[i].inner.clone()
	}
	return t
}

func (t *term) scale(by float64) {
	for i := range t.coefs {
		t.coefs[i].value *= by
	}
}

// parts lists the sums, terms and factors of a shape, outermost first, for editing in place.
type parts struct {
	sums    []*sum
	terms   []*term
	factors []*factor
	owners  []*term // of each factor
}

func partsOf(s *sum) parts {
	p := parts{sums: []*sum{s}}
	for i := 0; i < len(p.sums); i++ {
		for j := range *p.sums[i] {
			t := &(*p.sums[i])[j]
			p.terms = append(p.terms, t)
			for k := range t.factors {
				f := &t.factors[k]
				p.factors = append(p.factors, f)
				p.owners = append(p.owners, t)
				if f.inner != nil {
					p.sums = append(p.sums, &f.inner)
				}
			}
		}
	}
	return p
}

// unknown is a free constant.
type unknown struct {
	*constant
	linear bool // a coefficient of the outermost sum
}

// unknowns lists the free constants in the order of their derivatives.
func (s sum) unknowns() []unknown { return s.appendUnknowns(nil, true) }

func (s sum) appendUnknowns(list []unknown, outermost bool) []unknown {
	for _, t := range s {
		for i := range t.factors {
			f := &t.factors[i]
			list = f.inner.appendUnknowns(list, false)
			if f.c.free {
				list = append(list, unknown{&f.c, false})
			}
		}
		for i := range t.coefs {
			if t.coefs[i].free {
				list = append(list, unknown{&t.coefs[i], outermost})
			}
		}
	}
	return list
}

// freeBits is the likely length of a constant that is not yet known.
const freeBits = 7

// bits is the length of the shape's structure, with so much for each free constant.
func (s sum) bits(perConstant float64) float64 {
	length := -formula.JoinBits
	for _, t := range s {
		length += formula.JoinBits * float64(len(t.factors))
		for _, c := range t.coefs {
			if c.free {
				length += perConstant
			}
		}
		if t.coefs[0].free || t.isConstant() {
			length += formula.JoinBits
		}
		if t.key != nil {
			length += t.key.bits + formula.TableBits(t.key.marks)
		}
		for _, f := range t.factors {
			length += f.bits(perConstant)
		}
	}
	return length
}

func (f factor) bits(perConstant float64) float64 {
	var length float64
	if f.column != nil {
		length = f.column.bits
	} else {
		length = f.inner.bits(perConstant)
	}
	switch {
	case f.kind == logarithm:
		return length + formula.LogBits
	case f.kind == growth:
		return length + formula.GrowthBits + perConstant
	case f.c.free:
		return length + 0.5 + perConstant
	}
	return length + formula.ExponentBits(f.c.exact)
}

// signature is the same for shapes that differ only in their coefficients and their order.
func (s sum) signature() string { return joinSorted(s, term.signature, "+") }

func (t term) signature() string {
	text := joinSorted(t.factors, factor.signature, "*")
	if t.key != nil {
		text += "[" + t.key.name + "]"
	}
	return text
}

func (f factor) signature() string {
	switch base := f.baseSignature(); {
	case f.kind == growth:
		return "?^" + base
	case f.kind == logarithm:
		return "ln " + base
	case f.c.free:
		return base + "^?"
	case f.c.is(1):
		return base
	default:
		return base + "^" + f.c.exact.Num().String()
	}
}

func (f factor) baseSignature() string {
	if f.column != nil {
		return f.column.name
	}
	return "(" + f.inner.signature() + ")"
}

func joinSorted[T any](items []T, text func(T) string, separator string) string {
	texts := make([]string, len(items))
	for i, item := range items {
		texts[i] = text(item)
	}
	slices.Sort(texts)
	return strings.Join(texts, separator)
}

// expr writes the shape as a formula. A constant that is still free becomes the tidiest within a share of its value.
func (s sum) expr(share float64) *formula.Expr {
	terms := make([]*formula.Expr, len(s))
	for i, t := range s {
		terms[i] = t.expr(share)
	}
	return formula.Add(terms...)
}

func (c constant) expr(share float64) *formula.Expr {
	if c.free {
		return formula.Constant(formula.Roughly(c.value, share))
	}
	return formula.Constant(c.exact)
}

func (t term) expr(share float64) *formula.Expr {
	factors := make([]*formula.Expr, len(t.coefs))
	for i, c := range t.coefs {
		factors[i] = c.expr(share)
	}
	if t.key != nil {
		factors = []*formula.Expr{formula.Lookup(t.key.expr, t.key.marks, factors)}
	}
	rest := slices.SortedStableFunc(slices.Values(t.factors), func(a, b factor) int { return cmp.Compare(a.place(), b.place()) })
	for len(rest) > 0 {
		f := rest[0]
		if f.kind != power || f.c.free || f.c.exact.D == 1 {
			factors = append(factors, f.expr(share))
			rest = rest[1:]
			continue
		}
		// Equal roots are taken together, as sqrt(2) * sqrt(8) is not exactly 4 to the engine.
		var bases []*formula.Expr
		rest = slices.DeleteFunc(rest, func(g factor) bool {
			alike := g.kind == power && g.c == f.c
			if alike {
				bases = append(bases, g.base(share))
			}
			return alike
		})
		factors = append(factors, formula.Pow(formula.Mul(bases...), f.c.expr(share)))
	}
	return formula.Mul(factors...)
}

// place orders the factors of a product: inputs, then brackets, then exponentials and logarithms.
func (f factor) place() string {
	if f.column != nil {
		return fmt.Sprint(f.kind, "a", f.column.name)
	}
	return fmt.Sprint(f.kind, "b", f.inner.signature())
}

func (f factor) base(share float64) *formula.Expr {
	if f.column != nil {
		return f.column.expr
	}
	return f.inner.expr(share)
}

func (f factor) expr(share float64) *formula.Expr {
	base := f.base(share)
	switch {
	case f.kind == power:
		return formula.Pow(base, f.c.expr(share))
	case f.kind == logarithm:
		return formula.Call(map[float64]string{2: "log2", math.E: "ln", 10: "log10"}[f.radix], base)
	case f.radix == 0:
		return formula.Pow(f.c.expr(share/10), base)
	case f.radix == math.E:
		return formula.Call("exp", formula.Mul(f.c.expr(share), base))
	}
	return formula.Pow(formula.Constant(formula.Near(f.radix)), formula.Mul(f.c.expr(share), base))
}
