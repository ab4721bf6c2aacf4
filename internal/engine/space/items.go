package space

// A list that is only changed an item at a time, such as a log of drops, becomes
// a variable for each item. Some of those can then be inner and the rest outer,
// and a statement that touches one item is shared by all the values of the others.

import (
	"slices"

	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/lang/ir"
)

// itemised is a list, with the variables that stand for its items.
type itemised struct {
	list  *ir.Var
	items []*ir.Var
}

const mostItems = mostVariables - 16

// itemise rewrites a program for each state that is such a list, while there is room for the variables.
func (p *program) itemise(host Host) {
	const fewest = 4
	for i, start := range p.start.Args {
		if start.Op != ir.OpAssign || start.Args[0].Random || p.countReads(start.Args[0]) > 0 || !setsOnlyItems(p.turn, start.Var) {
			continue
		}
		var list value.Value
		succeeds(func() { list = host.Value(start.Args[0])() })
		_, hasFaces := list.PossibleFaces()
		items := list.Items()
		if list.Kind() != value.KindList || hasFaces || len(items) < fewest || p.items+len(items) > mostItems || slices.ContainsFunc(items, isRow) {
			continue
		}
		it := itemised{list: start.Var}
		var starts []*ir.Expr
		for _, item := range items {
			v := &ir.Var{Name: it.list.Name, Span: it.list.Span, Type: it.list.Type.Items()}
			it.items, starts = append(it.items, v), append(starts, ir.Assign(start.Span, v, ir.Const(start.Span, item)))
		}
		p.start.Args[i] = ir.New(ir.OpSeq, start.Span, nil, starts...)
		p.changing, p.items, p.itemised = p.changing.With(it.items...), p.items+len(items), append(p.itemised, it)
		for k, statement := range p.start.Args {
			p.start.Args[k] = ir.Annotated(it.statement(p, statement))
		}
		p.turn, p.until = ir.Annotated(it.statement(p, p.turn)), ir.Annotated(it.expression(p.until))
		for k, e := range p.measures {
			p.measures[k] = ir.Annotated(it.expression(e))
		}
	}
}

func isRow(v value.Value) bool { return v.Kind() == value.KindRecord }

func isRead(e *ir.Expr, v *ir.Var) bool { return e.Op == ir.OpLocal && e.Var == v }

// setsOnlyItems reports whether a turn changes a list, and only by setting its items.
func setsOnlyItems(turn *ir.Expr, list *ir.Var) bool {
	sets := func(e *ir.Expr) bool { return e.Op.IsStatement() && (e.Var == list || slices.Contains(e.Vars, list)) }
	setsWhole := func(e *ir.Expr) bool {
		return sets(e) && (e.Op != ir.OpAssign || e.Args[0].Op != ir.OpSetItem || !isRead(e.Args[0].Args[0], list))
	}
	return ir.Any(turn, sets) && !ir.Any(turn, setsWhole)
}

func (it itemised) statement(p *program, e *ir.Expr) *ir.Expr {
	if e.Op == ir.OpAssign && e.Var == it.list {
		return it.setItem(p, e)
	}
	if index := it.indexIn(e); index != nil {
		// Each case knows its item. Anything else is left to the whole list.
		return it.cases(index, it.spelled(p, e), func(i int) *ir.Expr { return it.spelled(p, it.knowing(e, index, i)) })
	}
	return it.spelled(p, e)
}

// spelled rewrites a statement's operands.
func (it itemised) spelled(p *program, e *ir.Expr) *ir.Expr {
	return e.Map(func(arg *ir.Expr) *ir.Expr {
		if arg.Op.IsStatement() {
			return it.statement(p, arg)
		}
		return it.expression(arg)
	})
}

// indexIn returns a variable by which an assignment or a condition picks an item, or nil.
func (it itemised) indexIn(e *ir.Expr) (index *ir.Var) {
	if e.Op != ir.OpAssign && e.Op != ir.OpWhen || ir.Chooses(e) { // a plan is shown by the choices as they are written
		return nil
	}
	ir.Walk(e.Args[0], func(node *ir.Expr) bool {
		if node.Op == ir.OpIndex && isRead(node.Args[0], it.list) && node.Args[1].Op == ir.OpLocal && e.Args[0].Free.Has(node.Args[1].Var) {
			index = node.Args[1].Var
		}
		return true
	})
	if index != nil && ir.Bound(e).Has(index) {
		return nil
	}
	return index
}

