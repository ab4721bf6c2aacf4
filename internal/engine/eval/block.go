package eval

// A random block is run on all its worlds at once. After each statement, the
// variables that will not be read again are dropped, and worlds that then
// agree are merged, which keeps their number near the least possible.
//
// In a loop, one variable that is only added to may be an accumulator: it is kept out
// of the worlds, each of which holds its distribution, so that adding a roll
// to it is one convolution.

import (
	"slices"

	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/lang/analysis"
	"github.com/savant/savant/internal/lang/ir"
	"github.com/savant/savant/internal/prob/dist"
)

// stage runs some statements on a set of worlds, which is not empty.
type stage func(worlds) worlds

// flow compiles the statements of one random block.
type flow struct {
	compiler
	own         ir.VarSet // the variables that differ between worlds
	accumulator *ir.Var
	// average, if only the mean of the accumulator is wanted, takes what is added to it in place of the worlds.
	average *average
}

func (f flow) view(live ir.VarSet) view {
	vars := f.own.Within(live).Without(f.accumulator)
	return view{f.layout(vars), vars}
}

func (c compiler) block(e *ir.Expr) rolling {
	last := len(e.Args) - 1
	run, end := c.worldsOf(e, e.Args[:last], e.Last().Free)
	m, result := c.m, c.rolledOperand(e, last)
	return func() *dist.Dist { return m.mixture(e, run(), end, result) }
}

// afterPlainStart compiles a block whose first statements may roll nothing. They often narrow many arguments to a few values,
// as a rounded ratio of attack and defence does. Then the rest is compiled as a block of its own, and remembered by those values.
func afterPlainStart[T any](c compiler, block *ir.Expr, compile func(*ir.Expr) func() T) func() T {
	first := slices.IndexFunc(block.Args, isRandom)
	if first <= 0 || first == len(block.Args)-1 {
		return compile(block)
	}
	rest := ir.Block(block.Span, block.Statements()[first:], block.Last())
	ir.Refresh(rest)
	if len(block.Free.Without(rest.Free...)) == 0 && block.Needs&^fixedNeeds == rest.Needs&^fixedNeeds {
		return compile(block)
	}
	start, finish := c.actions(block.Args[:first]), remembered(c, rest, compile(rest))
	return func() T {
		start()
		return finish()
	}
}

// worldsOf compiles the first statements of a block. The worlds that they lead to hold the needed variables, as end says.
func (c compiler) worldsOf(block *ir.Expr, statements []*ir.Expr, needed ir.VarSet) (run func() worlds, end view) {
	f := flow{compiler: c, own: ir.Assigned(statements...)}
	start, stages := f.view(block.Free), f.statements(block, statements, block.Free, needed)
	return func() worlds { return stages(start.onlyWorld()) }, f.view(needed)
}

// statements compiles a stage from worlds that hold the variables live before to worlds that hold those live after.
func (f flow) statements(parent *ir.Expr, statements []*ir.Expr, before, after ir.VarSet) stage {
	if len(statements) == 0 {
		if slices.Equal(f.view(before).vars, f.view(after).vars) {
			return func(in worlds) worlds { return in }
		}
		return f.plain(parent, func() {}, before, after)
	}
	var stages []stage
	for end := len(statements); end > 0; {
		start := end - 1
		for start > 0 && f.isPlain(statements[start]) && f.isPlain(statements[start-1]) {
			start--
		}
		first, live := statements[start], ir.LiveBefore(after, statements[start:end]...)
		// An arm of an `if` often has no more use for what was tested, and then its worlds merge before it rolls.
		mergesFirst := start == 0 && !f.isPlain(first) && len(f.view(live).vars) < len(f.view(before).vars)
		if start == 0 && !mergesFirst {
			live = before
		}
		if f.isPlain(first) {
			stages = append(stages, f.plain(first, f.actions(statements[start:end]), live, after))
		} else {
			stages = append(stages, f.statement(first, live, after))
		}
		if mergesFirst {
			stages = append(stages, f.statements(first, nil, before, live))
		}
		after, end = live, start
	}
	return func(current worlds) worlds {
		for _, run := range slices.Backward(stages) {
			current = run(current)
		}
		return current
	}
}

// isPlain reports whether a statement can be run in each world as ordinary code.
func (f flow) isPlain(statement *ir.Expr) bool {
	return !statement.Random && (f.accumulator == nil || !ir.Assigned(statement).Has(f.accumulator))
}

func (f flow) plain(at *ir.Expr, run action, before, after ir.VarSet) stage {
	m, from, to := f.m, f.view(before), f.view(after)
	return func(in worlds) worlds {
		out := m.newCollector(at, to)
		for _, w := range in.all {
			from.load(w.values)
			run()
			out.add(w.weight, dist.W(1), w.accumulator)
		}
		return out.worlds(in.scale)
	}
}

