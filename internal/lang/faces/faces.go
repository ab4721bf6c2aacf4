// Package faces gives lists their possible faces, for the loops over `faces` that notice a count of 0.
//
// A pool carries its possible faces as part of its value, and so does whatever is cut,
// joined, sorted, filtered or mapped from one. A list that is put together from rolled
// values, such as `[a, b]`, knows only its items. So where a loop is given such a list, the
// list is joined with an empty pool whose faces are all that its items can show. Those are found
// by replaying the program slice that makes the list, with its rolls made afresh (replay.go).
package faces

import (
	"slices"

	"github.com/savant/savant/internal/base/diag"
	"github.com/savant/savant/internal/base/seqs"
	"github.com/savant/savant/internal/lang/ir"
)

// program is the definitions of a linked program.
type program struct {
	bodies    map[*ir.Def]*body
	seesZeros map[*ir.Def]bool
	allowance int // of calls that may still be inlined
	err       error
}

// Keep rewrites the definitions, whose named rolls must have become variables. It reports whether any loop notices zeros.
func Keep(defs []*ir.Def) (changed bool, err error) {
	const mostInlined = 1000
	p := &program{bodies: map[*ir.Def]*body{}, seesZeros: map[*ir.Def]bool{}, allowance: mostInlined}
	for _, def := range defs {
		if ir.Any(def.Body, needsFaces) {
			p.bodyOf(def).markLoopsThatIgnoreZeros()
			p.seesZeros[def] = ir.Any(def.Body, needsFaces)
			changed = changed || p.seesZeros[def]
		}
	}
	if !changed {
		return false, nil
	}
	for grew := true; grew; {
		grew = false
		for _, def := range defs {
			if !p.seesZeros[def] && ir.Any(def.Body, func(e *ir.Expr) bool { return p.seesZeros[e.Def] }) {
				p.seesZeros[def], grew = true, true
			}
		}
	}
	// Callers come first, and again whenever a function that cannot be inlined turns out to need more of them.
	for again := true; again && p.err == nil; {
		again = false
		for _, def := range slices.Backward(defs) {
			if p.seesZeros[def] {
				again = p.bodyOf(def).keepAll() || again
			}
		}
	}
	for _, def := range defs {
		def.Body = ir.Clone(def.Body)
		ir.Walk(def.Body, mark)
	}
	return true, p.err
}

func needsFaces(e *ir.Expr) bool { return e.Op == ir.OpFaces && !e.IgnoresZeros }

// mark has each list that is made from another one pass its faces on.
func mark(e *ir.Expr) bool {
	e.KeepsFaces = e.Is(ir.OpPool, ir.OpSort, ir.OpReverse) || passesFacesOn(e)
	return true
}

// passesFacesOn reports whether e is a comprehension whose faces follow from those of the list that it runs over.
func passesFacesOn(e *ir.Expr) bool {
	if !e.Op.IsComprehension() || e.Args[1].Random || e.Args[2].Random || e.Args[0].Op == ir.OpRange && e.Args[0].Random {
		return false
	}
	return ir.Selects(e) || e.Op == ir.OpEach && len(e.Vars) == 1
}

// keepAll gives every loop in the body its faces. It reports whether callers or callees have more to do now.
func (b *body) keepAll() (again bool) {
	demands := len(b.demanded)
	var lists []*ir.Expr
	ir.Walk(b.def.Body, func(e *ir.Expr) bool {
		switch {
		case needsFaces(e):
			lists = append(lists, e.Args...)
		case e.Op == ir.OpCall && b.seesZeros[e.Def] && b.isRolled(e.Args...) && !b.inline(e):
			callee := b.bodyOf(e.Def)
			for i, param := range e.Def.Params {
				if b.isRolled(e.Args[i]) && !callee.rolled[param] {
					callee.rolled[param], again = true, true
					callee.scan()
				}
				if callee.demanded[param] {
					lists = append(lists, e.Args[i])
				}
			}
		}
		return e.Op != ir.OpFacesIn
	})
	for _, list := range lists {
		b.keep(list)
	}
	return again || len(b.demanded) > demands
}

// keep sees to it that a list has its faces, as near to where it is made as can be.
func (b *body) keep(list *ir.Expr) {
	if b.carries(list, false) {
		return
	}
	parts := b.listsIn(list)
	if list.Op == ir.OpLocal && b.isSetOnce(list.Var) {
		parts = b.values[list.Var]
	}
	if parts != nil && (list.Op != ir.OpIf || !b.isRolled(list.Args[0])) {
		for _, part := range parts {
			b.keep(part)
		}
		return
	}
	// Each item of a written list is replayed alone, as their combinations are of no account.
	parts = []*ir.Expr{list}
	if list.Op == ir.OpList {
		parts = nil
		for _, item := range list.Args {
			parts = append(parts, ir.Annotated(item.NewNode(ir.OpList, list.Type, item)))
		}
	}
	possible := list.NewNode(ir.OpFacesIn, list.Type, new(*list))
	for _, part := range parts {
		die := list.NewNode(ir.OpRepeat, nil, b.replay(part, list))
		possible.Args = append(possible.Args, list.NewNode(ir.OpPool, nil, list.NewInt(0), die))
	}
	*list = *possible
	b.scan()
}

