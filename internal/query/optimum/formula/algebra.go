package formula

// The constructors of numbers and conditions. Each folds constants and tables, and keeps sums in their normal form:
// no operand of a sum is an exact constant or a sum, none is there twice, and they stand in order of id.

import (
	"maps"
	"slices"

	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/base/value"
)

// terms is a sum in the making.
type terms struct {
	constant num.Num
	weights  map[*node]num.Num
}

func termsOf(n *node) terms {
	t := terms{zero, map[*node]num.Num{}}
	t.add(one, n)
	return t
}

func (t *terms) add(weight num.Num, n *node) {
	if x, isExact := n.exact(); isExact {
		t.constant = t.constant.Add(weight.Mul(x))
		return
	}
	if n.op == opSum {
		t.constant = t.constant.Add(weight.Mul(n.constant))
		for i, arg := range n.args {
			t.add(weight.Mul(n.weights[i]), arg)
		}
		return
	}
	t.weights[n] = weight.Add(t.weights[n])
	if t.weights[n].IsZero() {
		delete(t.weights, n)
	}
}

func (g *graph) sum(t terms) *node {
	n := &node{op: opSum, constant: t.constant, isNumber: true, denominator: denominatorOf(t.constant)}
	n.args = slices.SortedFunc(maps.Keys(t.weights), byID)
	for _, arg := range n.args {
		n.weights = append(n.weights, t.weights[arg])
		n.denominator = commonDenominator(n.denominator, productDenominator(denominatorOf(t.weights[arg]), arg.denominator))
	}
	if len(n.args) == 1 && n.constant.IsZero() && n.weights[0] == one {
		return n.args[0]
	}
	if !areTables(n.args) {
		return g.shared(n)
	}
	folded := g.calculated(n.args, func(x []num.Num) num.Num {
		total := n.constant
		for i, weight := range n.weights {
			total = total.Add(weight.Mul(x[i]))
		}
		return total
	})
	if folded != nil {
		return folded
	}
	return g.shared(n)
}

// combined returns a + weight × b.
func (g *graph) combined(a *node, weight num.Num, b *node) *node {
	t := termsOf(a)
	t.add(weight, b)
	return g.sum(t)
}

func (g *graph) add(a, b *node) *node                 { return g.combined(a, one, b) }
func (g *graph) sub(a, b *node) *node                 { return g.combined(a, minusOne, b) }
func (g *graph) scaled(weight num.Num, n *node) *node { return g.combined(g.number(zero), weight, n) }
func (g *graph) neg(n *node) *node                    { return g.scaled(minusOne, n) }

// unscaled splits a multiple of one node into its weight and that node.
func unscaled(n *node) (num.Num, *node) {
	if n.op == opSum && len(n.args) == 1 && n.constant.IsZero() {
		return n.weights[0], n.args[0]
	}
	return one, n
}

func (g *graph) mul(a, b *node) *node {
	if x, isExact := a.exact(); isExact {
		return g.scaled(x, b)
	}
	if y, isExact := b.exact(); isExact {
		return g.scaled(y, a)
	}
	if folded := g.calculated([]*node{a, b}, func(x []num.Num) num.Num { return x[0].Mul(x[1]) }); folded != nil {
		return folded
	}
	x, a := unscaled(a)
	y, b := unscaled(b)
	product := &node{op: opMul, args: []*node{a, b}, isNumber: true, denominator: productDenominator(a.denominator, b.denominator)}
	slices.SortFunc(product.args, byID)
	return g.scaled(x.Mul(y), g.shared(product))
}

func (g *graph) div(a, b *node) *node {
	inverse := g.tabulated([]*node{b}, func(cells []value.Value) value.Value {
		x, _ := numberIn(cells[0])
		if y, err := one.Div(x); err == nil {
			return value.Number(y)
		}
		return failed
	})
	if inverse == nil {
		inverse = g.curve(opInverse, b)
	}
	return g.mul(a, inverse)
}

func (g *graph) curve(op op, x *node) *node {
	return g.shared(&node{op: op, args: []*node{x}, isNumber: true})
}

