package optimise

import (
	"slices"

	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/lang/analysis"
	"github.com/savant/savant/internal/lang/ir"
)

// lower returns a copy of e in which random lists are not built just to be
// summed: a list of n rolls has exponentially many outcomes, a running total few.
func (o *optimiser) lower(e *ir.Expr) *ir.Expr {
	switch {
	case e.Op == ir.OpPool && e.Args[1].Op == ir.OpRepeat && !e.Args[1].Args[0].Random:
		return e.NewNode(ir.OpCopies, e.Type, o.lower(e.Args[0]), o.lower(e.Args[1].Args[0]))
	case e.Op.Reduces() && e.Random, isArithmeticOnItems(e):
		if reduced := reduceInPlace(e, e.Args[0]); reduced != nil {
			e = ir.Annotated(reduced)
		}
	case e.Op == ir.OpLen && e.Random && e.Args[0].Op.IsComprehension():
		count := func(total, _ *ir.Expr) *ir.Expr { return e.NewNumber(ir.OpAdd, total, e.NewInt(1)) }
		e = ir.Annotated(accumulate(e.Args[0], value.Int(0), count))
	case e.Op.IsComprehension() && e.Random && !e.KeepsFaces:
		collect := func(all, item *ir.Expr) *ir.Expr {
			return e.NewNode(ir.OpAdd, e.Type, all, item.NewNode(ir.OpList, e.Type, item))
		}
		e = ir.Annotated(accumulate(e, value.List(nil), collect))
	case e.Op == ir.OpFor && e.Args[0].Random:
		list := e.Args[0]
		if fused := rollInLoop(e, list); fused != nil {
			return o.lower(ir.Annotated(fused))
		}
		// Other loops run over a list that has already been rolled.
		rolled := list.NewVar(list.Type)
		e = ir.Annotated(e.NewSeq(list.NewAssign(rolled, list), e.WithArg(0, list.NewRead(rolled))))
	case e.Op == ir.OpFor && e.Random:
		e = sumOfCopies(e, ir.Assigned(e))
	case e.Op == ir.OpBlock && e.Random && !e.IsFused():
		var live ir.VarSet
		e = e.WithArgs(slices.Clone(e.Args)...)
		for i, statement := range slices.Backward(e.Args) {
			e.Args[i] = sumOfCopies(statement, live)
			live = ir.LiveBefore(live, statement)
		}
	}
	return e.Map(o.lower)
}

// isArithmeticOnItems reports whether e is the sum, the least or the greatest of a few numbers that are written out and
// read variables. Taken two at a time, they are arithmetic like any other, which the analyses see through.
func isArithmeticOnItems(e *ir.Expr) bool {
	const few = 16
	if !e.Is(ir.OpSum, ir.OpSmallest, ir.OpLargest) || len(e.Free) == 0 {
		return false
	}
	list := e.Args[0]
	return list.Op == ir.OpList && len(list.Args) <= few && list.Type.Items().Is(value.KindNumber)
}

// reduceInPlace returns the reduction of a list as a running value, or nil if it cannot see how the list is made.
func reduceInPlace(reduce, list *ir.Expr) *ir.Expr {
	start, step, finish := running(reduce)
	if extreme := extremeOfCopies(reduce, list); extreme != nil {
		return extreme
	}
	switch {
	case list.Op == ir.OpAdd && reduce.Op == ir.OpSum && list.Args[0].Type.Is(value.KindList) && list.Args[1].Type.Is(value.KindList):
		return reduce.NewNumber(ir.OpAdd, reduce.NewNumber(ir.OpSum, list.Args[0]), reduce.NewNumber(ir.OpSum, list.Args[1]))
	case list.Op.IsComprehension():
		return finish(accumulate(list, start, step))
	case list.Op == ir.OpList && reduce.Is(ir.OpSmallest, ir.OpLargest):
		return extremeOf(reduce, list.Args)
	case list.Op == ir.OpList:
		total := ir.Const(reduce.Span, start)
		for _, item := range list.Args {
			total = step(total, item)
		}
		return finish(total)
	case list.Op == ir.OpBlock && !list.IsFused():
		if result := reduceInPlace(reduce, list.Last()); result != nil {
			return list.NewNode(ir.OpBlock, reduce.Type, append(list.Statements(), result)...)
		}
	case canInline(list):
		return reduceInPlace(reduce, inline(list))
	}
	return nil
}

// canInline reports whether e is a call of a random definition whose body may take its place.
func canInline(e *ir.Expr) bool {
	return e.Op == ir.OpCall && e.Def.Random && !e.Def.IsProcess() && !e.Def.Uses(e.Def)
}

// inline returns the code that a call runs, with its Facts.
func inline(call *ir.Expr) *ir.Expr {
	return ir.Annotated(ir.Inline(call.Def.Params, call.Def.Body, call.Args))
}

// rollInLoop returns a loop that rolls each item of its list when it comes to it, or nil if it cannot see how the list is made.
func rollInLoop(loop, list *ir.Expr) *ir.Expr {

	// A choice sees the whole list, and the list does not see what the loop assigns.
	if ir.Chooses(loop) || len(loop.Vars) != 1 || slices.ContainsFunc(loop.Args[0].Free, ir.Assigned(loop).Has) {
		return nil
	}
	switch {
	case list.Op == ir.OpEach:
		body := loop.NewSeq(loop.NewAssign(loop.Vars[0], list.Args[2]), loop.Args[1])
		return loopOf(list, loop, body)
	case list.Op == ir.OpBlock:
		if fused := rollInLoop(loop, list.Last()); fused != nil {
			return loop.NewSeq(append(list.Statements(), fused)...)
		}
	case canInline(list):
		return rollInLoop(loop, inline(list))
	}
	return nil
}

