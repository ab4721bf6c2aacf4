package formula

import (
	"cmp"
	"math"
	"math/bits"
	"slices"
	"strings"
)

// One formula has many spellings, and a search comes upon any of them. Each sum or product is taken as a
// polynomial in its atoms, which are the parts that cannot be multiplied out. The normal form is that
// polynomial multiplied out, unless a factored spelling, or the one that was found, is clearly shorter.

// Normal returns e as a designer is likeliest to have written it.
func (e *Expr) Normal(inputs int) *Expr {
	return e.rewritten(func(part *Expr) *Expr {
		part = part.withCasesScaled()
		expanded := part.expanded()
		best, least := expanded, expanded.Bits(inputs)
		if expanded.IsPolynomial() {
			least -= 2
		}
		others := []*Expr{expanded.factored()}
		if !part.hidesPolynomial(expanded) {
			others = slices.Insert(others, 0, part)
		}
		for _, other := range others {
			if length := other.Bits(inputs); length < least {
				best, least = other, length
			}
		}
		return best
	})
}

// hidesPolynomial reports whether a polynomial has like terms apart, or sums within sums, as (x - 2)^3 + 5 * x has.
func (e *Expr) hidesPolynomial(expanded *Expr) bool {
	return expanded.IsPolynomial() && (e.count(isSum) > 1 && e.count((*Expr).isBracket) > 1 || e.op == opAdd && len(e.args) > len(expanded.monomials()))
}

func isSum(e *Expr) bool { return e.op == opAdd }

// IsPolynomial reports whether e holds only sums, products and whole powers of one input.
func (e *Expr) IsPolynomial() bool {
	isOther := func(part *Expr) bool {
		base, exponent := part.asPower()
		return base.op > opMul || exponent.D > 1 || exponent.N < 0
	}
	return bits.OnesCount(e.inputs()) == 1 && e.count(isOther) == 0
}

// MultipliedOut returns e without the brackets that can be multiplied out.
func (e *Expr) MultipliedOut() *Expr { return e.rewritten((*Expr).expanded) }

// Factored returns e with the common factors and the whole roots taken out of its polynomials.
func (e *Expr) Factored() *Expr {
	return e.rewritten(func(part *Expr) *Expr { return part.expanded().factored() })
}

// Familiar returns an equal formula as people write it, if a little longer: 100*x/(x + 20) for x/(x/100 + 0.2),
// and a polynomial for the sum of one.
func (e *Expr) Familiar() *Expr {
	return e.rewritten(func(part *Expr) *Expr {
		if part.op == opSeries && part.args[0].IsPolynomial() {
			return part.closedForm()
		}
		under := divisor(part)
		if under == nil || under.op != opAdd {
			return part
		}
		if slope, _ := under.args[0].asProduct(); slope.N == 1 && slope.D > 1 {
			return Int(slope.D).Over(Scale(under, Whole(slope.D)).expanded())
		}
		return part
	})
}

// closedForm writes a series as a polynomial, by Faulhaber's formulas. One of a high degree stays as it is.
func (e *Expr) closedForm() *Expr {
	n, total := Input(0), Int(0)
	sums := []*Expr{n, Mul(n, n.Plus(1)).Over(Int(2)), Mul(n, n.Plus(1), Add(n, n.Plus(1))).Over(Int(6))}
	for _, term := range e.args[0].monomials() {
		c, _ := term.asProduct()
		if term.degree() > 2 {
			return e
		}
		total = Add(total, Scale(sums[int(term.degree())], c))
	}
	return total.Of(e.args[1]).Minus(total.Of(Int(e.value.N - 1))).expanded()
}

// rewritten applies a rule to each part of e, from the leaves up. A formula with a price of its own stays as it is.
func (e *Expr) rewritten(rule func(*Expr) *Expr) *Expr {
	if e.price > 0 || len(e.args) == 0 {
		return e
	}
	args := make([]*Expr, len(e.args))
	for i, arg := range e.args {
		args[i] = arg.rewritten(rule)
	}
	return rule(e.with(args))
}

// withCasesScaled moves a constant into a choice between constants: 15 * (if c then 1 else 0) is (if c then 15 else 0).
func (e *Expr) withCasesScaled() *Expr {
	at := slices.IndexFunc(e.args, func(arg *Expr) bool { return arg.op == opCases && Add(arg.args[1:]...).op == opConstant })
	by := slices.IndexFunc(e.args, func(arg *Expr) bool { return arg.op == opConstant })
	if at < 0 || by < 0 || e.op != opMul && (e.op != opAdd || len(e.args) > 2) {
		return e
	}
	pieces := slices.Clone(e.args[at].args)
	for i := 1; i < len(pieces); i++ {
		pieces[i] = e.with([]*Expr{e.args[by], pieces[i]})
	}
	args := slices.Clone(e.args)
	args[at] = args[at].with(pieces)
	return e.with(slices.Delete(args, by, by+1))
}

func (e *Expr) factors() []*Expr {
	if e.op == opMul {
		return e.args
	}
	return []*Expr{e}
}

// asProduct parts e's coefficient from its other factors.
func (e *Expr) asProduct() (Ratio, []*Expr) {
	factors := e.factors()
	if factors[0].op == opConstant {
		return factors[0].value, factors[1:]
	}
	return one, factors
}

