package process

// What each variable has to be in the chain.
//
// A total is a state that is only ever added to. It is counted: edges carry what it
// gains, as rewards, and nodes need not hold it. If some rule reads it as well, it is kept
// in the nodes too, if possible only up to a saturation point (saturation.go).

import (
	"slices"

	"github.com/savant/savant/internal/lang/analysis"
	"github.com/savant/savant/internal/lang/ir"
)

type role struct {
	isCounted bool
	isKept    bool
	tests     []*ir.Expr // all that the rules ask of it, if that is not its very value
	readAt    *ir.Expr   // a place where they do ask for a total's value, which keeps it whole in the nodes
}

func (r role) isOnlyCounted() bool { return !r.isKept }

func (l *layout) roleOf(v *ir.Var) role {
	if r, isKnown := l.roles[v]; isKnown {
		return r
	}
	return role{isKept: true}
}

// findTotals returns the turns, and the states that change only by being added to.
func (l *layout) findTotals() ir.VarSet {
	var added, others ir.VarSet
	for _, at := range l.points {
		switch {
		case at.kind == assigning && !l.changesState(at):
		case at.kind == assigning && analysis.Addend(at.target, at.expr) != nil && (at.target.Type == nil || at.target.Type.IsNumeric()):
			added = added.With(at.target)
		case at.kind == choosing:
			others = others.With(ir.Assigned(at.statement)...)
		case at.target != nil:
			others = others.With(at.target)
		}
	}
	return ir.VarSet{l.source.Process.Turns}.With(added.Without(others...).Without(l.scope.stakes...)...)
}

// rules lists what the process computes, for the demand analysis. It leaves out what the rewards account for.
func (l *layout) rules() (rules []analysis.Rule) {
	for _, at := range l.points {
		rules = append(rules, analysis.Rule{Code: l.rulesAt(at), Guards: at.guards})
	}
	atEnd := slices.Clone(l.scope.atEnd)
	for _, objective := range l.source.Args[ir.ProcessObjectives:] {
		form := analysis.Linearise(objective, l.totals)
		atEnd = append(atEnd, form.Others()...)
		for _, term := range form.Terms {
			if !l.isFixed(term.Factor) {
				atEnd = append(atEnd, read(term.Var))
			}
		}
	}
	for _, v := range l.scope.fields.Without(l.totals...) {
		atEnd = append(atEnd, read(v))
	}
	return append(rules, analysis.Rule{Code: atEnd})
}

func (l *layout) rulesAt(at *point) []*ir.Expr {
	switch {
	case at.kind == choosing:
		return at.statement.Args
	case at.expr == nil:
		return nil
	case at.kind != assigning:
		return []*ir.Expr{at.expr}
	case !l.totals.Has(at.target):
		return []*ir.Expr{at.statement}
	case l.changesState(at):
		return analysis.Linearise(analysis.Addend(at.target, at.expr), at.fedBy).Others()
	}
	return analysis.Linearise(at.expr, at.fedBy).Others()
}

func read(v *ir.Var) *ir.Expr { return ir.Annotated(ir.Local(v.Span, v)) }

func (l *layout) findRoles() {
	demands := analysis.InProcess(l.source, l.rules())
	l.roles = map[*ir.Var]role{}
	var tested ir.VarSet
	for _, v := range l.totals {
		isTurns := v == l.source.Process.Turns
		switch demand := demands.OfVariable(nil, v); {
		case demand.Needs != 0:
			l.roles[v] = role{isCounted: isTurns, isKept: true, readAt: demands.ReadAt(v)}
		case demand.Tests == nil:
			l.roles[v] = role{isCounted: true}
		case isTurns || !l.endsAlone(v):
			l.roles[v], tested = role{isCounted: true, isKept: true, tests: demand.Tests}, tested.With(v)
		}
	}
	// A plan is looked up by real values, so what is copied from a saturated total has to be saturated too.
	for known := 0; len(tested) > known && l.hasChoices(); {
		known = len(tested)
		for _, at := range l.points {
			if at.kind != assigning || l.totals.Has(at.target) || !at.expr.Free.Meets(tested) {
				continue
			}
			if tests := demands.OfVariable(nil, at.target).Tests; tests != nil {
				l.roles[at.target], tested = role{isKept: true, tests: tests}, tested.With(at.target)
			}
		}
	}
	for _, v := range l.scope.stakes {
		l.roles[v] = role{isCounted: true, isKept: true}
	}
}

// endsAlone reports whether a total can end the process whatever the other states are, as hit points do.
// The runs then stop at its threshold, so nothing is gained by saturating it.
func (l *layout) endsAlone(v *ir.Var) bool {
	moving := ir.Assigned(l.source.Args[ir.ProcessTurn]).With(l.source.Process.Turns)
	return slices.ContainsFunc(analysis.Disjuncts(l.turn.expr), func(e *ir.Expr) bool {
		return !e.Random && slices.Equal(e.Free.Within(moving), ir.VarSet{v})
	})
}

func (p *Process) assignRoles() {
	for _, v := range (ir.VarSet{p.source.Process.Turns}).With(p.source.Process.States...).With(p.changing...) {
		held := p.variable(v)
		held.role = p.roleOf(v)
		if held.isCounted {
			p.count(held)
		}
		if held.tests != nil || p.scope.stakes.Has(v) {
			held.saturation, held.compiledTests = len(p.saturating), analysis.Compile(p.host, held.tests)
			p.saturating = append(p.saturating, held)
		}
	}
	for _, at := range p.points {
		p.compileFeeds(at)
	}
}

func (p *Process) count(v *variable) { v.counter, p.counters = len(p.counters), append(p.counters, v) }
