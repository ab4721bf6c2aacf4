package fuse

// A loop over faces sees those that no die shows too. A pool knows its possible
// faces, but a list that is filtered, mapped or sorted would
// know only its items. So the lists that can reach such a loop are found, by
// following its operands backward, and are marked ir.KeepsFaces. A walk takes
// the mark into account. Where one is left after fusing, it becomes an ir.OpWithFaces.
// A list whose faces cannot be kept in this way is refused (untraced.go).

import (
	"slices"

	"github.com/savant/savant/internal/lang/ir"
)

// faceKeeper finds the lists that must keep their faces.
type faceKeeper struct {
	*flows
	seen  map[reached]bool
	lists []*ir.Expr // those that are written item by item, as by `[a, b]` or `pool(n, a)`
}

type reached struct {
	*ir.Expr
	depth int
}

// deepestList is how far inside other lists a list is followed.
const deepestList = 3

func markLists(defs, queries []*ir.Def) error {
	k := &faceKeeper{flows: newFlows(defs, queries), seen: map[reached]bool{}}
	if err := checkTraced(k.flows, queries); err != nil {
		return err
	}
	for _, def := range defs {
		ir.Walk(def.Body, func(e *ir.Expr) bool {
			if e.Op == ir.OpFaces && e.Index != ir.IgnoresZeros {
				k.reach(0, e)
			}
			return true
		})
	}
	// Everything is looked up before anything is changed.
	var changes []func()
	for _, list := range k.lists {
		changes = append(changes, k.keepInList(list))
	}
	for _, change := range changes {
		change()
	}
	for _, def := range defs {
		ir.Annotate(def.Body)
	}
	return nil
}

// reach marks the lists that a pool is made from, where the sources hold it inside that many other lists.
func (k *faceKeeper) reach(depth int, sources ...*ir.Expr) {
	for _, e := range sources {
		if e != nil && depth <= deepestList && !k.seen[reached{e, depth}] {
			k.seen[reached{e, depth}] = true
			k.reachInto(depth, e)
		}
	}
}

func (k *faceKeeper) reachInto(depth int, e *ir.Expr) {
	switch e.Op {
	case ir.OpLocal:
		k.reach(depth, k.values[e.Var]...)
		list := k.loops[e.Var]
		if k.reach(depth+1, list); list != nil && list.Op != ir.OpFaces && len(k.parents[list].Vars) > 1 {
			k.reach(depth+2, list)
		}
	case ir.OpCall:
		k.reach(depth, e.Def.Body)
	case ir.OpBlock, ir.OpVariable, ir.OpHand, ir.OpAdmit, ir.OpRepeat, ir.OpDraw:
		k.reach(depth, e.Last())
	case ir.OpGiven:
		k.reach(depth, e.Args[0])
	case ir.OpDeal, ir.OpSubpools:
		k.reach(max(depth-1, 0), e.Last())
	case ir.OpIndex, ir.OpPick, ir.OpLargest, ir.OpSmallest:
		k.reach(depth+1, e.Args[0])
	case ir.OpField:
		k.reach(depth, k.fields[e.Value.Text()]...)
	case ir.OpSetItem:
		if k.reach(depth, e.Args[0]); depth > 0 {
			k.reach(depth-1, e.Last())
		}
	case ir.OpList, ir.OpPool:
		if depth > 0 {
			k.reach(depth-1, e.Args...)
		} else {
			k.lists = append(k.lists, e)
		}
	case ir.OpEach, ir.OpEachJoin, ir.OpSort, ir.OpReverse:
		// The inner loops of a comprehension are part of the outer one.
		if outer := k.parents[e]; depth == 0 && (outer == nil || outer.Op != ir.OpEachJoin || outer.Last() != e) {
			e.Index = ir.KeepsFaces
		}
		if e.Op == ir.OpEach && depth > 0 {
			k.reach(depth-1, e.Last())
		} else if e.Op == ir.OpEach {
			k.reach(depth, e.Args[0])
		} else {
			k.reach(depth, e.Args[0], e.Last())
		}
	case ir.OpIf, ir.OpAdd, ir.OpFaces, ir.OpAsPool, ir.OpHighest, ir.OpLowest:
		k.reach(depth, listOperands(e)...)
	}
}

// keepInList returns the change that gives `[a, b]` the faces of the rolls that a and b were given.
func (k *faceKeeper) keepInList(list *ir.Expr) func() {
	at := maker{list}
	var pools []*ir.Expr
	for _, item := range itemsOf(list) {
		if roll := k.rollOf(item); roll != nil && len(item.Free) > 0 {
			pools = append(pools, at.noDice(fresh(roll)))
		}
	}
	return func() {
		if list.Op == ir.OpList && list.Random {
			list.Index = ir.KeepsFaces
		}
		if pools != nil {
			inner := new(*list)
			*list = *maker{inner}.withFaces(inner, at.node(ir.OpList, nil, pools...))
		}
	}
}