// extreme returns the opMin or the opMax of two numbers. For conditions, these are "and" and "or".
func (g *graph) extreme(op op, a, b *node) *node {
	areConditions := a.isCondition && b.isCondition
	switch {
	case a == b, areConditions && (a.is(op == opMax) || b.is(op == opMin)):
		return a
	case areConditions && (b.is(op == opMax) || a.is(op == opMin)):
		return b
	}
	var folded *node
	switch {
	case areConditions && op == opMin:
		folded = g.chosen(a, b, a)
	case areConditions:
		folded = g.chosen(a, a, b)
	case op == opMin:
		folded = g.calculated([]*node{a, b}, func(x []num.Num) num.Num { return x[0].Min(x[1]) })
	default:
		folded = g.calculated([]*node{a, b}, func(x []num.Num) num.Num { return x[0].Max(x[1]) })
	}
	if folded != nil {
		return folded
	}
	return g.shared(&node{
		op: op, args: []*node{a, b}, isNumber: true, isCondition: areConditions,
		denominator: commonDenominator(a.denominator, b.denominator),
	})
}

func (g *graph) and(a, b *node) *node { return g.extreme(opMin, a, b) }
func (g *graph) or(a, b *node) *node  { return g.extreme(opMax, a, b) }

// not goes down to the comparisons, so that a condition is always some "and" of the rest.
// It is remembered, as a condition that a loop builds on has far more paths than nodes.
func (g *graph) not(c *node) *node {
	if c.opposite == nil {
		c.opposite = g.oppositeOf(c)
	}
	return c.opposite
}

func (g *graph) oppositeOf(c *node) *node {
	switch c.op {
	case opMin:
		return g.or(g.not(c.args[0]), g.not(c.args[1]))
	case opMax:
		return g.and(g.not(c.args[0]), g.not(c.args[1]))
	case opAtLeast:
		return g.sign(opAbove, g.neg(c.args[0]))
	case opAbove:
		return g.sign(opAtLeast, g.neg(c.args[0]))
	}
	if folded := g.chosen(c, g.truth(false), g.truth(true)); folded != nil {
		return folded
	}
	return g.sign(opAtLeast, g.neg(c))
}

// sign returns the condition opAtLeast or opAbove.
func (g *graph) sign(op op, x *node) *node {
	holds := num.Greater
	if op == opAtLeast {
		holds |= num.Equal
	}
	folded := g.tabulated([]*node{x}, func(cells []value.Value) value.Value {
		if y, isNumber := numberIn(cells[0]); isNumber {
			return value.Holds(holds, value.Number(y), value.Int(0))
		}
		return failed
	})
	if folded != nil {
		return folded
	}
	if op == opAbove && x.denominator != 0 {
		op, x = opAtLeast, g.sub(x, g.number(num.Frac(1, x.denominator)))
	}
	return g.shared(&node{op: op, args: []*node{x}, isNumber: true, isCondition: true, denominator: 1})
}

// compare returns whether the order of two numbers is one of those in holds.
func (g *graph) compare(holds num.Order, a, b *node) *node {
	excess := g.sub(a, b)
	switch holds {
	case num.Greater:
		return g.sign(opAbove, excess)
	case num.Greater | num.Equal:
		return g.sign(opAtLeast, excess)
	case num.Less:
		return g.sign(opAbove, g.neg(excess))
	case num.Less | num.Equal:
		return g.sign(opAtLeast, g.neg(excess))
	case num.Equal:
		return g.and(g.sign(opAtLeast, excess), g.sign(opAtLeast, g.neg(excess)))
	}
	return g.or(g.sign(opAbove, excess), g.sign(opAbove, g.neg(excess)))
}

func (g *graph) floor(x *node) *node {
	if x.denominator == 1 {
		return x
	}
	if folded := g.calculated([]*node{x}, func(x []num.Num) num.Num { return x[0].Round(num.Floor) }); folded != nil {
		return folded
	}
	return g.shared(&node{op: opFloor, args: []*node{x}, isNumber: true, denominator: 1})
}

func (g *graph) round(mode num.Rounding, x *node) *node {
	up := func(x *node) *node { return g.neg(g.floor(g.neg(x))) }
	switch mode {
	case num.Floor:
		return g.floor(x)
	case num.Ceil:
		return up(x)
	case num.Trunc:
		return g.choose(g.sign(opAtLeast, x), g.floor(x), up(x))
	}
	halfUp, halfDown := g.floor(g.add(x, g.number(half))), up(g.sub(x, g.number(half)))
	if mode == num.HalfAway {
		return g.choose(g.sign(opAtLeast, x), halfUp, halfDown)
	}
	return g.between(halfDown, halfUp, x)
}

