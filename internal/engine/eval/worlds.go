package eval

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/savant/savant/internal/base/budget"
	"github.com/savant/savant/internal/base/diag"
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/lang/ir"
	"github.com/savant/savant/internal/lang/syntax"
	"github.com/savant/savant/internal/prob/dist"
)

// world is one way that a block's rolls so far may have gone.
type world struct {
	values      []value.Value // of the variables that are still needed
	weight      dist.Weight
	accumulator *dist.Dist // in a loop with an accumulator, that variable's distribution in this world
}

// worlds is some of a block's worlds. Each has the chance weight / scale.
type worlds struct {
	all   []world
	scale dist.Weight
}

// view is the variables that tell worlds apart at some point in a block.
type view struct {
	layout
	vars ir.VarSet
}

// onlyWorld returns what the slots now hold as the one world that there is.
func (v view) onlyWorld() worlds {
	return worlds{[]world{{values: v.store(nil), weight: dist.W(1)}}, dist.W(1)}
}

// A value in a table takes this much, with the room that the table grows into.
const bytesPerCell = 3 * 24

// collector gathers worlds, and merges those that agree on a view.
type collector struct {
	m            *Machine
	at           *ir.Expr
	view         view
	tuple        []value.Value
	keys         *value.Table
	weights      []dist.Accumulator
	accumulators [][]world
}

// newCollector returns an empty collector, with the room of an earlier one if there is one to spare.
func (m *Machine) newCollector(at *ir.Expr, view view) *collector {
	c := &collector{}
	if last := len(m.spareCollectors) - 1; last >= 0 {
		c, m.spareCollectors = m.spareCollectors[last], m.spareCollectors[:last]
	}
	c.m, c.at, c.view, c.keys = m, at, view, value.NewTable(len(view.layout))
	return c
}

// add records the world that the slots now hold, with the weight a × b.
func (c *collector) add(a, b dist.Weight, accumulator *dist.Dist) {
	c.m.meter.Spend(4 + a.Bits()/64)
	c.tuple = c.view.store(c.tuple[:0])
	i, isNew := c.keys.Add(c.tuple)
	if isNew {
		if i >= c.m.meter.States {
			c.m.at = c.at
			tooManyStates(c.m.meter, c.view.vars, c.keys)
		}
		c.m.meter.NeedBytes(float64(i*len(c.tuple)) * bytesPerCell)
		c.weights = append(c.weights, dist.Accumulator{})
		if accumulator != nil {
			c.accumulators = append(c.accumulators, nil)
		}
	}
	c.weights[i].AddMul(a, b)
	if accumulator == nil {
		return
	}
	if parts := c.accumulators[i]; len(parts) > 0 && parts[len(parts)-1].accumulator == accumulator {
		last := &parts[len(parts)-1]
		last.weight = last.weight.Add(a.Mul(b))
	} else {
		c.accumulators[i] = append(parts, world{weight: a.Mul(b), accumulator: accumulator})
	}
}

// worlds returns what has been gathered. It is the collector's last use.
func (c *collector) worlds(scale dist.Weight) worlds {
	c.m.at = c.at
	c.m.meter.NeedBits(float64(scale.Bits()))
	c.m.meter.NeedBytes(float64(c.keys.Len()) * float64(scale.Bits()) / 8)
	all := make([]world, c.keys.Len())
	for i := range all {
		all[i] = world{values: c.keys.Row(i), weight: c.weights[i].Weight()}
	}
	size := 0
	for i, parts := range c.accumulators {
		all[i].accumulator = parts[0].accumulator
		if len(parts) > 1 {
			mixer := dist.BorrowMixer(c.m.meter)
			for _, part := range parts {
				mixer.Add(part.weight, part.accumulator)
			}
			all[i].accumulator = mixer.Finish()
		}
		size += sizeOf(all[i].accumulator)
		c.m.meter.NeedBytes(float64(size) * bytesPerValue)
	}
	clear(c.weights)
	c.keys, c.weights, c.accumulators = nil, c.weights[:0], nil
	c.m.spareCollectors = append(c.m.spareCollectors, c)
	return worlds{all, scale}
}