// rollOf returns a block that rolls an item afresh, with the variables that it is made from, or nil if
// there is no roll in that or it cannot be told. It looks at the item's own definition alone, never at a caller.
func (f *flows) rollOf(item *ir.Expr) *ir.Expr {
	var statements []*ir.Expr
	seen := map[*ir.Var]bool{}
	var gather func(e *ir.Expr) bool
	gather = func(e *ir.Expr) bool {
		for _, v := range e.Free {
			switch {
			case f.isSetOnce(v) && !seen[v]:
				if seen[v] = true; !gather(f.assigned[v][0]) {
					return false
				}
				statements = append(statements, ir.Assign(item.Span, v, f.assigned[v][0]))
			case !f.isSetOnce(v) && e != item && len(f.assigned[v]) > 0:
				return false // it may have changed since the roll
			}
		}
		return true
	}
	if !gather(item) {
		return nil
	}
	if roll := ir.Annotated(ir.Clone(ir.Block(item.Span, statements, item))); roll.Random {
		return roll
	}
	return nil
}

// isSetOnce reports whether one statement gives v the only value that it has.
func (f *flows) isSetOnce(v *ir.Var) bool {
	return len(f.assigned[v]) == 1 && len(f.values[v]) == 1 && !f.shown[v]
}

func itemsOf(list *ir.Expr) []*ir.Expr {
	if list.Op == ir.OpList {
		return list.Args
	}
	if die := list.Args[1]; die.Op == ir.OpRepeat && !die.Args[0].Random {
		return die.Args
	}
	return nil
}

// namedOperands returns a list, or the faces of some, in a form that can be read twice.
func namedOperands(list *ir.Expr, statements *[]*ir.Expr) *ir.Expr {
	if list.Op == ir.OpFaces {
		return list.Map(func(arg *ir.Expr) *ir.Expr { return named(arg, statements) })
	}
	return named(list, statements)
}

// noDice returns an empty pool that has the faces of a roll, or the one face of any other value.
func (at maker) noDice(die *ir.Expr) *ir.Expr {
	return at.node(ir.OpPool, nil, at.whole(0), at.node(ir.OpRepeat, nil, die))
}

// withFaces returns a list with the faces of a list of pools. A face that is a mistake to work out is of no account.
func (at maker) withFaces(list, pools *ir.Expr) *ir.Expr {
	v := at.deferred(nil)
	return ir.Block(at.Span, []*ir.Expr{at.set(v, pools)}, at.node(ir.OpWithFaces, list.Type, list, at.unchecked(v)))
}

// innermostItem returns what a comprehension lists, inside all its loops.
func innermostItem(each *ir.Expr) *ir.Expr {
	for each.Op == ir.OpEachJoin && len(each.Args[2].Vars) > 0 {
		each = each.Args[2]
	}
	return each.Args[2]
}

// poolsOf returns a list of pools whose faces are all that a comprehension may hold, or nil if that cannot be told.
func poolsOf(each *ir.Expr) *ir.Expr {
	at, list, item := maker{each}, ir.Clone(each.Args[0]), innermostItem(each)
	isFace, ofFaces := item.Op == ir.OpLocal && item.Var == each.Vars[0], list.Op == ir.OpFaces
	switch {
	case ir.Annotated(list).Random:
		return nil
	case isFace && ofFaces:
		return at.node(ir.OpList, nil, list.Args...)
	case isFace && len(each.Vars) == 1:
		return at.node(ir.OpList, nil, list)
	}
	pools := &ir.Expr{Op: each.Op, Span: each.Span, Vars: each.Vars, Args: []*ir.Expr{list, ir.Clone(each.Args[1]), at.noDice(ir.Clone(item))}}
	if condition := ir.Annotated(pools.Args[1]); condition.Random || ofFaces && len(condition.Free.Within(each.Vars[1:])) > 0 {
		pools.Args[1] = at.truth(true)
	}
	if each.Op == ir.OpEachJoin {
		if pools.Args[2] = poolsOf(each.Args[2]); pools.Args[2] == nil || !pools.Args[2].Op.IsComprehension() {
			return nil
		}
	}
	if !ofFaces {
		face, rows := at.variable(nil), at.node(ir.OpFaces, nil, list)
		pools.Args[0] = at.node(ir.OpEach, ir.ListOf(nil), rows, at.truth(true), at.read(face))
		pools.Args[0].Vars = []*ir.Var{face, at.variable(nil)}
		list = rows
	}
	list.Value = at.truth(true).Value // a tail counts as one face
	return fresh(pools)
}

// spellOutMarks returns a copy of e in which the marked lists are given their faces.
func spellOutMarks(e *ir.Expr) *ir.Expr {
	e = e.Map(spellOutMarks)
	if !keepsFaces(e) {
		return e
	}
	e.Index = 0
	at := maker{e}
	var statements []*ir.Expr
	var pools *ir.Expr
	switch {
	case e.Op == ir.OpList:
		pools = e.Map(func(item *ir.Expr) *ir.Expr { return at.noDice(fresh(item)) })
	case e.Op.IsComprehension():
		e.Args[0] = namedOperands(e.Args[0], &statements)
		pools = poolsOf(e)
	default:
		e.Args[0] = named(e.Args[0], &statements)
		pools = at.node(ir.OpList, nil, fresh(e.Args[0]))
	}
	if pools == nil {
		return ir.Block(e.Span, statements, e)
	}
	return ir.Block(e.Span, statements, at.withFaces(e, pools))
}

func keepsFaces(e *ir.Expr) bool {
	return e.Index == ir.KeepsFaces && slices.Contains([]ir.Op{ir.OpList, ir.OpEach, ir.OpEachJoin, ir.OpSort, ir.OpReverse}, e.Op)
}
