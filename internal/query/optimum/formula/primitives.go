package formula

// The language's primitives on symbols.

import (
	"slices"
	"strconv"

	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/lang/ir"
)

func (t *tracer) primitive(e *ir.Expr, args []*node) *node {
	if e.Op == ir.OpList || e.Op == ir.OpRecord {
		return t.list(e.Shape, args, nil)
	}
	areNumbers := !slices.ContainsFunc(args, func(arg *node) bool { return !arg.isNumber })
	if areNumbers && isLinear(e, args) && !areOneTable(args) {
		return t.arithmetic(e, args) // a total stays a sum for as long as it can
	}
	n := t.tabulated(args, func(cells []value.Value) value.Value {
		t.prims.Meter.Spend(5)
		if result, err := t.prims.Apply(e, cells); err == nil {
			return result
		}
		return failed
	})
	if n == nil {
		n = t.inArms(e, args)
	}
	if n == nil {
		n = t.collection(e, args)
	}
	if n == nil && areNumbers {
		n = t.arithmetic(e, args)
	}
	if n == nil {
		n = t.opaque(args...)
		n.isNumber = e.Type.IsNumeric()
	}
	return n
}

func isLinear(e *ir.Expr, args []*node) bool {
	switch e.Op {
	case ir.OpAdd, ir.OpSub, ir.OpNeg:
		return true
	case ir.OpMul:
		return args[0].op == opConst || args[1].op == opConst
	}
	return e.Op == ir.OpDiv && args[1].op == opConst
}

// areOneTable reports whether one or two operands are constants, and tables over one source.
func areOneTable(args []*node) bool {
	first, last := args[0], args[len(args)-1]
	return areTables(args) && (first.op == opConst || last.op == opConst || first.over == last.over)
}

// application is a primitive and the ids of its operands. Its result is remembered, as arms may share their own arms.
type application struct {
	primitive *ir.Expr
	args      string
}

// inArms applies a primitive to each arm of a choice between values that are not numbers, or returns nil.
func (t *tracer) inArms(e *ir.Expr, args []*node) *node {
	i := slices.IndexFunc(args, func(arg *node) bool { return arg.op == opIf && !arg.isNumber })
	t.steps++
	if i < 0 || t.steps > mostSteps {
		return nil
	}
	with := func(arm *node) *node { return t.primitive(e, slices.Replace(slices.Clone(args), i, i+1, arm)) }
	choice := args[i].args
	key := application{e, ""}
	for _, arg := range args {
		key.args += strconv.Itoa(arg.id) + " "
	}
	if t.applied[key] == nil {
		t.applied[key] = t.choose(choice[0], with(choice[1]), with(choice[2]))
	}
	return t.applied[key]
}

// arithmetic returns nil for a primitive that is not one of numbers.
func (t *tracer) arithmetic(e *ir.Expr, x []*node) *node {
	switch e.Op {
	case ir.OpNeg:
		return t.neg(x[0])
	case ir.OpNot:
		return t.not(t.asCondition(x[0]))
	case ir.OpAdd:
		return t.add(x[0], x[1])
	case ir.OpSub:
		return t.sub(x[0], x[1])
	case ir.OpMul:
		return t.mul(x[0], x[1])
	case ir.OpDiv:
		return t.div(x[0], x[1])
	case ir.OpMod:
		return t.sub(x[0], t.mul(x[1], t.floor(t.div(x[0], x[1]))))
	case ir.OpPow:
		return t.power(x[0], x[1])
	case ir.OpCompare:
		if x[0].holdsRows() && x[1].holdsRows() {
			return nil
		}
		return t.compare(e.Holds, x[0], x[1])
	case ir.OpRound:
		if len(x) == 1 {
			return t.round(e.Rounding, x[0])
		}
		return t.mul(t.round(e.Rounding, t.div(x[0], x[1])), x[1])
	case ir.OpMin:
		return t.extreme(opMin, x[0], x[1])
	case ir.OpMax:
		return t.extreme(opMax, x[0], x[1])
	case ir.OpClamp:
		return t.extreme(opMin, t.extreme(opMax, x[0], x[1]), x[2])
	case ir.OpAbs:
		return t.extreme(opMax, x[0], t.neg(x[0]))
	case ir.OpSign:
		return t.sub(t.sign(opAbove, x[0]), t.sign(opAbove, t.neg(x[0])))
	case ir.OpSqrt:
		return t.curve(opSqrt, x[0])
	case ir.OpExp:
		return t.curve(opExp, x[0])
	case ir.OpLn:
		return t.curve(opLn, x[0])
	case ir.OpLog2:
		return t.div(t.curve(opLn, x[0]), t.curve(opLn, t.number(num.Int(2))))
	case ir.OpLog10:
		return t.div(t.curve(opLn, x[0]), t.curve(opLn, t.number(num.Int(10))))
	case ir.OpShares:
		return t.shares(x)
	case ir.OpInRange:
		if x[0].denominator == 1 && x[1].denominator == 1 && x[3] == t.number(one) {
			return t.and(t.sign(opAtLeast, t.sub(x[0], x[1])), t.sign(opAtLeast, t.sub(x[2], x[0])))
		}
	case ir.OpAdmit:
		if e.Domain.Choices == nil {
			return x[0]
		}
	}
	return nil
}

