package optimise

// A random list or record has an outcome for each combination of its parts. If
// only some parts are read, as in `rolls[1]` or `fight.gold`, the whole is not made.

import (
	"slices"

	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/lang/ir"
)

// readsPart reports whether e takes a field, or an item at a fixed place, from its first operand.
func readsPart(e *ir.Expr) bool {
	if e.Op != ir.OpIndex {
		return e.Op == ir.OpField
	}
	place, isWhole := e.Args[1].ConstInt()
	return isWhole && place > 0
}

// partAlone returns the code for just the part of whole that read takes, or nil if it cannot see how whole is made.
func partAlone(whole, read *ir.Expr) *ir.Expr {
	switch {
	case whole.Op == ir.OpBlock && !whole.IsFused():
		if part := partAlone(whole.Last(), read); part != nil {
			statements, _ := neededFor(part.Free, whole.Statements())
			return ir.Annotated(ir.Block(whole.Span, statements, part))
		}
	case whole.Op == ir.OpCall:
		if isWrittenOut(whole) {
			return partAlone(inline(whole), read)
		}
	case read.Op == ir.OpField:
		if whole.Op == ir.OpRecord && whole.Shape.Position(read.Value.Text()) >= 0 {
			return ir.Clone(whole.Args[whole.Shape.Position(read.Value.Text())])
		}
	case whole.Op == ir.OpList:
		if place, _ := read.Args[1].Value.Int(); place <= int64(len(whole.Args)) {
			return ir.Clone(whole.Args[place-1])
		}
	case whole.Op == ir.OpEach && len(whole.Vars) == 1 && !whole.Args[0].Random && ir.IsTrue(whole.Args[1]) && whole.Args[0].Type.Is(value.KindList):
		// Joining makes a plain list, in which a number is a place and never a key.
		list := whole.Args[0].NewNode(ir.OpAdd, whole.Args[0].Type, whole.Args[0], whole.NewEmptyList())
		item := read.NewNode(ir.OpIndex, whole.Vars[0].Type, list, read.Args[1])
		return ir.Annotated(ir.Inline(whole.Vars, whole.Args[2], []*ir.Expr{ir.Clone(item)}))
	}
	return nil
}

// isWrittenOut reports whether e is a list, a comprehension or a record, if need be at the end of some blocks and calls.
func isWrittenOut(e *ir.Expr) bool {
	switch e.Op {
	case ir.OpBlock:
		return !e.IsFused() && isWrittenOut(e.Last())
	case ir.OpCall:
		return !e.Def.MayRecurse && isWrittenOut(e.Def.Body) && canInline(e)
	}
	return e.Is(ir.OpList, ir.OpRecord) || e.Op.IsComprehension()
}

// separateParts brings into view, in place, the random lists and records that a block's
// variables hold. One that is only read in parts gives way to a variable for each of those.
func separateParts(block *ir.Expr) {
	for i := 0; i < len(block.Args)-1; i++ {
		assign, later := block.Args[i], block.Args[i+1:]
		if assign.Op != ir.OpAssign || !assign.Random || !isWrittenOut(assign.Args[0]) {
			continue
		}
		statements, whole := openCalls(assign.Args[0], assign.Var.Lazy)
		if whole.Op == ir.OpBlock {
			continue
		}
		parts, ok := assignParts(assign.Var, whole, later)
		if !ok && statements == nil {
			continue
		} else if !ok {
			parts = []*ir.Expr{ir.Annotated(assign.NewAssign(assign.Var, whole))}
		}
		statements = append(statements, parts...)
		block.Args = slices.Concat(block.Args[:i], statements, later)
		i += len(statements) - 1
	}
}

// openCalls returns the code at the end of a chain of calls, and the statements that set their parameters.
func openCalls(e *ir.Expr, isLazy bool) (statements []*ir.Expr, end *ir.Expr) {
	for e.Op == ir.OpCall {
		call := e
		e = inline(call)
		if len(call.Args) > 0 {
			for _, assign := range e.Args[:len(call.Args)] {
				assign.Var.Lazy = assign.Var.Lazy || isLazy
				statements = append(statements, assign)
			}
			e = e.Last()
		}
	}
	return statements, e
}

// assignParts has the later lines read the parts of v from variables of their own, in place, and returns
// the assignments that could not sink into those lines. It does nothing if they use v in any other way.
func assignParts(v *ir.Var, whole *ir.Expr, later []*ir.Expr) (assigns []*ir.Expr, ok bool) {
	var reads []*ir.Expr
	ok = true
	for _, line := range later {
		ir.Walk(line, func(e *ir.Expr) bool {
			isRead := readsPart(e) && e.Args[0].IsRead(v) && partAlone(whole, e) != nil
			if isRead {
				reads = append(reads, e)
			}
			ok = ok && e.Var != v
			return ok && !isRead
		})
	}
	if !ok {
		return nil, false
	}
	var firsts []*ir.Expr
	for _, read := range reads {
		i := slices.IndexFunc(firsts, func(first *ir.Expr) bool { return isSamePart(first, read) })
		if i < 0 {
			part := &ir.Var{Name: read.Span.Source(), Span: read.Span, Type: read.Type, Lazy: v.Lazy}
			i, firsts = len(firsts), append(firsts, new(*read))
			assigns = append(assigns, ir.Annotated(read.NewAssign(part, sinkRolls(partAlone(whole, read)))))
		}
		*read = *read.NewRead(assigns[i].Var)
	}
	for _, line := range later {
		ir.Annotate(line)
	}
	return slices.DeleteFunc(assigns, func(assign *ir.Expr) bool {
		return assign.Random && assign.Args[0].Type.IsNumeric() && sink(assign, later)
	}), true
}

func isSamePart(a, b *ir.Expr) bool {
	return value.Same(a.Value, b.Value) && value.Same(a.Last().Value, b.Last().Value)
}

// neededFor returns the statements without what cannot reach the wanted variables, and the variables that those then need.
func neededFor(wanted ir.VarSet, statements []*ir.Expr) (kept []*ir.Expr, needs ir.VarSet) {
	needs = wanted
	for _, statement := range slices.Backward(statements) {
		if !slices.ContainsFunc(ir.Assigned(statement), needs.Has) {
			continue
		}
		pruned := new(*statement)
		switch statement.Op {
		case ir.OpSeq:
			pruned.Args, needs = neededFor(needs, statement.Args)
		case ir.OpWhen:
			yes, yesNeeds := neededIn(needs, statement.Args[1])
			no, noNeeds := neededIn(needs, statement.Args[2])
			pruned.Args, needs = []*ir.Expr{statement.Args[0], yes, no}, yesNeeds.With(noNeeds...).With(statement.Args[0].Free...)
		case ir.OpFor:
			var body *ir.Expr
			for before := -1; len(needs) > before; {
				var more ir.VarSet
				body, more = neededIn(needs, statement.Args[1])
				before, needs = len(needs), needs.With(more.Without(statement.Vars...)...)
			}
			pruned.Args, needs = []*ir.Expr{statement.Args[0], body}, needs.With(statement.Args[0].Free...)
		default:
			needs = ir.LiveBefore(needs, statement)
		}
		kept = append(kept, pruned)
	}
	slices.Reverse(kept)
	return kept, needs
}

func neededIn(wanted ir.VarSet, sequence *ir.Expr) (*ir.Expr, ir.VarSet) {
	kept, needs := neededFor(wanted, sequence.Args)
	return sequence.NewSeq(kept...), needs
}
