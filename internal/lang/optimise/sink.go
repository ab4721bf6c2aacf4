package optimise

// `{ a = d100; b = d100; c = d100; a + b + c }` has a million worlds, while
// `d100 + d100 + d100` is two convolutions. So a variable that holds a roll is
// treated as a named roll is: the roll moves down to the lowest node above its
// reads, and everything outside that node stays independent of it. A small
// function is opened where that lets its random arguments move too.

import (
	"slices"

	"github.com/savant/savant/internal/lang/ir"
)

// sinkRolls returns a copy of e with its rolls as near to their reads as they can be.
func sinkRolls(e *ir.Expr) *ir.Expr {
	if e.IsFused() {
		return ir.Clone(e)
	}
	if readsPart(e) && e.Random {
		if part := partAlone(e.Args[0], e); part != nil {
			return sinkRolls(part)
		}
	}
	e = e.Map(sinkRolls)
	ir.Refresh(e)
	switch {
	case e.Op == ir.OpBlock && e.Random:
		separateParts(e)
		separateLoops(e)
		return sinkIn(e)
	case e.Op == ir.OpCall && !e.Def.Random && !e.Def.MayRecurse && e.Def.Cost < ir.Costly && countRandom(e.Args) > 1:
		if opened := sinkIn(inline(e)); opened.Op != ir.OpBlock || countRandom(opened.Statements()) <= 1 {
			return opened
		}
	}
	return e
}

func countRandom(exprs []*ir.Expr) (count int) {
	for _, e := range exprs {
		if e.Random {
			count++
		}
	}
	return count
}

// sinkIn moves the rolls of a block, in place. One that reads an earlier roll
// stays, as moving it would keep that roll in the worlds for longer.
func sinkIn(block *ir.Expr) *ir.Expr {
	lines := block.Args
	readers, lastSet := map[*ir.Var][]int{}, map[*ir.Var]int{}
	for i, line := range lines {
		for _, v := range line.Free {
			readers[v] = append(readers[v], i)
		}
		for _, v := range ir.Assigned(line) {
			lastSet[v] = i
		}
	}
	moves := func(i int) bool {
		assign := lines[i]
		if slices.ContainsFunc(assign.Free.With(assign.Var), func(v *ir.Var) bool { return lastSet[v] > i }) {
			return false
		}
		later := slices.DeleteFunc(readers[assign.Var], func(reader int) bool { return reader <= i })
		readers[assign.Var] = later
		if len(later) == 0 || slices.Min(later) != slices.Max(later) || !sinkInto(assign, lines[later[0]]) {
			return false
		}
		for _, v := range assign.Free {
			readers[v] = append(readers[v], later[0])
		}
		return true
	}

	var rolled ir.VarSetBuilder
	var kept []*ir.Expr
	for i, statement := range lines[:len(lines)-1] {
		readsRolled := slices.ContainsFunc(statement.Free, rolled.Has)
		if !readsRolled && isMovableRoll(statement) && moves(i) {
			continue
		}
		if statement.Random || readsRolled {
			rolled.Add(ir.Assigned(statement)...)
		}
		kept = append(kept, statement)
	}
	block = ir.Block(block.Span, kept, block.Last())
	ir.Refresh(block)
	return block
}

func isMovableRoll(statement *ir.Expr) bool {
	return statement.Op == ir.OpAssign && statement.Random && !statement.Var.Lazy && statement.Args[0].Type.IsNumeric()
}

// sink moves an assignment into the one of the later lines that reads it, and reports whether it could.
func sink(assign *ir.Expr, later []*ir.Expr) bool {
	v := assign.Var
	reader := soleReader(v, later)
	if reader < 0 || slices.ContainsFunc(ir.Assigned(later...), assign.Free.With(v).Has) {
		return false
	}
	return sinkInto(assign, later[reader])
}

// sinkInto moves an assignment into the only line that reads it. Nothing after it may set a variable of the assignment.
func sinkInto(assign, line *ir.Expr) bool {
	v := assign.Var
	node, path := line, []*ir.Expr{line}
	for {
		i := soleReader(v, node.Args)
		isLoop := node.Op == ir.OpFor || node.Op.IsComprehension()
		if i < 0 || isLoop || node.Encloses(i) || node.IsFused() || node.Op == ir.OpBlock && node.Args[i].Op.IsStatement() {
			break
		}
		node, path = node.Args[i], append(path, node.Args[i])
	}
	switch {
	case node.Op == ir.OpLocal:
		*node = *assign.Args[0]
	case node == line || node.Op.IsStatement():
		return false
	case assign.Args[0].Free.Has(v):
		return false // a block of its own would change a variable that it reads from outside, and may run many times
	case node.Op == ir.OpBlock && !node.IsFused():
		node.Args = slices.Insert(node.Args, 0, assign)
	default:
		*node = *ir.Block(node.Span, []*ir.Expr{assign}, new(*node))
	}
	for _, changed := range slices.Backward(path) {
		ir.Refresh(changed)
	}
	return true
}

// soleReader returns the position of the only expression that reads v, or -1.
func soleReader(v *ir.Var, exprs []*ir.Expr) int {
	reads := func(e *ir.Expr) bool { return e.Free.Has(v) }
	i := slices.IndexFunc(exprs, reads)
	if slices.ContainsFunc(exprs[i+1:], reads) {
		return -1
	}
	return i
}
