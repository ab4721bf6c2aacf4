package process

// What each variable has to be in the chain.
//
// A state that is only ever added to is counted: edges carry what it gains, and
// nodes need not hold it. If something reads it as well, it is kept in the
// nodes too, if possible only up to a horizon (horizon.go).

import (
	"slices"

	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/lang/ir"
)

type role struct {
	isCounted bool
	isKept    bool
	tests     []test   // that read a variable which is both
	readAt    *ir.Expr // a reading that is no test, and so keeps a total in the nodes whole
}

func (r role) isOnlyCounted() bool { return !r.isKept }

func (p *Process) assignRoles() {
	for _, v := range append(ir.VarSet{p.source.Process.Turns}, p.source.Process.States...) {
		if v != p.source.Process.Turns && !p.turn.live.Has(v) {
			continue
		}
		counted := p.variable(v)
		if counted.role = p.roleOf(v); counted.isCounted {
			p.count(counted)
		}
		for i := range counted.tests {
			p.compileTest(&counted.tests[i])
		}
	}
	for _, at := range p.points {
		p.compileFeeds(at)
	}
	if p.limit != nil {
		p.deadline = &deadline{holds: p.limit.Holds, bound: p.host.Value(p.limit.Args[1])}
	}
}

func (p *Process) count(v *variable) { v.counter, p.counters = len(p.counters), append(p.counters, v) }

func (l *layout) roleOf(v *ir.Var) role {
	if l.scope.stakes.Has(v) {
		return role{isCounted: true, isKept: true}
	}
	e := l.source
	isTurns := v == e.Process.Turns
	r := readings{layout: l, of: v, isTurns: isTurns}
	changes := isTurns
	for _, at := range l.points {
		switch {
		case at.target == v && !slices.Contains(e.Args[startArg].Args, at.statement):
			rest, adds := besides(at.expr, v)
			if !adds || at.kind != assigning {
				return role{isKept: true}
			}
			for _, part := range rest {
				r.find(part)
			}
			changes = true
		case at.kind == choosing:
			r.find(at.statement)
		case at.expr != nil && !at.fedBy.Has(v):
			r.find(at.expr)
		}
	}
	for _, objective := range e.Args[objectiveArgs:] {
		l.eachTerm(objective, func(term *ir.Expr, _ []factor) {
			if term.Op != ir.OpLocal {
				r.find(term)
			}
		})
	}
	isNumber := v.Type == nil || v.Type.IsNumeric()
	switch {
	case !isNumber || !changes:
	case r.other != nil:
		return role{isCounted: isTurns, isKept: true, readAt: r.other}
	case len(r.tests) == 0:
		return role{isCounted: true}
	case isTurns || !l.turn.expr.Free.Has(v):
		return role{isCounted: true, isKept: true, tests: r.tests}
	}
	return role{isKept: true}
}

// besides reports whether e is v plus something, and returns the parts of e other than that v.
func besides(e *ir.Expr, v *ir.Var) (rest []*ir.Expr, ok bool) {
	switch {
	case e.Op == ir.OpLocal:
		return nil, e.Var == v
	case e.Op == ir.OpIf:
		yes, yesAdds := besides(e.Args[1], v)
		no, noAdds := besides(e.Args[2], v)
		return slices.Concat(e.Args[:1], yes, no), yesAdds && noAdds
	case e.Op != ir.OpAdd && e.Op != ir.OpSub, e.Type != nil && !e.Type.IsNumeric():
		return nil, false
	}
	if rest, ok = besides(e.Args[0], v); ok || e.Op == ir.OpSub {
		return append(rest, e.Args[1]), ok
	}
	rest, ok = besides(e.Args[1], v)
	return append(rest, e.Args[0]), ok
}

// deadline is the part of `until` that says `turns >= bound` or `turns > bound`.
type deadline struct {
	holds num.Order
	bound func() value.Value
}

// findLimit takes a limit on turns out of `until`, if nothing else reads them. The chain
// is then built once and stepped that many times. A plan does need the turns in its states.
func (l *layout) findLimit() {
	turns := l.source.Process.Turns
	rest, limit := l.withoutLimit(l.turn.expr, turns)
	reads := func(at *point) bool { return at != l.turn && at.expr != nil && at.expr.Free.Has(turns) }
	if limit == nil || l.hasChoices() || slices.ContainsFunc(l.points, reads) {
		return
	}
	if ir.Annotate(rest); !rest.Free.Has(turns) {
		l.turn.expr, l.limit = rest, limit
	}
}

// withoutLimit returns a copy of a condition that lacks one of its alternatives, the limit.
func (l *layout) withoutLimit(e *ir.Expr, turns *ir.Var) (rest, limit *ir.Expr) {
	if e.Op == ir.OpOr {
		for i, arg := range e.Args {
			if rest, limit = l.withoutLimit(arg, turns); limit != nil {
				other := ir.Clone(e.Args[1-i])
				if rest.Op == ir.OpConst {
					return other, limit
				}
				args := []*ir.Expr{other, other}
				args[i] = rest
				return ir.New(ir.OpOr, e.Span, e.Type, args...), limit
			}
		}
	}
	isLimit := e.Op == ir.OpCompare && e.Holds&num.Less == 0 && e.Args[0].Op == ir.OpLocal && e.Args[0].Var == turns
	if isLimit && l.isFixed(e.Args[1]) {
		return ir.Const(e.Span, value.Bool(false)), e
	}
	return nil, nil
}
