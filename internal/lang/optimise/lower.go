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
		return ir.New(ir.OpCopies, e.Span, e.Type, o.lower(e.Args[0]), o.lower(e.Args[1].Args[0]))
	case e.Op.Reduces() && e.Random:
		if reduced := reduceInPlace(e, e.Args[0]); reduced != nil {
			ir.Annotate(reduced)
			return reduced.Map(o.lower)
		}
	case e.Op == ir.OpLen && e.Random && e.Args[0].Op.IsComprehension():
		counted := accumulate(e.Args[0], value.Int(0), func(total, _ *ir.Expr) *ir.Expr {
			return ir.New(ir.OpAdd, e.Span, ir.Number, total, ir.Const(e.Span, value.Int(1)))
		})
		ir.Annotate(counted)
		return counted.Map(o.lower)
	case e.Op.IsComprehension() && e.Random && !e.KeepsFaces:
		collected := accumulate(e, value.List(nil), func(all, item *ir.Expr) *ir.Expr {
			return ir.New(ir.OpAdd, e.Span, e.Type, all, ir.New(ir.OpList, item.Span, e.Type, item))
		})
		ir.Annotate(collected)
		return collected.Map(o.lower)
	case e.Op == ir.OpFor && e.Args[0].Random:
		if fused := rollInLoop(e, e.Args[0]); fused != nil {
			ir.Annotate(fused)
			return o.lower(fused)
		}
		// Other loops run over a list that has already been rolled.
		list := &ir.Var{Span: e.Args[0].Span, Type: e.Args[0].Type}
		loop := *e
		loop.Args = []*ir.Expr{ir.Local(list.Span, list), e.Args[1]}
		rolled := ir.New(ir.OpSeq, e.Span, nil, ir.Assign(list.Span, list, e.Args[0]), &loop)
		ir.Annotate(rolled)
		return rolled.Map(o.lower)
	case e.Op == ir.OpFor && e.Random:
		return sumOfCopies(e, ir.Assigned(e)).Map(o.lower)
	case e.Op == ir.OpBlock && e.Random && !e.IsFused():
		block, live := new(*e), ir.VarSet(nil)
		block.Args = slices.Clone(e.Args)
		for i, statement := range slices.Backward(e.Args) {
			block.Args[i], live = sumOfCopies(statement, live), ir.LiveBefore(live, statement)
		}
		return block.Map(o.lower)
	}
	return e.Map(o.lower)
}

// reduceInPlace returns the reduction of a list as a running value, or nil if it cannot see how the list is made.
func reduceInPlace(reduce, list *ir.Expr) *ir.Expr {
	start, step, finish := running(reduce)
	if extreme := extremeOfCopies(reduce, list); extreme != nil {
		return extreme
	}
	switch {
	case list.Op == ir.OpAdd && reduce.Op == ir.OpSum && list.Args[0].Type.Is(value.KindList) && list.Args[1].Type.Is(value.KindList):
		return ir.New(ir.OpAdd, reduce.Span, ir.Number,
			ir.New(ir.OpSum, reduce.Span, ir.Number, list.Args[0]), ir.New(ir.OpSum, reduce.Span, ir.Number, list.Args[1]))
	case list.Op.IsComprehension():
		return finish(accumulate(list, start, step))
	case list.Op == ir.OpList && (reduce.Op == ir.OpSmallest || reduce.Op == ir.OpLargest):
		return extremeOf(reduce, list.Args)
	case list.Op == ir.OpList:
		total := ir.Const(reduce.Span, start)
		for _, item := range list.Args {
			total = step(total, item)
		}
		return finish(total)
	case list.Op == ir.OpBlock && !list.IsFused():
		if result := reduceInPlace(reduce, list.Last()); result != nil {
			return ir.New(ir.OpBlock, list.Span, reduce.Type, append(slices.Clone(list.Args[:len(list.Args)-1]), result)...)
		}
	case canInline(list):
		return reduceInPlace(reduce, inline(list))
	}
	return nil
}