// asPower parts e's base from its exponent, which is 1 unless e is a constant power.
func (e *Expr) asPower() (*Expr, Ratio) {
	if e.op == opPow && e.args[1].op == opConstant {
		return e.args[0], e.args[1].value
	}
	return e, one
}

// degree is that of a product in the inputs themselves.
func (e *Expr) degree() float64 {
	degree := 0.0
	for _, factor := range e.factors() {
		if base, exponent := factor.asPower(); base.op == opInput {
			degree += exponent.Float()
		}
	}
	return degree
}

// monomials returns the terms of e multiplied out.
func (e *Expr) monomials() []*Expr {
	const highestPower = 5
	var factors, terms []*Expr
	switch base, exponent := e.asPower(); {
	case e.price == 0 && e.op == opAdd:
		for _, arg := range e.args {
			terms = append(terms, arg.monomials()...)
		}
		return terms
	case e.op == opMul:
		factors = e.args
	case base != e && exponent.D == 1 && exponent.N > 1 && exponent.N <= highestPower:
		factors = slices.Repeat([]*Expr{base}, int(exponent.N))
	case base.op == opMul && exponent == Whole(-1):
		for _, factor := range base.args {
			factors = append(factors, Pow(factor, Int(-1)))
		}
	default:
		return []*Expr{e}
	}
	terms = []*Expr{Int(1)}
	for _, factor := range factors {
		var products []*Expr
		for _, right := range factor.monomials() {
			for _, left := range terms {
				products = append(products, mergePowers(Mul(left, right).factors()))
			}
		}
		terms = products
	}
	return terms
}

// mergePowers returns the product of the factors, with one power for each base.
func mergePowers(factors []*Expr) *Expr {
	var merged []*Expr
	places := map[string]int{}
	for _, factor := range factors {
		base, exponent := factor.asPower()
		text := base.String()
		if at, seen := places[text]; seen {
			_, earlier := merged[at].asPower()
			merged[at] = Pow(base, Add(Constant(earlier), Constant(exponent)))
		} else {
			places[text] = len(merged)
			merged = append(merged, Pow(base, Constant(exponent)))
		}
	}
	return Mul(merged...)
}

// expanded returns e as a sum of monomials, with like terms collected and the highest powers first.
func (e *Expr) expanded() *Expr {
	var terms []*Expr
	places := map[string]int{}
	for _, term := range e.monomials() {
		coefficient, rest := term.asProduct()
		var texts []string
		for _, factor := range rest {
			texts = append(texts, factor.String())
		}
		slices.Sort(texts)
		key := strings.Join(texts, "*")
		if at, seen := places[key]; seen {
			earlier, _ := terms[at].asProduct()
			terms[at] = Mul(Add(Constant(earlier), Constant(coefficient)), Mul(rest...))
		} else {
			places[key] = len(terms)
			terms = append(terms, term)
		}
	}
	slices.SortStableFunc(terms, func(a, b *Expr) int { return cmp.Compare(b.degree(), a.degree()) })
	return Add(terms...)
}

// factored takes the content and the small whole roots out of an expanded polynomial of one input. Any other formula stays as it is.
func (e *Expr) factored() *Expr {
	const farthestRoot = 100
	if e.op != opAdd || !e.IsPolynomial() {
		return e
	}
	x := Input(bits.TrailingZeros(e.inputs()))
	coefficients := make([]float64, 1+int(e.args[0].degree())) // from the highest power down
	numerator, denominator := int64(0), int64(1)
	for _, term := range e.args {
		c, _ := term.asProduct()
		if max(c.N, -c.N, c.D, denominator) > 1e6 {
			return e
		}
		coefficients[len(coefficients)-1-int(term.degree())] = c.Float()
		numerator = GCD(numerator, c.N)
		denominator *= c.D / GCD(denominator, c.D)
	}
	content := Frac(numerator, denominator)
	for i, c := range coefficients {
		coefficients[i] = math.Round(c / content.Float())
	}
	factors := []*Expr{Constant(content)}
	whole := coefficients
	for i := int64(0); i <= 2*farthestRoot && len(coefficients) > 1; {
		root := (i + 1) / 2 * (i%2*2 - 1) // 0, 1, -1, 2, …
		quotient := slices.Clone(coefficients)
		for j := 1; j < len(quotient); j++ { // synthetic division
			quotient[j] += float64(root) * quotient[j-1]
		}
		if last := len(quotient) - 1; quotient[last] == 0 {
			coefficients = quotient[:last]
			factors = append(factors, Add(x, Int(-root)))
		} else {
			i++
		}
	}
	if len(coefficients) > 2 { // it does not split, and one root alone shows little
		factors, coefficients = factors[:1], whole
	}
	if len(factors) == 1 && content.D == 1 && coefficients[0] != 1 {
		return e // 2 * (3 * x + 20) shows nothing
	}
	var terms []*Expr
	for i, c := range coefficients {
		terms = append(terms, Mul(Int(int64(c)), Pow(x, Int(int64(len(coefficients)-1-i)))))
	}
	return mergePowers(append(factors, Add(terms...)))
}
