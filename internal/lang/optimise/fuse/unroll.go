package fuse

// A short loop over a fixed list is written out, if it builds a pool or looks
// into one, as in `for sides in [4, 6, 8] { p += pool(2, d(sides)) }`.

import (
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/lang/ir"
)

const mostUnrolled = 100

// constant returns the value of e, if it is plain to see.
func (s *normaliser) constant(e *ir.Expr) (v value.Value, ok bool) {
	switch {
	case e.IsBareCall() && mayInline(e.Def):
		return s.constant(e.Def.Body)
	case e.Op == ir.OpLocal && s.constants[e.Var] != nil:
		return s.constant(s.constants[e.Var])
	case e.Op != ir.OpRange:
		return e.Value, e.Op == ir.OpConst
	}
	var ends [3]int64
	for i, arg := range e.Args {
		end, known := s.constant(arg)
		ends[i], ok = end.Int()
		if !known || !ok || ends[i] != int64(int32(ends[i])) {
			return v, false
		}
	}
	var items []value.Value
	for n := ends[0]; (ends[1]-n)*min(max(ends[2], -1), 1) >= 0 && len(items) <= mostUnrolled; n += ends[2] {
		items = append(items, value.Int(n))
	}
	return value.List(items), true
}

// settings returns, for each item that a loop runs over, the statements that give its variables their values.
func (s *normaliser) settings(loop *ir.Expr) (all [][]*ir.Expr) {
	list, ok := s.constant(loop.Args[0])
	if items := list.Items(); !ok || list.Kind() != value.KindList || len(items) > mostUnrolled || !s.spend(len(items)) {
		return nil
	}
	for _, item := range list.Items() {
		parts := []value.Value{item}
		if len(loop.Vars) > 1 {
			parts = item.Items()
			if item.Kind() != value.KindList || len(parts) != len(loop.Vars) {
				return nil
			}
		}
		var setting []*ir.Expr
		for i, v := range loop.Vars {
			setting = append(setting, loop.NewAssign(v, ir.Const(loop.Args[0].Span, parts[i])))
		}
		all = append(all, setting)
	}
	return all
}

// unroll returns a comprehension that has no condition as a list of its items, or nil.
func (s *normaliser) unroll(each *ir.Expr) *ir.Expr {
	list := each.NewNode(ir.OpList, each.Type)
	for _, setting := range s.settings(each) {
		list.Args = append(list.Args, ir.Fresh(ir.Block(each.Span, setting, each.Args[2])))
	}
	if list.Args == nil {
		return nil
	}
	return ir.Annotated(list)
}

// unrollLoop returns the statements that a loop amounts to, or nil.
func (s *normaliser) unrollLoop(loop *ir.Expr) (statements []*ir.Expr) {
	body := loop.Args[1]
	buildsPool := ir.Any(body, func(e *ir.Expr) bool {
		return e.Op == ir.OpAssign && e.Args[0].Op == ir.OpAdd && e.Free.Has(e.Var) && rollsPool(e.Args[0].Last())
	})
	if !buildsPool && (!s.readsPool(body) || !body.Free.Meets(loop.Vars)) ||
		ir.Chooses(body) {
		return nil
	}
	own := ir.Bound(body).Without(ir.Assigned(body)...).With(loop.Vars...)
	for _, setting := range s.settings(loop) {
		turn, _ := ir.Rename(loop.NewSeq(append(setting, body)...), own)
		statements = append(statements, ir.Annotated(turn))
	}
	return statements
}
