package fuse

// A list of separate rolls, such as `[d6, d8, d8]`, is a pool if nothing looks at its order.

import (
	"slices"

	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/lang/ir"
)

func isListOfRolls(e *ir.Expr) bool {
	if e.IsBareCall() {
		e = e.Def.Body
	}
	if e.Op == ir.OpFacesIn {
		e = e.Args[0]
	}
	return e.Random && (e.Op == ir.OpList || e.Op.IsComprehension())
}

// ignoresOrder reports whether all that e does with the list in v would come out the same for any order of its items.
func ignoresOrder(e *ir.Expr, v *ir.Var) bool {

	if e.IsRead(v) || e.Op == ir.OpProcess && slices.Contains(e.Process.States, v) {
		return false
	}
	for i, arg := range e.Args {
		switch takesApart := e.Op.Reduces() || e.Op == ir.OpLen || e.Op == ir.OpIn && i == 1; {
		case arg.IsRead(v) && (takesApart || sortsOperands(e)):
		case arg.IsRead(v) && e.Op == ir.OpCall && mayInline(e.Def) && ignoresOrder(e.Def.Body, e.Def.Params[i]):
		case takesApart && arg.Op == ir.OpEach && arg.Args[0].IsRead(v) && ignoresOrder(arg.Args[1], v) && ignoresOrder(arg.Args[2], v):
		case !ignoresOrder(arg, v):
			return false
		}
	}
	return true
}

// pooled returns an operation with those of its lists of rolls as pools whose order cannot matter.
func (s *normaliser) pooled(e *ir.Expr) *ir.Expr {
	if !slices.ContainsFunc(e.Args, isListOfRolls) {
		return e
	}
	i := -1
	return e.Map(func(arg *ir.Expr) *ir.Expr {
		i++
		if sortsOperands(e) || e.Op == ir.OpCall && mayInline(e.Def) && ignoresOrder(e.Def.Body, e.Def.Params[i]) ||
			e.Op == ir.OpAssign && s.readsVariable(e.Var) && ignoresOrder(s.body, e.Var) {
			return s.poolOfRolls(arg)
		}
		return arg
	})
}

// readsVariable reports whether v is one of the body's own, and not of something copied into it.
func (s *normaliser) readsVariable(v *ir.Var) bool {
	return ir.Any(s.body, func(e *ir.Expr) bool { return e.IsRead(v) })
}

func sortsOperands(e *ir.Expr) bool {
	return e.Is(ir.OpHighest, ir.OpLowest, ir.OpFaces, ir.OpAsPool, ir.OpSort)
}

// poolOfRolls returns a list of separate rolls, whose order is about to be lost, as a pool. It leaves anything else.
func (s *normaliser) poolOfRolls(list *ir.Expr) *ir.Expr {
	if !isListOfRolls(list) || list.Op == ir.OpCall && !mayInline(list.Def) {
		return list
	}
	rolls := list
	if list.Op == ir.OpCall {
		rolls = ir.Annotated(ir.Fresh(list.Def.Body))
	}
	joined := s.joinRolls(rolls)
	if joined == nil {
		return list
	}
	s.pooledLists = true
	return ir.Annotated(joined)
}

// joinRolls returns a list or a comprehension as a sum of pools, or nil.
func (s *normaliser) joinRolls(list *ir.Expr) (joined *ir.Expr) {
	at, isNested := maker{list}, list.Op == ir.OpEachJoin
	copies := func(n, die *ir.Expr) *ir.Expr {
		return at.NewNode(ir.OpPool, list.Type, n, at.NewNode(ir.OpRepeat, nil, die))
	}
	if list.Op == ir.OpFacesIn {
		joined = s.joinRolls(list.Args[0])
		if joined == nil {
			return nil
		}
		return at.withFacesOf(list, joined)
	}
	if list.Op != ir.OpList {
		if !ir.IsTrue(list.Args[1]) || list.Args[0].Random {
			return nil
		}
		if !isNested && !list.Args[2].Free.Meets(list.Vars) && list.Args[0].Type.Is(value.KindList) {
			return copies(at.NewNumber(ir.OpLen, list.Args[0]), list.Args[2])
		}
		list = s.unroll(list)
		if list == nil {
			return nil
		}
	}
	for _, item := range list.Args {
		part := copies(at.NewInt(1), item)
		if isNested { // the item is a block that sets the outer loop's variables
			part = s.joinRolls(item.Last())
			if part == nil {
				return nil
			}
			part = ir.Block(item.Span, item.Statements(), part)
		}
		if joined != nil {
			part = at.NewNode(ir.OpAdd, list.Type, joined, part)
		}
		joined = part
	}
	return joined
}

// withFacesOf returns a pool joined with an empty list that has the faces which e adds. A walk can follow both.
func (at maker) withFacesOf(e, pool *ir.Expr) *ir.Expr {
	none := e.Map(ir.Clone)
	none.Args[0] = e.NewEmptyList()
	return ir.Annotated(at.NewNode(ir.OpAdd, e.Type, pool, none))
}
