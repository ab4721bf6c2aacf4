package eval

import (
	"cmp"
	"slices"

	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/lang/analysis"
	"github.com/savant/savant/internal/lang/ir"
	"github.com/savant/savant/internal/prob/dist"
)

// chooseAccumulator returns a variable that a random loop only adds to, or nil.
func (f flow) chooseAccumulator(loop *ir.Expr, after ir.VarSet) *ir.Var {
	if f.accumulator != nil {
		return nil
	}
	// One that dice are added to is likely to have more values than a counter.
	var addsDice ir.VarSet
	ir.Walk(loop, func(e *ir.Expr) bool {
		if e.Op == ir.OpAssign && e.Random {
			addsDice = addsDice.With(e.Var)
		}
		return e.Op.IsStatement()
	})
	for _, v := range addsDice.With(ir.Assigned(loop)...).Within(after) {
		if analysis.AccumulationOf(loop, v) != analysis.Uses {
			return v
		}
	}
	return nil
}

// accumulating compiles a loop during which a variable is the accumulator.
func (f flow) accumulating(loop *ir.Expr, accumulator *ir.Var, before, after ir.VarSet) stage {
	inner := f
	inner.accumulator = accumulator
	m, slot, run := f.m, f.slot(accumulator), inner.repeat(loop, before, after)
	from, innerFrom, innerTo, to := f.view(before), inner.view(before), inner.view(after), f.view(after)
	return func(in worlds) worlds {
		entering := m.newCollector(loop, innerFrom)
		for _, w := range in.all {
			from.load(w.values)
			entering.add(w.weight, dist.W(1), dist.Point(*slot))
		}
		return m.spill(loop, run(entering.worlds(in.scale)), innerTo, to, slot)
	}
}

// passes is a random loop's compiled parts.
type passes struct {
	m                  *Machine
	loop               *ir.Expr
	head               view // the variables that last from one pass to the next
	bind               func(value.Value)
	enter, body, leave stage
}

// loopGroup is the worlds that run over one list.
type loopGroup struct {
	worlds
	items sequence
}

// repeat compiles a loop. Worlds that run over the same list go through it together.
func (f flow) repeat(loop *ir.Expr, before, after ir.VarSet) stage {
	head := after.With(loop.Args[1].Free...)
	p := &passes{
		m: f.m, loop: loop, head: f.view(head), bind: f.binder(loop),
		enter: f.statements(loop, nil, before, head), body: f.statement(loop.Args[1], head, head), leave: f.statements(loop, nil, head, after),
	}
	from, to, deciding := f.view(before), f.view(after), f.view(loop.Args[0].Free)
	list, giveUp := f.sequence(loop), f.givingUp(loop, before, after)
	passesAreAlike := len(loop.Vars) == 1 && !loop.Args[1].Free.Has(loop.Vars[0])
	return func(in worlds) worlds {
		var done []worlds
		var alike []loopGroup
		keys, groups := in.groupedBy(from, deciding)
		for i, group := range groups {
			deciding.load(keys.Row(i))
			switch items, known := list(); {
			case !known:
				done = append(done, giveUp(group, items.failure))
			case passesAreAlike:
				alike = append(alike, loopGroup{group, items})
			default:
				done = append(done, p.leave(p.run(p.enter(group), &items, items.count)))
			}
		}
		if alike != nil {
			done = append(done, p.runTogether(alike))
		}
		return p.m.merge(loop, to, done...)
	}
}

// groupedBy sorts worlds that hold the variables in all by the values of some of those.
func (in worlds) groupedBy(all, some view) (keys *value.Table, groups []worlds) {
	keys = value.NewTable(len(some.vars))
	for _, w := range in.all {
		all.load(w.values)
		i, isNew := keys.Add(some.store(nil))
		if isNew {
			groups = append(groups, worlds{scale: in.scale})
		}
		groups[i].all = append(groups[i].all, w)
	}
	return keys, groups
}

// run makes a pass for each of the first count items.
func (p *passes) run(in worlds, items *sequence, count int64) worlds {
	p.m.at = p.loop
	pace := p.m.meter.Pace(count)
	for i := range count {
		p.m.at = p.loop
		p.m.meter.Spend(20)
		pace.Reach(i)
		p.bind(items.at(i))
		in = p.body(in)
	}
	return in
}

// runTogether serves a loop that never reads its item: worlds with fewer passes to make join the others late, and merge with them.
func (p *passes) runTogether(groups []loopGroup) worlds {
	slices.SortStableFunc(groups, func(a, b loopGroup) int { return cmp.Compare(b.items.count, a.items.count) })
	var running []worlds
	for i, group := range groups {
		running = append(running, p.enter(group.worlds))
		ahead := group.items.count
		if i+1 < len(groups) {
			ahead -= groups[i+1].items.count
		}
		if ahead > 0 {
			running = []worlds{p.run(p.m.merge(p.loop, p.head, running...), &group.items, ahead)}
		}
	}
	return p.leave(p.m.merge(p.loop, p.head, running...))
}
