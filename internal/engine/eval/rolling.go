package eval

// Linking has made the operands of every node independent, so a node's
// distribution follows from theirs. Sums, comparisons and extremes have
// kernels. Any other code is compiled as a scalar with holes where its random
// operands were, and is run once for each combination of their outcomes.

import (
	"slices"

	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/lang/ir"
	"github.com/savant/savant/internal/lang/prim"
	"github.com/savant/savant/internal/prob/dist"
)

// rollingBody compiles a definition for its distribution.
func (c compiler) rollingBody(e *ir.Expr) rolling {
	if e.Op == ir.OpBlock {
		return c.rolling(e)
	}
	return remembered(c, e, c.rolling(e))
}

// rolling compiles any expression for its distribution.
func (c compiler) rolling(e *ir.Expr) rolling {
	if c.m.options.doubt != nil {
		return c.m.watchedRoll(c.plainRolling(e))
	}
	return c.plainRolling(e)
}

func (c compiler) plainRolling(e *ir.Expr) rolling {
	switch {
	case !e.Random:
		return certain(c.scalar(e))
	case e.Is(ir.OpIf, ir.OpAnd, ir.OpOr, ir.OpGiven):
		return c.branch(e)
	case e.IsFused():
		return remembered(c, e, c.fused(e))
	case e.Op == ir.OpBlock:
		return remembered(c, e, afterPlainStart(c, e, c.block))
	case e.Op == ir.OpProcess:
		return c.process(e)
	case e.Op == ir.OpField && e.Args[0].CallsProcess():
		return c.field(e)
	case ir.RollsItself(e):
		return c.source(e)
	case hasKernel(e):
		return c.kernel(e)
	case e.Op == ir.OpMod && !e.Args[1].Random && isOneDie(behindCalls(e.Args[0])):
		return c.remainderOfDie(e)
	}
	return c.pushforward(e)
}

func certain(compute scalar) rolling {
	var last *dist.Dist
	return func() *dist.Dist {
		if v := compute(); last == nil || !value.Same(v, last.Value(0)) {
			last = dist.Point(v)
		}
		return last
	}
}

// rolledOperand compiles e's i-th operand for its distribution, and lifts it out if it changes less often than e.
func (c compiler) rolledOperand(e *ir.Expr, i int) rolling {
	operand := e.Args[i]
	roll := c.rolling(operand)
	if isInvariant(e, i) {
		return cached(c.m, operand.Needs, roll)
	}
	return roll
}

func hasKernel(e *ir.Expr) bool {
	return e.Is(ir.OpAdd, ir.OpSub, ir.OpCompare, ir.OpMin, ir.OpMax)
}

// holes are the random operands of some compiled code.
type holes struct {
	m     *Machine
	node  *ir.Expr
	rolls []rolling
	slots layout
}

// withHoles runs compile while the random operands of node read from slots.
func (c compiler) withHoles(node *ir.Expr, compile func()) *holes {
	h := &holes{m: c.m, node: node}
	for i, operand := range node.Args {
		if operand.Random {
			h.rolls, h.slots = append(h.rolls, c.rolledOperand(node, i)), append(h.slots, c.newSlot())
			c.holes[operand] = h.slots[len(h.slots)-1]
			defer delete(c.holes, operand)
		}
	}
	compile()
	return h
}

// each calls visit for each combination of the holes' outcomes.
func (h *holes) each(visit func(dist.Weight)) {
	rolled := make([]*dist.Dist, len(h.rolls))
	for i, roll := range h.rolls {
		rolled[i] = roll()
	}
	h.m.combinations(h.node, rolled, h.slots, visit)
}

// Many combinations can merge into one outcome, so more of them are allowed than outcomes.
const combinationsPerOutcome = 100