func (f flow) statement(e *ir.Expr, before, after ir.VarSet) stage {
	switch {
	case e.Op == ir.OpAssign && e.Var == f.accumulator && f.average != nil:
		return f.averaged(e, before, after)
	case e.Op == ir.OpAssign && e.Var == f.accumulator:
		return f.update(e, before, after)
	case e.Op == ir.OpAssign:
		return f.assign(e, before, after)
	case e.Op == ir.OpWhen:
		return f.split(e, before, after)
	case e.Op == ir.OpFor:
		if accumulator := f.chooseAccumulator(e, after); accumulator != nil {
			return f.accumulating(e, accumulator, before, after)
		}
		return f.repeat(e, before, after)
	}
	return f.statements(e, e.Args, before, after)
}

func (f flow) assign(e *ir.Expr, before, after ir.VarSet) stage {
	m, from, to, slot, roll := f.m, f.view(before), f.view(after), f.slot(e.Var), f.rolledOperand(e, 0)
	if e.Var.Lazy {
		roll = deferringMistakes(roll)
	}
	if f.accumulator == nil && len(to.vars.Without(e.Var)) == 0 {
		// Nothing else survives, so the worlds' rolls can be mixed whole.
		return func(in worlds) worlds {
			return in.spreadOver(m.mixture(e, in, from, roll), len(to.vars) > 0)
		}
	}
	return func(in worlds) worlds {
		rolled, common := m.rollEach(in, from, roll)
		out := m.newCollector(e, to)
		for i, w := range in.all {
			from.load(w.values)
			out.addOutcomes(w.weight.Mul(common), rolled[i], slot, w.accumulator)
		}
		return out.worlds(in.scale.Mul(common))
	}
}

func deferringMistakes(roll rolling) rolling {
	return func() (d *dist.Dist) {
		if mistake := try(func() { d = roll() }); mistake != nil {
			return dist.Point(value.Wrap(fault{mistake}))
		}
		return d
	}
}

// update compiles an assignment to the accumulator. It keeps each world's weight a
// multiple of its accumulator's total, so that accumulators merge by plain addition.
func (f flow) update(e *ir.Expr, before, after ir.VarSet) stage {
	m, from := f.m, f.view(before)
	steps, _ := analysis.Steps(e)
	rolls := make([]rolling, len(steps))
	for i, step := range steps {
		rolls[i] = f.rolledOperand(step.Node, slices.Index(step.Node.Args, step.With))
	}
	drop := f.statements(e, nil, before, after)
	return func(in worlds) worlds {
		out := worlds{slices.Clone(in.all), in.scale}
		for i, step := range steps {
			rolled, common := m.rollEach(out, from, rolls[i])
			for j := range out.all {
				w := &out.all[j]
				left, right := w.accumulator, rolled[j]
				if step.WithLeft {
					left, right = right, left
				}
				w.accumulator, w.weight = m.combine(step.Node, left, right), w.weight.Mul(common)
			}
			out.scale = out.scale.Mul(common)
		}
		return drop(out)
	}
}

// split compiles an `if` statement.
func (f flow) split(e *ir.Expr, before, after ir.VarSet) stage {
	m, from, to, test := f.m, f.view(before), f.view(after), f.rolledOperand(e, 0)
	arms := []stage{f.statement(e.Args[1], before, after), f.statement(e.Args[2], before, after)}
	giveUp := f.givingUp(e, before, after)
	return func(in worlds) worlds {
		rolled, common := m.rollEach(in, from, test)
		scale := in.scale.Mul(common)
		parts := []worlds{{scale: scale}, {scale: scale}}
		for i, w := range in.all {
			conditions := rolled[i]
			factor := w.weight.Mul(common.Quo(conditions.Total()))
			for j := range conditions.Len() {
				w.weight = factor.Mul(conditions.Weight(j))
				switch condition := conditions.Value(j); {
				case condition.IsTrue():
					parts[0].all = append(parts[0].all, w)
				case condition.IsFalse():
					parts[1].all = append(parts[1].all, w)
				default:
					parts = append(parts, giveUp(worlds{[]world{w}, scale}, undecidedBy(e.Args[0], condition)))
				}
			}
		}
		for i, arm := range arms {
			if len(parts[i].all) > 0 {
				parts[i] = arm(parts[i])
			}
		}
		return m.merge(e, to, parts...)
	}
}

// givingUp returns what stands for a statement whose course is undecided: all that it assigns becomes unknown.
func (f flow) givingUp(e *ir.Expr, before, after ir.VarSet) func(in worlds, unknown value.Value) worlds {
	m, from, to, assigned := f.m, f.view(before), f.view(after), ir.Assigned(e)
	slots, losesAccumulator := f.layout(assigned), assigned.Has(f.accumulator)
	return func(in worlds, unknown value.Value) worlds {
		out := m.newCollector(e, to)
		for _, w := range in.all {
			from.load(w.values)
			slots.fill(unknown)
			if losesAccumulator && f.average != nil {
				f.average.known = false
			} else if losesAccumulator {
				w.accumulator = dist.Point(unknown)
			}
			out.add(w.weight, dist.W(1), w.accumulator)
		}
		return out.worlds(in.scale)
	}
}
