// Package analysis finds out what expressions mean, whichever way they are written. It changes nothing.
//
//   - Copy propagation sees through names, blocks and calls (copies.go).
//   - The affine normal form writes an expression as a sum of multiples of variables (affine.go).
//   - An accumulator is a variable that is only added to, and so need not be part of a state (accumulators.go).
//   - The demand analysis runs backward from each use of a value, and finds what is wanted of it: its moments,
//     the outcomes of some tests, or all of it (demand.go). Once the inputs are known, the tests give a partition
//     of the numbers into classes that no use can tell apart (partition.go).
//   - A cutoff shows that the late turns of a process cannot change an answer (cutoff.go).
//
// Every function needs the Facts of its arguments to be up to date. The expressions that it
// returns have theirs, and share nodes with the arguments, so they must be cloned before they are changed.
package analysis

import (
	"maps"
	"slices"

	"github.com/savant/savant/internal/lang/ir"
)

// Substitution stops at this height, since a chain of copies may double an expression at each step.
const mostHeight = 12

// rewrite returns e with each node for which replace gives an expression replaced by that.
func rewrite(e *ir.Expr, replace func(*ir.Expr) *ir.Expr) *ir.Expr {
	if with := replace(e); with != nil {
		return with
	}
	changed := e.Map(func(arg *ir.Expr) *ir.Expr { return rewrite(arg, replace) })
	if slices.Equal(changed.Args, e.Args) {
		return e
	}
	return refreshed(changed)
}

func refreshed(e *ir.Expr) *ir.Expr {
	ir.Refresh(e)
	return e
}

// Values gives some variables an expression each.
type Values map[*ir.Var]*ir.Expr

// Substitute returns e with the values in place of their variables.
func Substitute(e *ir.Expr, values Values) *ir.Expr {
	return rewrite(e, func(node *ir.Expr) *ir.Expr {
		if node.Op == ir.OpLocal {
			return values[node.Var]
		}
		return nil
	})
}

// opened returns the code that a call runs, or nil if that is a process or may be endless.
func opened(call *ir.Expr) *ir.Expr {
	if call.Op != ir.OpCall || call.Def.MayRecurse || call.Def.IsProcess() {
		return nil
	}
	return ir.Annotated(ir.Inline(call.Def.Params, ir.Clone(call.Def.Body), call.Map(ir.Clone).Args))
}

// unfolded returns a call or a block as one expression with its names written out, or nil if it is not so simple.
func unfolded(e *ir.Expr) *ir.Expr {
	if e.Op == ir.OpCall && len(e.Args) > 0 {
		e = opened(e)
	}
	if e == nil || e.Op != ir.OpBlock || e.IsFused() {
		return nil
	}
	values, own := Values{}, ir.Assigned(e.Args...)
	for i, line := range e.Args {
		if line.Op.IsStatement() && line.Op != ir.OpAssign {
			return nil
		}
		result := line
		if line.Op == ir.OpAssign {
			result = line.Args[0]
		}
		if ir.Bound(result).Meets(own) {
			return nil
		}
		result = Substitute(result, values)
		if line.Op != ir.OpAssign {
			return result
		}
		if ir.Height(result) > mostHeight || result.Random && timesRead(line.Var, e.Args[i+1:]) > 1 {
			return nil
		}
		values[line.Var] = result
	}
	return nil
}

// timesRead counts the reads of a variable, of which one that may be repeated counts as several.
func timesRead(v *ir.Var, exprs []*ir.Expr) (times int) {
	for _, e := range exprs {
		switch {
		case !e.Free.Has(v):
		case e.Op == ir.OpLocal:
			times++
		case e.Vars != nil || e.Encloses(0) || e.Op == ir.OpRepeat:
			times += 2
		default:
			times += timesRead(v, e.Args)
		}
	}
	return times
}

// Propagate returns a statement in which the assignments to some variables read those variables themselves, and not copies of
// them: `price = 10 * turns; cost += price` becomes `cost += 10 * turns`. Only the assignments that accept takes are changed.
func Propagate(statement *ir.Expr, of ir.VarSet, accept func(before, after *ir.Expr) bool) *ir.Expr {
	p := &propagation{of: of, accept: accept}
	if changed := p.statement(statement, Values{}); p.isUseful {
		return changed
	}
	return statement
}

