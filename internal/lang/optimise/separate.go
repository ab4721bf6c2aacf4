package optimise

// A block carries the joint distribution of its variables, which is a waste
// where they have nothing to do with each other. So a loop is split into the
// loops that share no variable, and one that leaves a single value behind
// becomes an expression, which can then sink to its use as any roll does.

import (
	"slices"

	"github.com/savant/savant/internal/lang/ir"
)

// Separating a loop reads every line after it. This bound keeps a block of thousands of loops from taking quadratic time.
const mostLinesAfter = 500

// separateLoops splits and isolates the random loops of a block, in place.
func separateLoops(block *ir.Expr) {
	var rolled ir.VarSetBuilder
	for i := 0; i < len(block.Args)-1; i++ {
		statement, later := block.Args[i], block.Args[i+1:]
		if statement.Op == ir.OpFor && statement.Random && len(later) <= mostLinesAfter {
			isAlone := countRandom(block.Statements()) == 1 && later[0].Op == ir.OpLocal
			if parts := splitLoop(statement); !isAlone || len(parts) > 1 {
				var merged []*ir.Expr
				rolled := slices.DeleteFunc(ir.Assigned(statement), func(v *ir.Var) bool { return !rolled.Has(v) })
				for _, part := range parts {
					merged = append(merged, mergeTotals(part, rolled, later)...)
				}
				parts = isolateAll(merged, rolled, later)
				block.Args = slices.Concat(block.Args[:i], parts, later)
				i += len(parts) - 1
			}
		}
		if statement.Random || slices.ContainsFunc(statement.Free, rolled.Has) {
			rolled.Add(ir.Assigned(statement)...)
		}
	}
}

// isolateAll returns the statements that stand for the loops. It moves into the next line those that only it reads.
func isolateAll(loops []*ir.Expr, rolled ir.VarSet, later []*ir.Expr) (kept []*ir.Expr) {
	live := ir.LiveBefore(nil, later...)
	for _, loop := range loops {
		results := ir.Assigned(loop).Within(live)
		carried := ir.Assigned(loop).Within(loop.Free.With(results...))
		// From a start that is itself random, the worlds do better to go through the loop together.
		if loop.Op != ir.OpFor || !loop.Random || len(results) != 1 || slices.ContainsFunc(carried, rolled.Has) {
			kept = append(kept, loop)
		} else if assign := isolate(loop, carried, results[0]); soleReader(assign.Var, later) != 0 || !isMovableRoll(assign) || !sink(assign, later) {
			kept = append(kept, assign)
		}
	}
	return kept
}

// isolate returns an assignment of result that runs the loop on copies of its variables.
func isolate(loop *ir.Expr, carried ir.VarSet, result *ir.Var) *ir.Expr {
	inner, copies := ir.Rename(loop, carried.With(ir.Bound(loop)...))
	var statements []*ir.Expr
	for i, v := range carried {
		statements = append(statements, loop.NewAssign(copies[i], loop.NewRead(v)))
	}
	last := loop.NewRead(copies[slices.Index(carried, result)])
	return ir.Annotated(loop.NewAssign(result, ir.Block(loop.Span, append(statements, inner), last)))
}

// splitLoop returns loops that together do what the loop does, and of which none reads or sets what another sets.
func splitLoop(loop *ir.Expr) []*ir.Expr {
	list := loop.Args[0]
	if list.Random || slices.ContainsFunc(list.Free, ir.Assigned(loop).Has) {
		return []*ir.Expr{loop}
	}
	statements := flatten(loop.Args[1])
	groups := independentGroups(statements)
	if len(groups) < 2 {
		return []*ir.Expr{loop}
	}
	var loops []*ir.Expr
	for _, group := range groups {
		loops = append(loops, ir.Annotated(loop.NewFor(loop.Vars, ir.Clone(list), loop.NewSeq(group...))))
	}
	return loops
}

// flatten lists the statements of a loop's body, with its own loops split.
func flatten(statement *ir.Expr) (all []*ir.Expr) {
	switch statement.Op {
	case ir.OpFor:
		return splitLoop(statement)
	case ir.OpSeq:
		for _, inner := range statement.Args {
			all = append(all, flatten(inner)...)
		}
		return all
	}
	return []*ir.Expr{statement}
}

// independentGroups sorts statements into the most groups that share no variable which any of them sets.
func independentGroups(statements []*ir.Expr) (groups [][]*ir.Expr) {
	changing, leader := ir.Assigned(statements...), map[*ir.Var]*ir.Var{}
	find := func(v *ir.Var) *ir.Var {
		for leader[v] != nil {
			v = leader[v]
		}
		return v
	}
	firsts := make([]*ir.Var, len(statements)) // nil for a statement that touches none
	for i, statement := range statements {
		for _, v := range statement.Free.Within(changing).With(ir.Assigned(statement)...) {
			if firsts[i] == nil {
				firsts[i] = v
			} else if a, b := find(v), find(firsts[i]); a != b {
				leader[a] = b
			}
		}
	}
	var leaders []*ir.Var
	for i, statement := range statements {
		at := slices.Index(leaders, find(firsts[i]))
		if at < 0 {
			at, leaders, groups = len(leaders), append(leaders, find(firsts[i])), append(groups, nil)
		}
		groups[at] = append(groups[at], statement)
	}
	return groups
}