// combinations puts each combination of the outcomes in the slots, and calls visit with its weight.
func (m *Machine) combinations(e *ir.Expr, rolled []*dist.Dist, slots layout, visit func(dist.Weight)) {
	count := 1.0
	for _, d := range rolled {
		count *= float64(d.Len())
	}
	m.at = e
	m.meter.NeedOutcomes(count / combinationsPerOutcome)
	pace, done := m.meter.Pace(int64(min(count, 1<<62))), int64(0)
	var fill func(hole int, weight dist.Weight)
	fill = func(hole int, weight dist.Weight) {
		if hole == len(rolled) {
			m.meter.Spend(4)
			pace.Reach(done)
			done++
			visit(weight)
			return
		}
		d := rolled[hole]
		for i := range d.Len() {
			*slots[hole] = d.Value(i)
			fill(hole+1, weight.Mul(d.Weight(i)))
		}
	}
	fill(0, dist.W(1))
	m.at = e
}

// pushforward compiles code that rolls nothing itself. A chain of steps on one random operand becomes one pass.
func (c compiler) pushforward(e *ir.Expr) rolling {
	node := e
	for {
		i := node.SoleRandom()
		if i < 0 {
			break
		}
		inner := node.Args[i]
		isPlain := inner.Op.IsPrimitive() && !hasKernel(inner) || inner.Op == ir.OpCall && !inner.Def.Random
		if !isPlain {
			break
		}
		node = inner
	}
	var compute scalar
	h := c.withHoles(node, func() { compute = c.scalar(e) })
	return func() *dist.Dist {
		mixer := dist.BorrowMixer(c.m.meter)
		h.each(func(weight dist.Weight) { mixer.AddValue(weight, compute()) })
		return mixer.Finish()
	}
}

func isRandom(e *ir.Expr) bool { return e.Random }

// source compiles a roll, or a call of a random definition, whose own operands may be random too.
func (c compiler) source(e *ir.Expr) rolling {
	var roll rolling
	h := c.withHoles(e, func() {
		if e.Op == ir.OpCall {
			roll = c.m.rollingFunction(e.Def).caller(e, c.operands(e))
		} else {
			roll = c.dice(e)
		}
	})
	if len(h.rolls) == 0 {
		return roll
	}
	return func() *dist.Dist {
		mixer := dist.BorrowMixer(c.m.meter)
		h.each(func(weight dist.Weight) { mixer.Add(weight, roll()) })
		return mixer.Finish()
	}
}

func (c compiler) kernel(e *ir.Expr) rolling {
	if balanced := c.balancedComparison(e); balanced != nil {
		return balanced
	}
	m, left, right := c.m, c.rolledOperand(e, 0), c.rolledOperand(e, 1)
	if e.Op == ir.OpCompare && !e.Args[1].Random {
		left = c.around(e.Args[0], left, right)
	} else if e.Op == ir.OpCompare && !e.Args[0].Random {
		right = c.around(e.Args[1], right, left)
	}
	return func() *dist.Dist { return m.combine(e, left(), right()) }
}

// balancedComparison compiles `a + b >= c` as `a >= c - b` where c is not
// random, since comparing two distributions costs far less than adding them.
func (c compiler) balancedComparison(e *ir.Expr) rolling {
	sum := e.Args[0]
	if e.Op != ir.OpCompare || e.Args[1].Random || sum.Op != ir.OpAdd || !sum.Args[0].Random || !sum.Args[1].Random ||
		isInvariant(e, 0) && e.Needs != sum.Needs || len(e.Free) > len(sum.Free) || e.Needs&(ir.NeedsDepth|ir.NeedsPrecision) != 0 {
		return nil
	}
	m := c.m
	first := c.rolledOperand(sum, 0)
	second := c.rolledOperand(sum, 1)
	limit := c.rolledOperand(e, 1)
	return func() *dist.Dist {
		a, b, bound := first(), second(), limit()
		if !a.IsNumeric() || !b.IsNumeric() || !bound.IsNumeric() {
			return m.combine(e, m.combine(sum, a, b), bound)
		}
		m.at = e
		return m.combine(e, a, dist.Add(m.meter, bound, dist.Neg(m.meter, b)))
	}
}

