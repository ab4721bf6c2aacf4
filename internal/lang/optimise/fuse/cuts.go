package fuse

// If all that is ever asked of a number is how it compares with some fixed ones, the values between
// two of those are alike, and a walk need keep only one of them. The demand analysis says what is asked.

import (
	"slices"

	"github.com/savant/savant/internal/base/budget"
	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/lang/analysis"
	"github.com/savant/savant/internal/lang/ir"
)

// addCuts gives each walk an ir.OpCuts for each count and carried variable that is only tested.
func addCuts(meter *budget.Meter, defs, queries []*ir.Def) {
	var growing ir.VarSet
	growths := map[*ir.Var]ir.Growth{}
	eachVariable(defs, func(_ *ir.Def, _, loop *ir.Expr, v *ir.Var) {
		growths[v] = growthOf(loop, v)
		if growths[v] != ir.Steady {
			growing = append(growing, v)
		}
	})
	ir.AnnotateAll(defs)
	demands := analysis.InProgram(meter, defs, queries, growing, nil)
	eachVariable(defs, func(def *ir.Def, walk, _ *ir.Expr, v *ir.Var) {
		if demand := demands.OfVariable(def, v); demand.Needs == 0 && demand.Tests != nil {
			cuts := ir.Clone(ir.New(ir.OpCuts, v.Span, nil, demand.Tests...))
			cuts.Var, cuts.Growth = v, growths[v]
			walk.Args = slices.Insert(slices.Clone(walk.Args), len(walk.Args)-1, cuts)
		}
	})
}

// eachVariable visits the counts and the carried variables of every fold.
func eachVariable(defs []*ir.Def, visit func(def *ir.Def, walk, loop *ir.Expr, v *ir.Var)) {
	for _, def := range defs {
		for walk := range ir.Nodes(def.Body) {
			for _, statement := range walk.Args {
				if walk.IsFused() && statement.Op == ir.OpAssign && !isSource(statement) {
					fold := statement.Args[0].Args
					starts, loop := fold[:len(fold)-2], fold[len(fold)-2]
					for _, v := range ir.Assigned(starts...).With(loop.Vars[1:]...) {
						visit(def, walk, loop, v)
					}
				}
			}
		}
	}
}

// growthOf says what a loop adds to a variable.
func growthOf(loop *ir.Expr, v *ir.Var) (growth ir.Growth) {
	ir.Walk(loop, func(e *ir.Expr) bool {
		if e.Op != ir.OpAssign || e.Var != v {
			return true
		}
		addends, _ := analysis.Addends(v, e.Args[0])
		for _, addend := range addends {
			growth = max(growth, ir.Rises)
			if x, isNumber := addend.Value.Num(); addend.Op != ir.OpConst || !isNumber || x.Compare(num.Int(0)) == num.Less {
				growth = ir.MayFall
			}
		}
		return true
	})
	return growth
}