// listsIn returns the lists whose faces decide those of e, or nil if e makes a list in some other way.
func (b *body) listsIn(e *ir.Expr) []*ir.Expr {
	switch e.Op {
	case ir.OpAsPool, ir.OpHighest, ir.OpLowest, ir.OpSort, ir.OpReverse, ir.OpHand, ir.OpBlock, ir.OpAdmit, ir.OpVariable:
		return e.Args[len(e.Args)-1:]
	case ir.OpAdd, ir.OpFaces:
		return e.Args
	case ir.OpIf:
		return e.Args[1:]
	}
	// The item of a possible face must be the same whatever is rolled.
	if passesFacesOn(e) && (ir.Selects(e) || !b.anyRolled(e.Args[1].Free.With(e.Args[2].Free...).Without(e.Vars...))) {
		return e.Args[:1]
	}
	return nil
}

// carries reports whether the value of e has its possible faces already. If a roll
// decides whether e is used at all, a fixed list does not: its items are possible either way.
func (b *body) carries(e *ir.Expr, byChance bool) bool {
	switch {
	case !b.isRolled(e):
		return !byChance || e.Op == ir.OpList && len(e.Args) == 0 || e.Op == ir.OpConst && len(e.Value.Items()) == 0
	case e.Op == ir.OpFacesIn, e.Op == ir.OpAdd && slices.ContainsFunc(e.Args, ir.NamesFaces):
		return true
	case e.Op == ir.OpPool:
		return e.Args[1].Op != ir.OpRepeat || e.Args[1].Args[0].Random
	case e.Op == ir.OpWeightedHand:
		return !b.isRolled(e.Args[1:]...)
	case e.Op == ir.OpLocal:
		return b.variableCarries(e.Var)
	case e.Op == ir.OpIndex:
		return b.itemsCarry(e.Args[0])
	case e.Op == ir.OpField:
		return b.fieldCarries(e.Args[0], e.Value.Text())
	case e.Op == ir.OpCall:
		return len(e.Args) == 0 && !e.Def.MayRecurse && b.bodyOf(e.Def).carries(e.Def.Body, false) || b.inline(e) && b.carries(e, byChance)
	case e.Op.IsComprehension():
		byChance = byChance && b.isRolled(e.Args[0])
	}
	byChance = byChance && e.Op != ir.OpHand || e.Op == ir.OpIf && b.isRolled(e.Args[0])
	parts := b.listsIn(e)
	return parts != nil && seqs.All(parts, func(part *ir.Expr) bool { return b.carries(part, byChance) })
}

func (b *body) variableCarries(v *ir.Var) bool {
	if slices.Contains(b.def.Params, v) {
		b.demanded[v] = true
		return true
	}
	if list := b.lists[v]; list != nil {
		return b.itemsCarry(list)
	}
	if b.assumed[v] {
		return true
	}
	b.assumed[v] = true
	defer delete(b.assumed, v)
	return seqs.All(b.values[v], func(given *ir.Expr) bool { return b.carries(given, b.byChance[given] && !b.isSetOnce(v)) })
}

// itemsCarry reports whether e is a list of lists that each have their possible faces.
func (b *body) itemsCarry(e *ir.Expr) bool {
	e = b.origin(e)
	switch e.Op {
	case ir.OpCall:
		return b.inline(e) && b.itemsCarry(e)
	case ir.OpDeal, ir.OpSubpools:
		return b.carries(e.Last(), false)
	case ir.OpList:
		return seqs.All(e.Args, func(item *ir.Expr) bool { return b.carries(item, true) })
	case ir.OpIndex:
		list := b.origin(e.Args[0])
		return list.Op == ir.OpList && seqs.All(list.Args, b.itemsCarry)
	}
	return false
}

// fieldCarries reports whether the named field of a record, or of the outcome of a process, has its possible faces.
func (b *body) fieldCarries(e *ir.Expr, name string) bool {
	e = b.origin(e)
	switch {
	case e.Op == ir.OpRecord && e.Shape.Position(name) >= 0:
		return b.carries(e.Args[e.Shape.Position(name)], false)
	case !e.CallsProcess() || b.isRolled(e.Args...):
		return false
	}
	return slices.ContainsFunc(e.Def.Body.Process.States, func(v *ir.Var) bool { return v.Name == name && b.bodyOf(e.Def).variableCarries(v) })
}

// refuse reports a list that is made from a variable which cannot be replayed.
func (p *program) refuse(list *ir.Expr, v *ir.Var) {
	if p.err == nil {
		p.err = diag.Errorf(list.Span, "the possible faces of this list hang on how `%s` changes from one turn or call to the next", v.Name).
			WithHint("name its faces by adding a pool of no dice, as in `[…] + pool(0, d20)`, or put the loop's body under `if n > 0`")
	}
}