// tooManyStates stops the computation, and names the variables with the most distinct values among the states.
func tooManyStates(meter *budget.Meter, vars []*ir.Var, states *value.Table) {
	type spread struct {
		name   string
		values int
	}
	var spreads []spread
	for column, v := range vars {
		distinct := value.NewTable(1)
		for i := range states.Len() {
			distinct.Add(states.Row(i)[column : column+1])
		}
		spreads = append(spreads, spread{cmp.Or(v.Name, v.Span.Source()), distinct.Len()})
	}
	slices.SortStableFunc(spreads, func(a, b spread) int { return b.values - a.values })
	var largest []string
	for _, s := range spreads[:min(3, len(spreads))] {
		largest = append(largest, fmt.Sprintf("`%s` takes %s", syntax.OneLine(s.name), diag.Count(s.values, "value")))
	}
	budget.Overrun(budget.States, "has more than %d states: so far %s", meter.States, diag.Join(largest, "and"))
}

// merge joins sets of worlds that have the same view.
func (m *Machine) merge(at *ir.Expr, view view, sets ...worlds) worlds {
	sets = slices.DeleteFunc(sets, func(set worlds) bool { return len(set.all) == 0 })
	if len(sets) == 1 {
		return sets[0]
	}
	scale := dist.W(1)
	for _, set := range sets {
		scale = dist.LCM(scale, set.scale)
	}
	out := m.newCollector(at, view)
	for _, set := range sets {
		factor := scale.Quo(set.scale)
		for _, w := range set.all {
			view.load(w.values)
			out.add(w.weight, factor, w.accumulator)
		}
	}
	return out.worlds(scale)
}

// rollEach rolls in each world. It also returns a common multiple of the distributions' totals.
func (m *Machine) rollEach(in worlds, view view, roll rolling) (rolled []*dist.Dist, common dist.Weight) {
	rolled, common = make([]*dist.Dist, len(in.all)), dist.W(1)
	for i, w := range in.all {
		m.meter.Spend(4)
		view.load(w.values)
		rolled[i] = roll()
		if i == 0 || rolled[i].Total() != rolled[i-1].Total() {
			common = dist.LCM(common, rolled[i].Total())
		}
	}
	return rolled, common
}

// mixture returns the distribution of a roll over all the worlds.
func (m *Machine) mixture(at *ir.Expr, in worlds, view view, roll rolling) *dist.Dist {
	if len(in.all) == 1 {
		view.load(in.all[0].values)
		return roll()
	}
	mixer := dist.BorrowMixer(m.meter)
	for _, w := range in.all {
		m.meter.Spend(4)
		view.load(w.values)
		mixer.Add(w.weight, roll())
	}
	m.at = at
	return mixer.Finish()
}

// spreadOver shares the worlds' chance among new ones, each of which holds one outcome of d and nothing else.
// Unless the outcomes are kept, that is one world.
func (in worlds) spreadOver(d *dist.Dist, keep bool) worlds {
	var sum dist.Accumulator
	for _, w := range in.all {
		sum.Add(w.weight)
	}
	mass := sum.Weight()
	if !keep {
		return worlds{[]world{{weight: mass}}, in.scale}
	}
	common := dist.LCM(mass, d.Total())
	factor, outcomes, all := common.Quo(d.Total()), outcomesOf(d), make([]world, d.Len())
	for i := range all {
		all[i] = world{values: outcomes[i : i+1], weight: factor.Mul(d.Weight(i))}
	}
	return worlds{all, in.scale.Mul(common.Quo(mass))}
}

// spill gives each outcome of each world's accumulator a world of its own, with that outcome in the slot.
func (m *Machine) spill(at *ir.Expr, in worlds, before, after view, slot *value.Value) worlds {
	common := dist.W(1)
	for _, w := range in.all {
		common = dist.LCM(common, dist.LCM(w.weight, w.accumulator.Total()).Quo(w.weight))
	}
	out := m.newCollector(at, after)
	for _, w := range in.all {
		before.load(w.values)
		out.addOutcomes(w.weight.Mul(common), w.accumulator, slot, nil)
	}
	return out.worlds(in.scale.Mul(common))
}

// addOutcomes records a world for each outcome of d, put in the slot. d's total must divide weight.
func (c *collector) addOutcomes(weight dist.Weight, d *dist.Dist, slot *value.Value, accumulator *dist.Dist) {
	factor := weight.Quo(d.Total())
	for i := range d.Len() {
		*slot = d.Value(i)
		c.add(factor, d.Weight(i), accumulator)
	}
}
