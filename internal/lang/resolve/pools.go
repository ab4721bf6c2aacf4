package resolve

import (
	"github.com/savant/savant/internal/base/diag"
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/lang/ir"
	"github.com/savant/savant/internal/lang/syntax"
)

// pool resolves an argument that is a pool, or a list that stands for one.
func (s *scope) pool(node syntax.Node) *ir.Expr { return wantPool(s.value(node)) }

func wantPool(e *ir.Expr) *ir.Expr {
	if e.Type != nil && !e.Type.Is(value.KindList) {
		fail(diag.Errorf(e.Span, "this must be a pool or a list, but it is %s", e.Type.Kind).
			WithHint("`3d6` is a total; the three dice themselves are `pool(3, d6)`"))
	}
	return e
}

// callOnPools resolves the built-ins that take any number of pools: `faces(p, q)`, and `pool(list)`.
func (s *scope) callOnPools(node *syntax.Call, op ir.Op) *ir.Expr {
	e := ir.New(op, node.Span, nil)
	for _, arg := range node.Args {
		e.Args = append(e.Args, s.pool(unnamed(arg)))
	}
	e.Type = poolType(e)
	return e
}

// poolType returns the type of an operation on pools.
func poolType(e *ir.Expr) *ir.Type {
	item := e.Last().Type.Items()
	switch e.Op {
	case ir.OpFaces:
		return ir.ListOf(ir.ListOf(nil))
	case ir.OpPool:
		if die := e.Last(); die.Op == ir.OpRepeat {
			item = die.Args[0].Type
		}
	case ir.OpDeal, ir.OpSubpools:
		item = ir.ListOf(item)
	}
	return ir.ListOf(item)
}