type propagation struct {
	of       ir.VarSet
	accept   func(before, after *ir.Expr) bool
	isUseful bool
}

// statement rewrites one statement, and brings the copies that are known up to date.
func (p *propagation) statement(e *ir.Expr, copies Values) *ir.Expr {
	forget := func() {
		changed := ir.Assigned(e).With(e.Vars...)
		if ir.Chooses(e) {
			clear(copies) // a plan is shown, and looked up, by the variables as they are written
		}
		maps.DeleteFunc(copies, func(v *ir.Var, value *ir.Expr) bool { return changed.Has(v) || reads(value, changed) })
	}
	switch e.Op {
	case ir.OpSeq:
		return refreshed(e.Map(func(inner *ir.Expr) *ir.Expr { return p.statement(inner, copies) }))
	case ir.OpFor:
		forget()
		fallthrough
	case ir.OpWhen:
		defer forget()
		return refreshed(e.Map(func(inner *ir.Expr) *ir.Expr { return p.statement(inner, maps.Clone(copies)) }))
	case ir.OpChoose, ir.OpAtOnce:
		forget()
	case ir.OpAssign:
		full := Substitute(e, copies)
		forget()
		return p.assignment(e, full, copies)
	}
	return e
}

// assignment chooses between an assignment as it is written, and in full.
func (p *propagation) assignment(written, full *ir.Expr, copies Values) *ir.Expr {
	v, value := full.Var, full.Args[0]
	switch {
	case p.of.Has(v) && full != written && p.accept(written, full):
		p.isUseful = true
		return full
	case p.of.Has(v) || value.Free.Has(v) || !reads(value, p.of) || ir.Height(value) > mostHeight:
	case !value.Random && written.Args[0].Free.Has(v): // `t = turns; t += 1` does not go round in a circle
		copies[v], p.isUseful = value, true
		return full
	case !value.Random:
		copies[v] = value
	default:
		// A roll cannot be copied, but once the roll in `next = cost + d6` has a name, the sum can.
		sum := Linearise(value, p.of)
		if !sum.IsPure() || sum.Rest == nil || slices.ContainsFunc(sum.Terms, func(t Term) bool { return t.Factor.Op != ir.OpConst }) {
			break
		}
		rolled := &ir.Var{Span: sum.Rest.Span, Type: sum.Rest.Type}
		roll := refreshed(ir.Assign(value.Span, rolled, sum.Rest))
		sum.Rest = local(value, rolled)
		copies[v] = sum.Expr()
		return node(ir.OpSeq, written, nil, roll, refreshed(ir.Assign(written.Span, v, copies[v])))
	}
	return written
}

// record adds the variables that are set inside root, and gives a value to those that only one assignment sets.
func (values Values) record(root *ir.Expr) Values {
	ir.Walk(root, func(e *ir.Expr) bool {
		for _, v := range e.Vars {
			values[v] = nil
		}
		if !e.Is(ir.OpAssign, ir.OpChoose) {
			return true
		}
		_, isAgain := values[e.Var]
		values[e.Var] = nil
		if e.Op == ir.OpAssign && !isAgain && !root.Free.Has(e.Var) {
			values[e.Var] = e.Args[0]
		}
		return true
	})
	return values
}

// fixed returns e in terms of the outer variables alone, or nil if it rolls or needs others.
func (values Values) fixed(e *ir.Expr, outer ir.VarSet, depth int) *ir.Expr {
	if e == nil || e.Random || depth > mostHeight/2 {
		return nil
	}
	known := Values{}
	for _, v := range e.Free.Without(outer...) {
		known[v] = values.fixed(values[v], outer, depth+1)
		if known[v] == nil {
			return nil
		}
	}
	if len(known) == 0 {
		return e
	}
	return Substitute(e, known)
}

func reads(e *ir.Expr, vars ir.VarSet) bool { return e != nil && slices.ContainsFunc(e.Free, vars.Has) }

// node returns a new node, with its Facts, at the place of another.
func node(op ir.Op, at *ir.Expr, typ *ir.Type, args ...*ir.Expr) *ir.Expr {
	return refreshed(ir.New(op, at.Span, typ, args...))
}

func local(at *ir.Expr, v *ir.Var) *ir.Expr { return refreshed(ir.Local(at.Span, v)) }
