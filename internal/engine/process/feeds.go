package process

// In `cost += 10 * turns` one total feeds another. Keeping the turns in the nodes
// would make the chain endless. But where only moments are wanted, it is enough
// for each edge to carry the rate at which the one is added to the other.

import (
	"maps"
	"slices"

	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/lang/ir"
	"github.com/savant/savant/internal/prob/markov"
)

// feed is one total that is added to another. Its rate is a counter of its own.
type feed struct{ from, to, rate *variable }

// findFeeds marks the assignments that add totals to a total, and reports whether there are any.
func (l *layout) findFeeds() (found bool) {
	if l.hasChoices() || (l.source.Args[startArg].Needs|l.source.Args[turnArg].Needs)&(ir.NeedsDepth|ir.NeedsPrecision) != 0 {
		return false
	}
	var adding []*point
	for _, at := range l.points {
		if at.kind == assigning && l.allFields().Has(at.target) && !at.expr.Random && l.roleOf(at.target).isOnlyCounted() {
			adding = append(adding, at)
		}
	}
	for _, v := range l.allFields() {
		if l.roleOf(v).readAt == nil {
			continue
		}
		reading := slices.DeleteFunc(slices.Clone(adding), func(at *point) bool { return !at.expr.Free.Has(v) })
		if slices.ContainsFunc(reading, func(at *point) bool { return !isAffine(at.expr, at.fedBy.With(v), 0) }) {
			continue
		}
		for _, at := range reading {
			at.fedBy = at.fedBy.With(v)
		}
		if r := l.roleOf(v); r.isCounted && r.readAt == nil {
			found = true
			continue
		}
		for _, at := range reading {
			at.fedBy = at.fedBy.Without(v)
		}
	}
	return found
}

// spelledOut returns a statement in which `price = 10 * turns; cost += price` adds the turns themselves.
// known holds the turn's own variables that stand for something which reads a field.
func (l *layout) spelledOut(statement *ir.Expr, known map[*ir.Var]*ir.Expr) *ir.Expr {
	var putIn func(e *ir.Expr) *ir.Expr
	putIn = func(e *ir.Expr) *ir.Expr {
		if e.Op == ir.OpLocal && known[e.Var] != nil {
			return ir.Clone(known[e.Var])
		}
		return e.Map(putIn)
	}
	forget := func() {
		changed := ir.Assigned(statement).With(statement.Vars...)
		maps.DeleteFunc(known, func(v *ir.Var, e *ir.Expr) bool { return changed.Has(v) || len(e.Free.Within(changed)) > 0 })
	}
	switch statement.Op {
	case ir.OpSeq:
		return statement.Map(func(inner *ir.Expr) *ir.Expr { return l.spelledOut(inner, known) })
	case ir.OpFor:
		forget()
		fallthrough
	case ir.OpWhen:
		defer forget()
		return statement.Map(func(inner *ir.Expr) *ir.Expr { return l.spelledOut(inner, maps.Clone(known)) })
	case ir.OpAssign:
		v, full := statement.Var, statement.Map(putIn)
		ir.Annotate(full)
		forget()
		if _, adds := besides(statement.Args[0], v); adds && l.allFields().Has(v) {
			return full
		}
		if !l.allFields().Has(v) && !full.Random && full.Cost < ir.Costly && !full.Free.Has(v) && len(full.Free.Within(l.allFields())) > 0 {
			known[v] = full.Args[0]
		}
	case ir.OpChoose:
		forget()
	}
	return ir.Clone(statement)
}

// isAffine reports whether e is a sum of multiples of the variables, and of something that reads none.
func isAffine(e *ir.Expr, vars ir.VarSet, depth int) bool {
	const deepest = 4
	reads := func(e *ir.Expr) bool { return len(e.Free.Within(vars)) > 0 }
	if !reads(e) || e.Op == ir.OpLocal {
		return true
	}
	if slices.ContainsFunc(e.Args, func(arg *ir.Expr) bool { return !isAffine(arg, vars, depth) }) {
		return false
	}
	switch e.Op {
	case ir.OpAdd, ir.OpSub, ir.OpNeg:
		return true
	case ir.OpMul:
		return !reads(e.Args[0]) || !reads(e.Args[1])
	case ir.OpDiv:
		return !reads(e.Args[1])
	case ir.OpIf:
		return !reads(e.Args[0])
	case ir.OpCall:
		var params ir.VarSet
		for i, arg := range e.Args {
			if reads(arg) {
				params = append(params, e.Def.Params[i])
			}
		}
		return depth < deepest && isAffine(e.Def.Body, params, depth+1)
	}
	return false
}

// compileFeeds gives each pair of totals that a point joins a counter for its rate.
func (p *Process) compileFeeds(at *point) {
	for _, from := range p.variablesOf(at.fedBy) {
		to := p.variable(at.target)
		i := slices.IndexFunc(p.feeds, func(f feed) bool { return f.from == from && f.to == to })
		if i < 0 {
			rate := p.variable(&ir.Var{Span: at.expr.Span})
			rate.role = role{isCounted: true}
			p.count(rate)
			i, p.feeds = len(p.feeds), append(p.feeds, feed{from, to, rate})
		}
		at.feeds = append(at.feeds, p.feeds[i])
	}
}

// feed adds to the rates of a point whose value is v. It returns v without what those rates will account for.
func (b *builder) feed(at *point, v value.Value) value.Value {
	x, isNumber := v.Num()
	if !isNumber {
		return v
	}
	rest := x
	for _, f := range at.feeds {
		kept := *f.from.slot
		from, _ := kept.Num()
		*f.from.slot = value.Number(from.Add(num.Int(1)))
		more, _ := at.value().Num()
		*f.from.slot = kept
		rate := more.Sub(x)
		sum, _ := f.rate.slot.Num()
		atNode, _ := b.before[f.from.counter].Num()
		*f.rate.slot, rest = value.Number(sum.Add(rate)), rest.Sub(rate.Mul(atNode))
	}
	return value.Number(rest)
}

func (p *Process) graphFeeds() (feeds []markov.Feed) {
	for _, f := range p.feeds {
		feeds = append(feeds, markov.Feed{From: f.from.counter, To: f.to.counter, Rate: f.rate.counter})
	}
	return feeds
}