// knowing returns a copy of e in which the index picks the i-th item.
func (it itemised) knowing(e *ir.Expr, index *ir.Var, i int) *ir.Expr {
	known := e.Map(func(arg *ir.Expr) *ir.Expr { return it.knowing(arg, index, i) })
	if (e.Op == ir.OpIndex || e.Op == ir.OpSetItem) && isRead(e.Args[0], it.list) && isRead(e.Args[1], index) {
		known.Args[1] = ir.Const(e.Span, value.Int(int64(i+1)))
	}
	return known
}

// cases returns a statement that runs arm(i) if the index is that of the i-th item.
func (it itemised) cases(index *ir.Var, otherwise *ir.Expr, arm func(i int) *ir.Expr) *ir.Expr {
	at := otherwise.Span
	for i := range slices.Backward(it.items) {
		isThis := ir.New(ir.OpCompare, at, ir.Bool, ir.Local(at, index), ir.Const(at, value.Int(int64(i+1))))
		isThis.Holds = num.Equal
		otherwise = ir.New(ir.OpWhen, at, nil, isThis, arm(i), otherwise)
	}
	return otherwise
}

func (it itemised) setItem(p *program, assign *ir.Expr) *ir.Expr {
	at, index, item := assign.Span, assign.Args[0].Args[1], assign.Args[0].Args[2]
	if v := it.itemAt(index); v != nil {
		return it.statement(p, ir.Annotated(ir.Assign(at, v, item)))
	}
	if index.Op != ir.OpLocal {
		picked := &ir.Var{Span: index.Span, Type: index.Type}
		p.changing = p.changing.With(picked)
		set := ir.Clone(assign)
		set.Args[0].Args[1] = ir.Local(at, picked)
		return it.statement(p, ir.Annotated(ir.New(ir.OpSeq, at, nil, ir.Assign(at, picked, index), set)))
	}
	fails := ir.New(ir.OpFail, at, nil)
	fails.Value = value.Text("there is no such item")
	return it.cases(index.Var, ir.Assign(at, it.items[0], fails), func(i int) *ir.Expr {
		return it.setItem(p, it.knowing(assign, index.Var, i))
	})
}

// itemAt returns the variable that a constant index picks, or nil.
func (it itemised) itemAt(index *ir.Expr) *ir.Var {
	if i, ok := index.Value.Int(); ok && index.Op == ir.OpConst && 1 <= i && i <= int64(len(it.items)) {
		return it.items[i-1]
	}
	return nil
}

func (it itemised) expression(e *ir.Expr) *ir.Expr {
	isOnList := len(e.Args) > 0 && isRead(e.Args[0], it.list)
	switch {
	case isRead(e, it.list):
		list := ir.New(ir.OpList, e.Span, e.Type)
		for _, v := range it.items {
			list.Args = append(list.Args, ir.Local(e.Span, v))
		}
		return list
	case isOnList && e.Op == ir.OpIndex && it.itemAt(e.Args[1]) != nil:
		return ir.Local(e.Span, it.itemAt(e.Args[1]))
	case isOnList && e.Op == ir.OpAll:
		return it.joined(ir.OpAnd, e)
	case isOnList && e.Op == ir.OpAny:
		return it.joined(ir.OpOr, e)
	case isOnList && e.Is(ir.OpSum, ir.OpCount) && it.list.Type.Items().IsNumeric():
		return it.added(e)
	}
	return e.Map(it.expression)
}

// joined joins the items by `and` or `or`. The last comes first, as the early ones are the first to be made inner.
func (it itemised) joined(op ir.Op, e *ir.Expr) *ir.Expr {
	joined := ir.Local(e.Span, it.items[0])
	for _, v := range it.items[1:] {
		joined = ir.New(op, e.Span, ir.Bool, ir.Local(e.Span, v), joined)
	}
	return joined
}

// added adds up the items, the last first, so that those of a row come to one partial sum.
func (it itemised) added(e *ir.Expr) *ir.Expr {
	sum := e.NewInt(0)
	for _, v := range slices.Backward(it.items) {
		sum = e.NewNumber(ir.OpAdd, sum, e.NewRead(v))
	}
	return sum
}