// choose returns yes where the condition holds, and no elsewhere.
func (g *graph) choose(c, yes, no *node) *node {
	switch {
	case c.is(true) || yes == no:
		return yes
	case c.is(false):
		return no
	}
	if folded := g.chosen(c, yes, no); folded != nil {
		return folded
	}
	switch {
	case yes.isCondition && no.isCondition:
		return g.or(g.and(c, yes), g.and(g.not(c), no))
	case yes.isNumber && no.isNumber && !yes.holdsRows() && !no.holdsRows():
		return g.chooseNumber(c, yes, no)
	}
	if merged := g.chooseItems(c, yes, no); merged != nil {
		return merged
	}
	return g.shared(&node{op: opIf, args: []*node{c, yes, no}})
}

// chooseNumber takes the terms that both arms have out of the choice, so that a total stays one when a branch adds to it.
func (g *graph) chooseNumber(c, yes, no *node) *node {
	a, b := termsOf(yes), termsOf(no)
	common := terms{b.constant, map[*node]num.Num{}}
	for n, weight := range a.weights {
		if other, isShared := b.weights[n]; isShared && other.Cmp(weight) == 0 {
			common.weights[n] = weight
		}
	}
	if len(common.weights) == 0 && len(a.weights)+len(b.weights) > 0 {
		common.constant = zero
	}
	shared := g.sum(common)
	yes, no = g.sub(yes, shared), g.sub(no, shared)
	rest := g.chosen(c, yes, no)
	switch {
	case rest != nil:
	case yes.op == opConst && no.op == opConst:
		rest = g.add(no, g.mul(c, g.sub(yes, no)))
	default:
		rest = g.shared(&node{op: opIf, args: []*node{c, yes, no}, isNumber: true, denominator: commonDenominator(yes.denominator, no.denominator)})
	}
	return g.add(shared, rest)
}

// difference is sub for a range that is to be close: it goes into a least or a greatest, where terms may cancel.
func (g *graph) difference(a, b *node) *node {
	switch {
	case a.op == opMin || a.op == opMax:
		return g.extreme(a.op, g.sub(a.args[0], b), g.sub(a.args[1], b))
	case b.op == opMin || b.op == opMax:
		return g.neg(g.difference(b, a))
	}
	return g.sub(a, b)
}

// chooseItems is choose for two lists or two records, or nil for anything else.
func (g *graph) chooseItems(c, yes, no *node) *node {
	a, b := g.spread(yes), g.spread(no)
	if a == nil || b == nil || a.shape != b.shape {
		return nil
	}
	var items, guards []*node
	for i := range max(len(a.args), len(b.args)) {
		switch {
		case i >= len(b.args):
			items, guards = append(items, a.args[i]), append(guards, g.and(c, a.guards[i]))
		case i >= len(a.args):
			items, guards = append(items, b.args[i]), append(guards, g.and(g.not(c), b.guards[i]))
		default:
			items, guards = append(items, g.choose(c, a.args[i], b.args[i])), append(guards, g.choose(c, a.guards[i], b.guards[i]))
		}
	}
	return g.list(a.shape, items, guards)
}

// factors returns n as a weight times a product of so many nodes at most.
func factors(n *node, most int) (num.Num, []*node) {
	weight, n := unscaled(n)
	if n.op != opMul || most < 2 {
		return weight, []*node{n}
	}
	x, left := factors(n.args[0], most-1)
	y, right := factors(n.args[1], most-len(left))
	return weight.Mul(x).Mul(y), append(left, right...)
}

// mixture returns p × yes + (1 − p) × no, with the factors that both have taken out, which keeps its bounds close.
func (g *graph) mixture(p, yes, no *node) *node {
	x, ofYes := factors(yes, mostFactors)
	y, ofNo := factors(no, mostFactors)
	common, restOfYes, restOfNo := g.number(one), g.number(x), g.number(y)
	for _, factor := range ofYes {
		if i := slices.Index(ofNo, factor); i >= 0 {
			common, ofNo = g.mul(common, factor), slices.Delete(ofNo, i, i+1)
		} else {
			restOfYes = g.mul(restOfYes, factor)
		}
	}
	for _, factor := range ofNo {
		restOfNo = g.mul(restOfNo, factor)
	}
	return g.mul(common, g.add(restOfNo, g.mul(p, g.sub(restOfYes, restOfNo))))
}