// loopOf returns the loop, at the place of another node, that runs a statement for each item of a comprehension.
func loopOf(each, at, statement *ir.Expr) *ir.Expr {
	if condition := each.Args[1]; !ir.IsTrue(condition) {
		statement = at.NewWhen(condition, statement)
	}
	return at.NewFor(each.Vars, each.Args[0], at.NewSeq(statement))
}

// extremeOfCopies returns `min`, `max`, `any` or `all` of one roll made many times as one operation, or nil for anything else.
func extremeOfCopies(reduce, each *ir.Expr) *ir.Expr {
	if each.Op != ir.OpEach || len(each.Vars) != 1 || each.Args[0].Random || !ir.IsTrue(each.Args[1]) || each.Args[2].Free.Has(each.Vars[0]) {
		return nil
	}
	item, zero, one := each.Args[2], reduce.NewInt(0), reduce.NewInt(1)
	extreme := func(order num.Order, roll *ir.Expr) *ir.Expr {
		copies := copiesOf(reduce, roll, each.Args[0])
		copies.Holds = order
		return copies
	}
	orEmpty := func(e *ir.Expr) *ir.Expr {
		hasItems := reduce.NewCompare(num.Greater, lengthOf(each.Args[0]), zero)
		return reduce.NewNumber(ir.OpIf, hasItems, e, reduce.NewNumber(reduce.Op, each.NewEmptyList()))
	}
	switch reduce.Op {
	case ir.OpAny:
		return reduce.NewCompare(num.Greater, extreme(num.Greater, reduce.NewNumber(ir.OpIf, item, one, zero)), zero)
	case ir.OpAll:
		return reduce.NewCompare(num.Equal, extreme(num.Greater, reduce.NewNumber(ir.OpIf, item, zero, one)), zero)
	case ir.OpLargest:
		return orEmpty(extreme(num.Greater, item))
	case ir.OpSmallest:
		return orEmpty(extreme(num.Less, item))
	}
	return nil
}

// extremeOf returns the least or the greatest of some items, of which there is at least one.
func extremeOf(reduce *ir.Expr, items []*ir.Expr) *ir.Expr {

	// Adding 0 checks that even a lone item is a number.
	best := reduce.NewNumber(ir.OpAdd, items[0], reduce.NewInt(0))
	for _, item := range items[1:] {
		best = reduce.NewNumber(reduce.Op.Pairwise(), best, item)
	}
	return best
}

// running describes a reduction as a start, a step for each item, and a last touch.
func running(reduce *ir.Expr) (start value.Value, step func(total, item *ir.Expr) *ir.Expr, finish func(*ir.Expr) *ir.Expr) {
	starts := map[ir.Op]value.Value{
		ir.OpSum: value.Int(0), ir.OpCount: value.Int(0), ir.OpProduct: value.Int(1), ir.OpAny: value.Bool(false), ir.OpAll: value.Bool(true),
	}
	if start, hasStart := starts[reduce.Op]; hasStart {
		step = func(total, item *ir.Expr) *ir.Expr {
			if reduce.Op == ir.OpCount {
				item = reduce.NewNumber(ir.OpIf, item, reduce.NewInt(1), reduce.NewInt(0))
			}
			return reduce.NewNode(reduce.Op.Pairwise(), reduce.Type, total, item)
		}
		return start, step, func(total *ir.Expr) *ir.Expr { return total }
	}
	// The best so far is kept in a list, which is empty until there is an item.
	list := ir.ListOf(ir.Number)
	best := func(items *ir.Expr) *ir.Expr { return reduce.NewNumber(reduce.Op, items) }
	step = func(kept, item *ir.Expr) *ir.Expr {
		both := reduce.NewNode(ir.OpAdd, list, kept, reduce.NewNode(ir.OpList, list, item))
		return reduce.NewNode(ir.OpList, list, best(both))
	}
	return value.List(nil), step, best
}

// accumulate returns the block that runs a comprehension as a loop, and folds each item into a total.
func accumulate(each *ir.Expr, start value.Value, step func(total, item *ir.Expr) *ir.Expr) *ir.Expr {
	total := each.NewVar(ir.TypeOf(start))
	var loop func(level *ir.Expr) *ir.Expr
	loop = func(level *ir.Expr) *ir.Expr {
		if level.Op == ir.OpEachJoin {
			return loopOf(level, each, loop(level.Args[2]))
		}
		return loopOf(level, each, each.NewAssign(total, step(each.NewRead(total), level.Args[2])))
	}
	return ir.Block(each.Span, []*ir.Expr{each.NewAssign(total, ir.Const(each.Span, start)), loop(each)}, each.NewRead(total))
}

// sumOfCopies rewrites a loop that adds the same roll to one variable each time as one addition.
// It returns any other statement as it is. live holds the variables that matter afterwards.
func sumOfCopies(loop *ir.Expr, live ir.VarSet) *ir.Expr {
	if loop.Op != ir.OpFor || len(loop.Vars) != 1 || loop.Args[1].Free.Has(loop.Vars[0]) || !loop.Args[0].Type.Is(value.KindList) {
		return loop
	}
	total, each := analysis.Increment(loop, live)
	if total == nil {
		return loop
	}
	return ir.Annotated(loop.NewUpdate(total, ir.OpAdd, copiesOf(loop, each, loop.Args[0])))
}

// copiesOf returns the sum of a roll that is made once for each item of a list.
func copiesOf(at, roll, list *ir.Expr) *ir.Expr {
	return at.NewNumber(ir.OpTimes, at.NewNode(ir.OpRepeat, nil, roll), lengthOf(list))
}

func lengthOf(list *ir.Expr) *ir.Expr { return list.NewNumber(ir.OpLen, ir.Clone(list)) }
