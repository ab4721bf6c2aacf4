package process

// In `cost += 10 * turns` one total feeds another. Keeping the turns in the nodes
// would make the chain endless. But where only moments are wanted, it is enough
// for each edge to carry the rate at which the one is added to the other.

import (
	"slices"

	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/lang/analysis"
	"github.com/savant/savant/internal/lang/ir"
	"github.com/savant/savant/internal/prob/markov"
)

// feed is one total that is added to another. Its rate is a counter of its own.
type feed struct{ from, to, rate *variable }

// findFeeds marks the assignments that add totals to a total, and reports whether there are any.
func (l *layout) findFeeds() (found bool) {
	if l.hasChoices() || (l.source.Args[ir.ProcessStart].Needs|l.source.Args[ir.ProcessTurn].Needs)&(ir.NeedsDepth|ir.NeedsPrecision) != 0 {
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
		isAffine := func(at *point) bool { return analysis.Linearise(at.expr, at.fedBy.With(v)).IsPure() }
		if len(reading) == 0 || slices.ContainsFunc(reading, func(at *point) bool { return !isAffine(at) }) {
			continue
		}
		roles := l.roles
		for _, at := range reading {
			at.fedBy = at.fedBy.With(v)
		}
		l.findRoles()
		if r := l.roleOf(v); r.isCounted && r.readAt == nil {
			found = true
			continue
		}
		l.roles = roles
		for _, at := range reading {
			at.fedBy = at.fedBy.Without(v)
		}
	}
	return found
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
			i = len(p.feeds)
			p.feeds = append(p.feeds, feed{from, to, rate})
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