// combine applies an operation that has a kernel to two independent distributions.
func (m *Machine) combine(e *ir.Expr, a, b *dist.Dist) *dist.Dist {
	m.at = e
	if !a.IsNumeric() || !b.IsNumeric() {
		if e.Op == ir.OpAdd && isListsOfOneLength(a) && isListsOfOneLength(b) {
			m.meter.NeedOutcomes(float64(a.Len()) * float64(b.Len())) // no two join to the same list
		}
		var x, y value.Value
		mixer := dist.BorrowMixer(m.meter)
		m.combinations(e, []*dist.Dist{a, b}, layout{&x, &y}, func(weight dist.Weight) { mixer.AddValue(weight, m.apply(e, x, y)) })
		return mixer.Finish()
	}
	switch e.Op {
	case ir.OpAdd:
		return dist.Add(m.meter, a, b)
	case ir.OpSub:
		return dist.Add(m.meter, a, dist.Neg(m.meter, b))
	case ir.OpMin:
		return dist.Min(m.meter, a, b)
	case ir.OpMax:
		return dist.Max(m.meter, a, b)
	}
	compared := dist.Compare(m.meter, a, b, e.Holds)
	if !compared.Last().IsExact() {
		m.noteOverlap(a, b)
	}
	return compared
}

func isListsOfOneLength(d *dist.Dist) bool {
	for i := range d.Len() {
		if v := d.Value(i); v.Kind() != value.KindList || v.IsPool() || len(v.Items()) != len(d.Value(0).Items()) {
			return false
		}
	}
	return true
}

// branch compiles `if`, `and`, `or` and `given`.
func (c compiler) branch(e *ir.Expr) rolling {
	branch := asIf(e)
	m := c.m
	test := c.rolledOperand(branch, 0)
	yes := c.rolledOperand(branch, 1)
	no := c.rolledOperand(branch, 2)
	arm := func(condition value.Value) *dist.Dist {
		switch {
		case condition.IsTrue():
			return yes()
		case condition.IsFalse():
			return no()
		}
		var outcomes []value.Value
		unknown, tried := m.speculate(branch.Args[0], condition, func() { outcomes = slices.Concat(outcomesOf(yes()), outcomesOf(no())) })
		if !tried {
			return dist.Point(unknown)
		}
		return dist.Point(value.Either(condition.Reason(), outcomes...))
	}
	choose := func() *dist.Dist {
		conditions := test()
		if conditions.Len() == 1 {
			return arm(conditions.Value(0))
		}
		mixer := dist.BorrowMixer(m.meter)
		for i := range conditions.Len() {
			mixer.Add(conditions.Weight(i), arm(conditions.Value(i)))
		}
		m.at = e
		return mixer.Finish()
	}
	if !needsConditionCheck(e) {
		return choose
	}
	return func() *dist.Dist { return m.checkConditions(e.Args[1], choose()) }
}

// checkConditions returns e's distribution as one of conditions.
func (m *Machine) checkConditions(e *ir.Expr, d *dist.Dist) *dist.Dist {
	if d.Value(0).Kind() == value.KindBool && d.Last().Kind() == value.KindBool {
		return d
	}
	return dist.Map(m.meter, d, func(v value.Value) value.Value { return checkCondition(e, v) })
}

func outcomesOf(d *dist.Dist) []value.Value {
	outcomes := make([]value.Value, d.Len())
	for i := range outcomes {
		outcomes[i] = d.Value(i)
	}
	return outcomes
}

// checkNumbers returns e's distribution as one of numbers. It reports false if some outcomes are Unknown or Never.
func (m *Machine) checkNumbers(e *ir.Expr, d *dist.Dist) (numbers *dist.Dist, ok bool) {
	if d.IsNumeric() {
		return d, true
	}
	numbers = dist.Map(m.meter, d, func(v value.Value) value.Value {
		if v.Absorbs() {
			return v
		}
		return value.Number(must(prim.Number(e, v)))
	})
	return numbers, numbers.IsNumeric()
}
