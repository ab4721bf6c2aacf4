package space

// A statement is run once for each value of the variables that it reads. So it
// is first split into statements that read fewer, and that roll or compute but not both.

import (
	"slices"

	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/lang/ir"
)

// program is a process, rewritten for a question.
type program struct {
	start, until, turn *ir.Expr
	measures           []*ir.Expr // all that is read at the end
	changing           ir.VarSet  // the variables that it sets
	totals             ir.VarSet
	distinct           ir.VarSet // the states that are held as they are
	saturations        map[*ir.Var]*saturation
	notWhole           varSet     // the variables that have had a value which is no column
	itemised           []itemised // the lists that have been taken apart
	items              int        // in them all
}

func newProgram(host Host, process *ir.Expr, measures []*ir.Expr, asked int) *program {
	at, turns := process.Span, process.Process.Turns
	p := &program{until: process.Args[ir.ProcessUntil], measures: measures, changing: ir.Bound(process).With(turns)}
	p.saturations = map[*ir.Var]*saturation{}
	p.start = ir.Clone(process.Args[ir.ProcessStart])
	p.start.Args = slices.Insert(p.start.Args, 0, ir.Assign(at, turns, ir.Const(at, value.Int(0))))
	p.turn = ir.New(ir.OpSeq, at, nil, ir.Clone(process.Args[ir.ProcessTurn]), increment(turns))
	ir.Annotate(p.start)
	ir.Annotate(p.turn)
	p.findRoles(host, process, asked)
	p.distinct = p.distinctStates()
	p.tallyLogs(host)
	p.itemise(host)
	p.start, p.turn = p.spelledOut(p.start), p.spelledOut(p.turn)
	return p
}

// spelledOut returns an annotated statement that does the same in smaller steps. It may change the one given.
func (p *program) spelledOut(statement *ir.Expr) *ir.Expr {
	if statement.Op == ir.OpAssign {
		return ir.Annotated(p.spelledOutAssignment(statement))
	}
	if statement.Op == ir.OpSeq {
		statement.Args = withRollsSunk(statement.Args)
	}
	for i, inner := range statement.Args {
		if inner.Op.IsStatement() {
			statement.Args[i] = p.spelledOut(inner)
		}
	}
	ir.Refresh(statement)
	return statement
}

// withRollsSunk moves each roll into the arms of a rolled branch that follows it, and that does not read it. Otherwise that branch would have a node for each outcome.
func withRollsSunk(statements []*ir.Expr) []*ir.Expr {
	statements = flattened(statements)
	for i := len(statements) - 2; i >= 0; i-- {
		roll, branch := statements[i], statements[i+1]
		if roll.Op != ir.OpAssign || !roll.Args[0].Random || branch.Op != ir.OpWhen || !branch.Args[0].Random || branch.Args[0].Free.Has(roll.Var) {
			continue
		}
		sunk := branch.WithArgs(branch.Args[0], roll.NewSeq(roll, branch.Args[1]), roll.NewSeq(ir.Clone(roll), branch.Args[2]))
		statements = slices.Replace(statements, i, i+2, ir.Annotated(sunk))
	}
	return statements
}

// flattened returns a new list of statements, in which none is a sequence.
func flattened(statements []*ir.Expr) (flat []*ir.Expr) {
	for _, statement := range statements {
		if statement.Op == ir.OpSeq {
			flat = append(flat, flattened(statement.Args)...)
		} else {
			flat = append(flat, statement)
		}
	}
	return flat
}

func (p *program) countReads(e *ir.Expr) int { return len(e.Free.Within(p.changing)) }

func (p *program) spelledOutAssignment(assign *ir.Expr) *ir.Expr {
	v, e := assign.Var, assign.Args[0]
	if e.Op == ir.OpIf && p.countReads(e) > 1 {
		yes := p.spelledOut(ir.Annotated(ir.Assign(assign.Span, v, e.Args[1])))
		no := p.spelledOut(ir.Annotated(ir.Assign(assign.Span, v, e.Args[2])))
		return ir.New(ir.OpWhen, assign.Span, nil, e.Args[0], yes, no)
	}
	if !e.Random {
		return assign
	}
	// Find the one roll that the rest is computed from.
	roll := e
	for p.countReads(roll) > 0 && roll.Op.IsPrimitive() {
		gatherRolls(roll)
		first := slices.IndexFunc(roll.Args, isRandom)
		if slices.ContainsFunc(roll.Args[first+1:], isRandom) {
			break
		}
		roll = roll.Args[first]
	}
	if p.countReads(roll) == p.countReads(e) {
		return assign
	}
	rolled := &ir.Var{Span: roll.Span, Type: roll.Type}
	p.changing = p.changing.With(rolled)
	first := ir.Assign(roll.Span, rolled, new(*roll))
	*roll = *ir.Local(roll.Span, rolled)
	return ir.New(ir.OpSeq, assign.Span, nil, first, assign)
}

func isRandom(e *ir.Expr) bool { return e.Random }

// gatherRolls rewrites a sum of numbers as the sum of its certain terms, plus that of its random ones, if the former read a variable.
func gatherRolls(e *ir.Expr) {
	isSum := func(e *ir.Expr) bool { return (e.Op == ir.OpAdd || e.Op == ir.OpSub) && e.Type.IsNumeric() }
	if !isSum(e) || !e.Args[0].Random || !e.Args[1].Random {
		return
	}
	zero := ir.Const(e.Span, value.Int(0))
	sums := map[bool]*ir.Expr{false: zero, true: zero}
	var gather func(term *ir.Expr, isNegated bool)
	gather = func(term *ir.Expr, isNegated bool) {
		switch {
		case isSum(term) && term.Random:
			gather(term.Args[0], isNegated)
			gather(term.Args[1], isNegated != (term.Op == ir.OpSub))
		case isNegated:
			sums[term.Random] = ir.New(ir.OpSub, e.Span, ir.Number, sums[term.Random], term)
		default:
			sums[term.Random] = ir.New(ir.OpAdd, e.Span, ir.Number, sums[term.Random], term)
		}
	}
	gather(e, false)
	if len(ir.Annotated(sums[false]).Free) > 0 {
		*e = *ir.Annotated(ir.New(ir.OpAdd, e.Span, ir.Number, sums[false], sums[true]))
	}
}

// increment returns `v += 1`.
func increment(v *ir.Var) *ir.Expr {
	return ir.Assign(v.Span, v, ir.New(ir.OpAdd, v.Span, ir.Number, ir.Local(v.Span, v), ir.Const(v.Span, value.Int(1))))
}