func (g *graph) power(base, exponent *node) *node {
	const mostMultiplied = 8
	x, isExact := exponent.exact()
	n, isWhole := x.Int64()
	if !isExact || !isWhole || max(n, -n) > mostMultiplied {
		return g.curve(opExp, g.mul(exponent, g.curve(opLn, base)))
	}
	product := g.number(one)
	for range max(n, -n) {
		product = g.mul(product, base)
	}
	if n < 0 {
		return g.div(g.number(one), product)
	}
	return product
}

// shares gives the chance of each arm of a pick once those before it have been passed over. Where nothing is left, any chance will do.
func (g *graph) shares(chances []*node) *node {
	left := g.number(one)
	shares := make([]*node, len(chances))
	for i, p := range chances {
		shares[i] = p
		if i > 0 {
			share := g.extreme(opMin, g.extreme(opMax, g.div(p, left), g.number(zero)), g.number(one))
			shares[i] = g.choose(g.sign(opAbove, left), share, g.number(zero))
		}
		left = g.sub(left, p)
	}
	return g.list(nil, shares, nil)
}

// collection returns nil for what it cannot do with lists, records and texts.
func (t *tracer) collection(e *ir.Expr, args []*node) *node {
	switch e.Op {
	case ir.OpCompare:
		return t.matches(e.Holds, args[0], args[1])
	case ir.OpIn:
		return t.contains(e, args[1], args[0])
	}
	list := t.spread(args[0])
	switch {
	case list == nil:
		return nil
	case e.Op == ir.OpField || e.Op == ir.OpSetField:
		if list.shape == nil {
			return nil
		}
		return t.place(list, list.shape.Position(e.Value.Text()), args[1:])
	case list.shape != nil:
		return nil
	case e.Op == ir.OpIndex || e.Op == ir.OpSetItem:
		return t.indexed(list, args[1], args[2:])
	case e.Op == ir.OpAdd:
		if more := t.spread(args[1]); more != nil && more.shape == nil {
			return t.list(nil, slices.Concat(list.args, more.args), slices.Concat(list.guards, more.guards))
		}
	case e.Op == ir.OpLen:
		return t.reduced(ir.OpSum, slices.Repeat([]*node{t.number(one)}, len(list.args)), list.guards)
	case e.Op == ir.OpReverse:
		items, guards := slices.Clone(list.args), slices.Clone(list.guards)
		slices.Reverse(items)
		slices.Reverse(guards)
		return t.list(nil, items, guards)
	case e.Op == ir.OpSort:
		return t.sorted(list)
	case e.Op.Reduces():
		return t.reduced(e.Op, list.args, list.guards)
	}
	return nil
}

// place returns the item at a place of a list or a record or, given a replacement, the whole with that item replaced.
func (g *graph) place(list *node, i int, replacement []*node) *node {
	switch {
	case i < 0 || i >= len(list.args):
		return g.constant(failed)
	case len(replacement) == 0:
		return list.args[i]
	}
	return g.list(list.shape, slices.Replace(slices.Clone(list.args), i, i+1, replacement[0]), nil)
}