// canInline reports whether e is a call of a random definition whose body may take its place.
func canInline(e *ir.Expr) bool {
	return e.Op == ir.OpCall && e.Def.Random && e.Def.Body.Op != ir.OpProcess && !e.Def.Uses(e.Def)
}

// inline returns the code that a call runs, with its Facts.
func inline(call *ir.Expr) *ir.Expr {
	code := ir.Inline(call.Def.Params, call.Def.Body, call.Args)
	ir.Annotate(code)
	return code
}

// rollInLoop returns a loop that rolls each item of its list when it comes to it, or nil if it cannot see how the list is made.
func rollInLoop(loop, list *ir.Expr) *ir.Expr {
	at, chooses := loop.Span, false
	ir.Walk(loop, func(e *ir.Expr) bool {
		chooses = chooses || e.Op == ir.OpChoose
		return e.Op.IsStatement()
	})
	// A choice sees the whole list, and the list does not see what the loop assigns.
	if chooses || len(loop.Vars) != 1 || slices.ContainsFunc(loop.Args[0].Free, ir.Assigned(loop).Has) {
		return nil
	}
	switch {
	case list.Op == ir.OpEach:
		body := ir.New(ir.OpSeq, at, nil, ir.Assign(at, loop.Vars[0], list.Args[2]), loop.Args[1])
		return &ir.Expr{Op: ir.OpFor, Span: at, Vars: list.Vars, Args: []*ir.Expr{list.Args[0], onlyIf(list.Args[1], body)}}
	case list.Op == ir.OpBlock:
		if fused := rollInLoop(loop, list.Last()); fused != nil {
			return ir.New(ir.OpSeq, at, nil, append(slices.Clone(list.Args[:len(list.Args)-1]), fused)...)
		}
	case canInline(list):
		return rollInLoop(loop, inline(list))
	}
	return nil
}

// onlyIf returns the body of a loop that runs a statement where a comprehension's condition holds.
func onlyIf(condition, statement *ir.Expr) *ir.Expr {
	sequence := func(statements ...*ir.Expr) *ir.Expr { return ir.New(ir.OpSeq, statement.Span, nil, statements...) }
	if ir.IsTrue(condition) {
		return sequence(statement)
	}
	return sequence(ir.New(ir.OpWhen, statement.Span, nil, condition, sequence(statement), sequence()))
}

// extremeOfCopies returns `min`, `max`, `any` or `all` of one roll made many times as one operation, or nil for anything else.
func extremeOfCopies(reduce, each *ir.Expr) *ir.Expr {
	if each.Op != ir.OpEach || len(each.Vars) != 1 || each.Args[0].Random || !ir.IsTrue(each.Args[1]) || each.Args[2].Free.Has(each.Vars[0]) {
		return nil
	}
	at, item := reduce.Span, each.Args[2]
	zero, one := ir.Const(at, value.Int(0)), ir.Const(at, value.Int(1))
	count := func() *ir.Expr { return lengthOf(each.Args[0]) }
	extreme := func(order num.Order, roll *ir.Expr) *ir.Expr {
		return &ir.Expr{Op: ir.OpTimes, Span: at, Type: ir.Number, Holds: order, Args: []*ir.Expr{ir.New(ir.OpRepeat, at, nil, roll), count()}}
	}
	compareToZero := func(e *ir.Expr, holds num.Order) *ir.Expr {
		return &ir.Expr{Op: ir.OpCompare, Span: at, Type: ir.Bool, Holds: holds, Args: []*ir.Expr{e, zero}}
	}
	orEmpty := func(e *ir.Expr) *ir.Expr {
		ofNothing := ir.New(reduce.Op, at, ir.Number, ir.Const(each.Span, value.List(nil)))
		return ir.New(ir.OpIf, at, ir.Number, compareToZero(count(), num.Greater), e, ofNothing)
	}
	switch reduce.Op {
	case ir.OpAny:
		return compareToZero(extreme(num.Greater, ir.New(ir.OpIf, at, ir.Number, item, one, zero)), num.Greater)
	case ir.OpAll:
		return compareToZero(extreme(num.Greater, ir.New(ir.OpIf, at, ir.Number, item, zero, one)), num.Equal)
	case ir.OpLargest:
		return orEmpty(extreme(num.Greater, item))
	case ir.OpSmallest:
		return orEmpty(extreme(num.Less, item))
	}
	return nil
}

