// Package fuse rewrites a program so that a pool need not be listed roll by roll.
//
//  1. Functions over pools are inlined, and each roll of a pool gets a statement of its own (normal.go).
//  2. Every use of such a pool becomes a fold: a loop over its faces (fold.go, stream.go, ranks.go). The
//     folds move up to the roll, where they form one block: a walk (scan.go). One use may stand inside another (nested.go).
//  3. Each variable of a walk learns which comparisons are all that is asked of it (cuts.go).
//
// A walk is still an ordinary block with an ordinary meaning, so it can be
// sampled, or run by listing every roll. It is marked as Fused, and it has this form:
//
//	source = pool(n, die)            # or draw, or deal; one or more
//	result = {                       # one or more; each may read those before it
//	  variable = start               # any number
//	  for face, n, … in faces(view, …) { … }    # or: for hand in source
//	  [variable, …]                  # or the variable, if there is one
//	}
//	cuts                             # any number of ir.OpCuts
//	[result, …]                      # those that are read afterwards; or the result, if there is one
//
// A pool that has some other use is left as it is.
package fuse

import (
	"slices"

	"github.com/savant/savant/internal/base/budget"
	"github.com/savant/savant/internal/lang/ir"
)

type fuser struct {
	givesPool map[*ir.Def]bool
}

// Pools rewrites the definitions of a program whose named rolls have become variables, and reports whether any has changed.
func Pools(meter *budget.Meter, defs, queries []*ir.Def) (changed bool) {
	f := &fuser{givesPool: map[*ir.Def]bool{}}
	bodies := make([]*ir.Expr, len(defs))
	for i, def := range defs {
		bodies[i] = f.rewrite(def.Body)
	}
	for i, def := range defs {
		def.Body, changed = bodies[i], changed || bodies[i] != def.Body
	}
	if changed {
		addCuts(meter, defs, queries)
	}
	return changed
}

// rewrite returns a definition's body with its pools fused, and leaves the old one unchanged.
func (f *fuser) rewrite(body *ir.Expr) *ir.Expr {
	if !f.mentionsPools(body) {
		return body
	}
	s := f.newNormaliser(body)
	normal := s.expression(body)
	ir.Annotate(normal)
	if fused := f.fuseIn(normal, nil); !fused && !s.pooledLists {
		return body
	}
	return normal
}

func (f *fuser) mentionsPools(e *ir.Expr) bool {
	return ir.Any(e, func(e *ir.Expr) bool {
		return e.Op.IsPooled() || e.Is(ir.OpSort, ir.OpAssign) && isListOfRolls(e.Args[0]) ||
			e.Op == ir.OpCall && (f.returnsPool(e.Def) || slices.ContainsFunc(e.Args, isListOfRolls))
	})
}

func (f *fuser) returnsPool(def *ir.Def) bool {
	gives, known := f.givesPool[def]
	if !known {
		f.givesPool[def] = false
		if def.Random && !def.Type.IsNumeric() && mayInline(def) && f.mentionsPools(def.Body) {
			s := f.newNormaliser(def.Body)
			gives = s.isPool(s.expression(def.Body))
		}
		f.givesPool[def] = gives
	}
	return gives
}

func mayInline(def *ir.Def) bool {
	return !def.IsProcess() && (!def.MayRecurse || !def.Uses(def))
}

// mayRunEarly reports whether e can be evaluated ahead of a condition that guards it. A recursion might not end.
func mayRunEarly(e *ir.Expr) bool {
	return !ir.Any(e, func(e *ir.Expr) bool { return e.Def != nil && e.Def.MayRecurse })
}

// fuseIn fuses the pools in e, in place. live holds the variables that are read after e, if it is a statement.
func (f *fuser) fuseIn(e *ir.Expr, live ir.VarSet) (fused bool) {
	switch {
	case e.IsFused():
	case e.Is(ir.OpBlock, ir.OpSeq):
		if e.Op == ir.OpBlock {
			live = nil
		}
		for i := 0; i < len(e.Args); i++ {
			if isSource(e.Args[i]) {
				if rest := f.fuseAt(e.Args[i:], live); rest != nil {
					e.Args, fused = append(e.Args[:i:i], rest...), true
				}
			}
			fused = f.fuseIn(e.Args[i], ir.LiveBefore(live, e.Args[i+1:]...)) || fused
		}
	default:
		for i, arg := range e.Args {
			fused = f.fuseIn(arg, liveIn(e, i, live)) || fused
		}
	}
	if fused {
		ir.Annotate(e)
	}
	return fused
}

// liveIn returns the variables that are read after e's i-th operand.
func liveIn(e *ir.Expr, i int, live ir.VarSet) ir.VarSet {
	switch e.Op {
	case ir.OpFor:
		return live.With(e.Args[i].Free...)
	case ir.OpProcess:
		return e.Process.States
	}
	return live
}

// isSource reports whether a statement rolls a pool, or deals cards.
func isSource(e *ir.Expr) bool { return e.Op == ir.OpAssign && rollsPool(e.Args[0]) }

func rollsPool(e *ir.Expr) bool {
	if e.Op == ir.OpPool {
		die := e.Args[1]
		return die.Op != ir.OpRepeat || die.Args[0].Random
	}
	return e.Is(ir.OpHand, ir.OpDeal)
}

// maker adds the nodes that are particular to folds to those that an ir.Expr can make at its place.
type maker struct{ *ir.Expr }

// deferred returns a variable in which a mistake counts only if it is read.
func (at maker) deferred(typ *ir.Type) *ir.Var { return &ir.Var{Span: at.Span, Type: typ, Lazy: true} }

// unchecked reads a deferred variable, and passes a mistake in it on as a value.
func (at maker) unchecked(v *ir.Var) *ir.Expr {
	read := at.NewRead(v)
	read.Unchecked = true
	return read
}