func (g *graph) indexed(list, index *node, replacement []*node) *node {
	const longestSearched = 64
	// A list of records is indexed by its keys if any is a number.
	mayHaveNumberKey := func(item *node) bool {
		return item.op == opOpaque && !item.isNumber || item.op == opIf && !item.isNumber || item.shape != nil ||
			slices.ContainsFunc(item.cells, func(cell value.Value) bool { return value.List([]value.Value{cell}).HasNumberKeys() })
	}
	if !list.isWhole() || !index.isNumber || slices.ContainsFunc(list.args, mayHaveNumberKey) {
		return nil
	}
	if x, isExact := index.exact(); isExact {
		i, _ := x.Int64()
		return g.place(list, int(i)-1, replacement)
	}
	if len(list.args) == 0 || len(list.args) > longestSearched || index.denominator != 1 {
		return nil
	}
	result := g.place(list, 0, replacement)
	for i := 1; i < len(list.args); i++ {
		result = g.choose(g.compare(num.Greater, index, g.number(num.Int(int64(i)))), g.place(list, i, replacement), result)
	}
	return result
}

// sorted puts a short list of numbers in order by a network of comparisons.
func (g *graph) sorted(list *node) *node {
	const longestSorted = 12
	if !list.isWhole() || len(list.args) > longestSorted || slices.ContainsFunc(list.args, func(n *node) bool { return !n.isNumber || n.holdsRows() }) {
		return nil
	}
	items := slices.Clone(list.args)
	for end := range items {
		for i := end; i > 0; i-- {
			items[i-1], items[i] = g.extreme(opMin, items[i-1], items[i]), g.extreme(opMax, items[i-1], items[i])
		}
	}
	return g.list(nil, items, nil)
}

func (g *graph) reduced(reduction ir.Op, items, guards []*node) *node {
	if slices.ContainsFunc(items, func(item *node) bool { return !item.isNumber && item.op != opOpaque }) {
		return nil
	}
	if reduction == ir.OpSmallest || reduction == ir.OpLargest {
		return g.extremeOf(map[ir.Op]op{ir.OpSmallest: opMin, ir.OpLargest: opMax}[reduction], items, guards)
	}
	sum, result := termsOf(g.number(zero)), g.truth(reduction != ir.OpAny)
	for i, item := range items {
		switch reduction {
		case ir.OpAny:
			result = g.or(result, g.and(guards[i], g.asCondition(item)))
		case ir.OpAll:
			result = g.and(result, g.or(g.not(guards[i]), g.asCondition(item)))
		case ir.OpProduct:
			result = g.mul(result, g.choose(guards[i], item, g.number(one)))
		default:
			sum.add(one, g.choose(guards[i], item, g.number(zero)))
		}
	}
	if reduction == ir.OpSum || reduction == ir.OpCount {
		return g.sum(sum)
	}
	return result
}

// extremeOf needs one item that is sure to be there.
func (g *graph) extremeOf(op op, items, guards []*node) *node {
	sure := slices.Index(guards, g.truth(true))
	if sure < 0 {
		return nil
	}
	result := items[sure]
	for i, item := range items {
		result = g.extreme(op, result, g.choose(guards[i], item, items[sure]))
	}
	return result
}

func (t *tracer) contains(e *ir.Expr, list, item *node) *node {
	list = t.spread(list)
	if list == nil || list.shape != nil {
		return nil
	}
	equals := &ir.Expr{Op: ir.OpCompare, Span: e.Span, Type: ir.Bool, Holds: num.Equal, Args: e.Args}
	found := t.truth(false)
	for i, candidate := range list.args {
		found = t.or(found, t.and(list.guards[i], t.asCondition(t.primitive(equals, []*node{item, candidate}))))
	}
	return found
}

// matches compares texts or rows for equality, by numbering them.
func (g *graph) matches(holds num.Order, a, b *node) *node {
	if holds != num.Equal && holds != value.Unequal || !areTables([]*node{a, b}) {
		return nil
	}
	cells := slices.Concat(a.cells, b.cells)
	if slices.ContainsFunc(cells, func(cell value.Value) bool {
		return cell.Kind() != value.KindText && (cell.Shape() == nil || !cell.Shape().IsRow)
	}) {
		return nil
	}
	// Values with different keys differ. Those with the same key must be equal for the key to stand for them.
	keys := value.NewTable(1)
	var firsts []value.Value
	for _, cell := range cells {
		i, isNew := keys.Add([]value.Value{cell.Key()})
		if isNew {
			firsts = append(firsts, cell)
		}
		if value.Compare(cell, firsts[i]) != num.Equal {
			return nil
		}
		if cell.Shape() != nil {
			firsts[i] = cell
		}
	}
	seen := value.NewTable(2)
	return g.compare(holds, g.identities(a, seen, value.Value.Key), g.identities(b, seen, value.Value.Key))
}