// extremeOf returns the least or the greatest of some items, of which there is at least one.
func extremeOf(reduce *ir.Expr, items []*ir.Expr) *ir.Expr {
	op := ir.OpMax
	if reduce.Op == ir.OpSmallest {
		op = ir.OpMin
	}
	// Adding 0 checks that even a lone item is a number.
	best := ir.New(ir.OpAdd, reduce.Span, ir.Number, items[0], ir.Const(reduce.Span, value.Int(0)))
	for _, item := range items[1:] {
		best = ir.New(op, reduce.Span, ir.Number, best, item)
	}
	return best
}

// running describes a reduction as a start, a step for each item, and a last touch.
func running(reduce *ir.Expr) (start value.Value, step func(total, item *ir.Expr) *ir.Expr, finish func(*ir.Expr) *ir.Expr) {
	node := func(op ir.Op, typ *ir.Type, args ...*ir.Expr) *ir.Expr { return ir.New(op, reduce.Span, typ, args...) }
	by := func(op ir.Op) func(total, item *ir.Expr) *ir.Expr {
		return func(total, item *ir.Expr) *ir.Expr { return node(op, reduce.Type, total, item) }
	}
	unchanged := func(total *ir.Expr) *ir.Expr { return total }
	switch reduce.Op {
	case ir.OpSum:
		return value.Int(0), by(ir.OpAdd), unchanged
	case ir.OpProduct:
		return value.Int(1), by(ir.OpMul), unchanged
	case ir.OpAny:
		return value.Bool(false), by(ir.OpOr), unchanged
	case ir.OpAll:
		return value.Bool(true), by(ir.OpAnd), unchanged
	case ir.OpCount:
		one, zero := ir.Const(reduce.Span, value.Int(1)), ir.Const(reduce.Span, value.Int(0))
		return value.Int(0), func(total, item *ir.Expr) *ir.Expr {
			return node(ir.OpAdd, ir.Number, total, node(ir.OpIf, ir.Number, item, one, zero))
		}, unchanged
	}
	// The best so far is kept in a list, which is empty until there is an item.
	list := ir.ListOf(ir.Number)
	best := func(items *ir.Expr) *ir.Expr { return node(reduce.Op, ir.Number, items) }
	return value.List(nil), func(kept, item *ir.Expr) *ir.Expr {
		return node(ir.OpList, list, best(node(ir.OpAdd, list, kept, node(ir.OpList, list, item))))
	}, best
}

// accumulate returns the block that runs a comprehension as a loop, and folds each item into a total.
func accumulate(each *ir.Expr, start value.Value, step func(total, item *ir.Expr) *ir.Expr) *ir.Expr {
	at := each.Span
	total := &ir.Var{Span: at, Type: ir.TypeOf(start)}
	var loop func(each *ir.Expr) *ir.Expr
	loop = func(each *ir.Expr) *ir.Expr {
		var body *ir.Expr
		if each.Op == ir.OpEachJoin {
			body = loop(each.Args[2])
		} else {
			body = ir.Assign(at, total, step(ir.Local(at, total), each.Args[2]))
		}
		return &ir.Expr{Op: ir.OpFor, Span: at, Vars: each.Vars, Args: []*ir.Expr{each.Args[0], onlyIf(each.Args[1], body)}}
	}
	return ir.Block(at, []*ir.Expr{ir.Assign(at, total, ir.Const(at, start)), loop(each)}, ir.Local(at, total))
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
	at := loop.Span
	copies := ir.New(ir.OpTimes, at, ir.Number, ir.New(ir.OpRepeat, at, nil, each), lengthOf(loop.Args[0]))
	sum := ir.Assign(at, total, ir.New(ir.OpAdd, at, ir.Number, ir.Local(at, total), copies))
	ir.Annotate(sum)
	return sum
}

func lengthOf(list *ir.Expr) *ir.Expr { return ir.New(ir.OpLen, list.Span, ir.Number, ir.Clone(list)) }
