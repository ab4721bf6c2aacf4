package eval

import (
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/lang/ir"
	"github.com/savant/savant/internal/lang/prim"
)

// comprehensionWithFaces compiles a comprehension whose result has possible faces. One that
// selects has those of its list. One that maps has the item of each that meets the condition.
func (c compiler) comprehensionWithFaces(e *ir.Expr) scalar {
	operand := e.Args[0]
	source, slot, outer := c.operand(e, 0), c.newSlot(), c.holes[operand]
	c.holes[operand] = slot
	build := c.comprehension(e)
	c.holes[operand] = outer
	bind, wanted, item := c.binder(e), c.scalar(e.Args[1]), c.scalar(e.Args[2])
	keys := append(c.reads(e.Args[1].Free.With(e.Args[2].Free...).Without(e.Vars...)), func() value.Value { return *slot })
	mapped := rememberedBy(c.m, keys, e.Needs, false, func() value.Value {
		var items []value.Value
		for _, face := range slot.Items() {
			c.m.meter.Spend(10)
			bind(face)
			// A face whose item is a mistake is of no account unless a die shows it.
			_ = try(func() {
				if wanted().IsTrue() {
					items = append(items, item())
				}
			})
		}
		return value.List(items)
	})
	selects := ir.Selects(e)
	return func() value.Value {
		*slot = source()
		from, list := *slot, build()
		possible, hasFaces := from.PossibleFaces()
		switch {
		case selects && operand.Op == ir.OpFaces:
			var faces []value.Value
			for _, row := range from.Items() {
				faces = append(faces, row.Items()[0])
			}
			return prim.WithFaces(list, value.List(faces))
		case selects:
			return prim.WithFaces(list, from)
		case hasFaces:
			*slot = possible
			return prim.WithFaces(list, mapped())
		}
		return list
	}
}
