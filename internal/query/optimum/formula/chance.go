package formula

// Rolls are symbols too, and a mean is worked out by the rules of expectation: it is linear, it splits over a product
// of independent factors, and a roll with few outcomes can be taken one outcome at a time. Where no rule applies, the mean
// still lies within the range of what it averages, and rises with whatever makes that tend to rise.

import (
	"slices"

	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/engine/eval"
	"github.com/savant/savant/internal/lang/ir"
)

const (
	mostWays       = 512 // combinations of outcomes that a mean is split into
	mostWorkOnRoll = 2_000_000
)

// odds is what is known of a roll's chances. A condition has only its mean, which is its chance.
type odds struct {
	mean     *node // it may depend on other rolls; nil if it is not known
	outcomes []value.Value
	chances  []num.Num
	isEven   bool // every whole number between its ends is as likely
	// isCopied marks a roll that stands for many independent copies, so that no outcome can be put in its place.
	isCopied bool
}

func (g *graph) newRoll(known odds, denominator int64, lo, hi *node, rising ...*node) *node {
	n := g.fresh(&node{op: opRoll, args: append([]*node{lo, hi}, rising...), odds: &known, isNumber: true, denominator: denominator})
	n.rolls = append(n.rolls, n)
	return n
}

func (g *graph) chance(p *node) *node {
	n := g.newRoll(odds{mean: p}, 1, g.number(zero), g.number(one), p)
	n.isCondition = true
	return n
}

// roll returns nil for the rolls that have no rule here.
func (t *tracer) roll(e *ir.Expr, s scope) *node {
	if e.Op == ir.OpProcess {
		return t.process(e, s)
	}
	if e.Op == ir.OpTimes || e.Op == ir.OpDraw {
		return t.copies(e, s)
	}
	if !slices.Contains([]ir.Op{ir.OpChance, ir.OpUniform, ir.OpDice, ir.OpBinomial}, e.Op) {
		return nil
	}
	x := t.values(e.Args, s)
	switch {
	case slices.ContainsFunc(x, func(arg *node) bool { return !arg.isNumber }):
		return nil
	case e.Op == ir.OpChance:
		return t.chance(x[0])
	case e.Op == ir.OpBinomial:
		return t.newRoll(odds{mean: t.mul(x[0], x[1])}, 1, t.number(zero), x[0], x[1])
	case e.Op == ir.OpDice:
		mean := t.mul(x[0], t.scaled(half, t.add(x[1], t.number(one))))
		return t.newRoll(odds{mean: mean, isEven: x[0] == t.number(one)}, 1, x[0], t.mul(x[0], x[1]), x[1])
	}
	return t.newRoll(odds{mean: t.scaled(half, t.add(x[0], x[1])), isEven: true}, 1, x[0], x[1])
}

// copies returns one roll of a repeatable, or the sum of several.
func (t *tracer) copies(e *ir.Expr, s scope) *node {
	if e.Args[0].Op != ir.OpRepeat || e.Holds != 0 {
		return nil
	}
	if e.Op == ir.OpDraw {
		return t.call(e.Args[0], s)
	}
	count := t.value(e.Args[1], s)
	start := t.count
	each := t.call(e.Args[0], s)
	if each == nil || !each.isNumber || !count.isNumber {
		return nil
	}
	all := t.mul(count, each)
	mean := all
	if len(each.rolls) > 0 && each.rolls[0].id > start { // the copies share no roll
		mean = t.mul(count, t.mean(each, mostWays))
	}
	markCopied(each, start)
	return t.newRoll(odds{mean: mean}, each.denominator, all, all, count, each)
}

// markCopied marks the rolls in n that were made after some count of nodes.
func markCopied(n *node, after int) {
	for _, roll := range n.rolls {
		if roll.id > after && roll.odds != nil {
			roll.odds.isCopied = true
		}
	}
}

// constantRoll asks the engine for a roll that depends on no unknown. It returns nil for any other.
func (t *tracer) constantRoll(args []*node, ask func(query int, cells []value.Value) (eval.Result, bool)) *node {
	var cells []value.Value
	for _, arg := range args {
		if arg.op != opConst {
			return nil
		}
		cells = append(cells, arg.value)
	}
	result, answered := ask(0, cells)
	if !answered || result.Dist == nil {
		return nil
	}
	var known odds
	for i := range result.Dist.Len() {
		known.outcomes, known.chances = append(known.outcomes, result.Dist.Value(i)), append(known.chances, result.Dist.Probability(i))
	}
	isListed := result.Accuracy == num.Exact && !slices.ContainsFunc(known.outcomes, func(v value.Value) bool { return !v.IsExact() })
	isOther := func(v value.Value) bool { return v.Kind() != value.KindNumber }
	if slices.ContainsFunc(known.outcomes, isOther) {
		if !isListed {
			return nil
		}
		return t.oneOf(known)
	}
	if mean, answered := ask(1, cells); answered {
		known.mean = t.constant(mean.Value)
	}
	if !isListed {
		return t.newRoll(odds{mean: known.mean}, 0, t.constant(failed), t.constant(failed))
	}
	lo, hi := slices.MinFunc(known.outcomes, value.Cmp), slices.MaxFunc(known.outcomes, value.Cmp)
	denominator := int64(1)
	for _, outcome := range known.outcomes {
		x, _ := outcome.Num()
		denominator = commonDenominator(denominator, denominatorOf(x))
	}
	least, _ := lo.Int()
	most, _ := hi.Int()
	isOdd := func(chance num.Num) bool { return chance.Cmp(known.chances[0]) != 0 }
	known.isEven = denominator == 1 && most-least+1 == int64(len(known.outcomes)) && !slices.ContainsFunc(known.chances, isOdd)
	return t.newRoll(known, denominator, t.constant(lo), t.constant(hi))
}

// oneOf returns a roll of a few values that are not numbers, as a chain of choices, or nil if they are many.
func (g *graph) oneOf(known odds) *node {
	const longestChain = 8
	if len(known.outcomes) > longestChain {
		return nil
	}
	result, total := g.constant(known.outcomes[0]), known.chances[0]
	for i := 1; i < len(known.outcomes); i++ {
		total = total.Add(known.chances[i])
		share, _ := known.chances[i].Div(total) // no outcome has the chance 0
		result = g.choose(g.chance(g.number(share)), g.constant(known.outcomes[i]), result)
	}
	return result
}

// statistic returns nil for one that stays opaque.
func (t *tracer) statistic(e *ir.Expr, s scope) *node {
	isConditional := false
	ir.WalkCalls(e, func(inner *ir.Expr) { isConditional = isConditional || inner.Op == ir.OpGiven })
	readsRoll := slices.ContainsFunc(e.Free, func(v *ir.Var) bool { return s[v] == nil || len(s[v].rolls) > 0 })
	if isConditional || readsRoll || e.Op != ir.OpMean && e.Op != ir.OpProb {
		return nil
	}
	roll := t.value(e.Args[0], s)
	if e.Op == ir.OpProb {
		roll = t.asCondition(roll)
	}
	if !roll.isNumber {
		return nil
	}
	return t.mean(roll, mostWays)
}

// mean may split n into so many ways.
func (g *graph) mean(n *node, ways int) *node {
	if len(n.rolls) == 0 {
		return n
	}
	if known := g.means[n]; known != nil {
		return known
	}
	result := g.meanByRule(n, ways)
	if result == nil {
		result = g.shared(&node{op: opMean, args: []*node{n}, isNumber: true})
		result.rolls = nil
	}
	g.means[n] = result
	return result
}

func (g *graph) meanByRule(n *node, ways int) *node {
	entangled := n.rolls
	switch {
	case n.op == opSum:
		sum := termsOf(g.number(n.constant))
		for i, arg := range n.args {
			sum.add(n.weights[i], g.mean(arg, ways))
		}
		return g.sum(sum)
	case n.op == opRoll && n.odds.mean != nil:
		return g.mean(n.odds.mean, ways)
	case n.op == opAtLeast:
		if chance := g.chanceOfEvenRolls(n.args[0]); chance != nil {
			return chance
		}
	case n.op == opMul || n.op == opIf || n.op == opMin && n.isCondition:
		entangled = slices.DeleteFunc(slices.Clone(n.args[0].rolls), func(roll *node) bool {
			return !slices.ContainsFunc(n.args[1:], func(arg *node) bool { return slices.Contains(arg.rolls, roll) })
		})
		if len(entangled) == 0 && n.op == opIf {
			return g.mixture(g.mean(n.args[0], ways), g.mean(n.args[1], ways), g.mean(n.args[2], ways))
		}
		if len(entangled) == 0 {
			return g.mul(g.mean(n.args[0], ways), g.mean(n.args[1], ways))
		}
	}
	// A roll comes after those that it depends on, so the first depends on none. Conditions are worth taking apart
	// even if the rest cannot be; other rolls only if all can.
	first, needed := entangled[0], 1
	for _, roll := range entangled {
		needed = min(needed*roll.ways(), mostWays+1)
	}
	if first.ways() > ways || len(first.rolls) > 1 || needed > ways && !first.isCondition {
		return nil
	}
	given := func(outcome value.Value) *node {
		return g.mean(g.substituted(n, map[*node]*node{first: g.constant(outcome)}), ways/first.ways())
	}
	if first.isCondition {
		return g.mixture(first.odds.mean, given(value.Bool(true)), given(value.Bool(false)))
	}
	sum := termsOf(g.number(zero))
	for i, outcome := range first.odds.outcomes {
		sum.add(first.odds.chances[i], given(outcome))
	}
	return g.sum(sum)
}

// chanceOfEvenRolls returns the chance that a sum with one or two even rolls in it is 0 or more, as in a roll of attack
// against defence. It returns nil for any other sum, and unless that chance can be tabulated.
func (g *graph) chanceOfEvenRolls(sum *node) *node {
	// The sum is its least value, plus a number below each of two sizes.
	least, sizes, weights := sum, []*node{}, termsOf(sum).weights
	for _, roll := range sum.rolls {
		if roll.odds == nil || !roll.odds.isEven || len(roll.rolls) > 1 || weights[roll].Abs() != one || len(sizes) == 2 {
			return nil
		}
		lo, hi := roll.args[0], roll.args[1]
		sizes = append(sizes, g.add(g.sub(hi, lo), g.number(one)))
		if weights[roll] != one {
			lo = hi
		}
		least = g.combined(least, weights[roll], g.sub(lo, roll))
	}
	sizes = append(sizes, g.number(one))
	return g.calculated([]*node{least, sizes[0], sizes[1]}, func(x []num.Num) num.Num {
		pairsBelow := func(n num.Num) num.Num { return n.Max(zero).Mul(n.Max(zero).Add(one)).Mul(half) }
		short, m, n := x[0].Round(num.Floor).Neg(), x[1].Max(one), x[2].Max(one)
		misses := pairsBelow(short).Sub(pairsBelow(short.Sub(m))).Sub(pairsBelow(short.Sub(n))).Add(pairsBelow(short.Sub(m).Sub(n)))
		share, _ := misses.Div(m.Mul(n)) // neither is below 1
		return one.Sub(share)
	})
}

// ways returns how many outcomes can be put in a roll's place, or too many if none can.
func (n *node) ways() int {
	switch {
	case n.odds == nil || n.odds.isCopied:
	case n.isCondition:
		return 2
	case len(n.odds.outcomes) > 0:
		return len(n.odds.outcomes)
	}
	return mostWays + 1
}

// substituted returns n with some nodes replaced. It adds to those each node that it has made anew.
func (g *graph) substituted(n *node, replaced map[*node]*node) *node {
	if known := replaced[n]; known != nil {
		return known
	}
	if !slices.ContainsFunc(n.rolls, func(roll *node) bool { return replaced[roll] != nil }) {
		return n
	}
	all := func(nodes []*node) (results []*node) {
		for _, each := range nodes {
			results = append(results, g.substituted(each, replaced))
		}
		return results
	}
	result := g.rebuilt(n, all(n.args))
	if result == nil {
		result = &node{
			op: n.op, args: all(n.args), guards: all(n.guards), shape: n.shape,
			isNumber: n.isNumber, isCondition: n.isCondition, denominator: n.denominator,
		}
		if n.odds != nil {
			result.odds = &odds{isCopied: n.odds.isCopied, isEven: n.odds.isEven}
		}
		if n.odds != nil && n.odds.mean != nil {
			result.odds.mean = g.substituted(n.odds.mean, replaced)
		}
		g.fresh(result)
		if slices.Contains(n.rolls, n) {
			result.rolls = append(result.rolls, result)
		}
	}
	replaced[n] = result
	return result
}

// rebuilt returns n with other operands, or nil if it has no constructor that could simplify it.
func (g *graph) rebuilt(n *node, x []*node) *node {
	switch n.op {
	case opSum:
		sum := termsOf(g.number(n.constant))
		for i, arg := range x {
			sum.add(n.weights[i], arg)
		}
		return g.sum(sum)
	case opMul:
		return g.mul(x[0], x[1])
	case opMin, opMax:
		return g.extreme(n.op, x[0], x[1])
	case opAtLeast, opAbove:
		return g.sign(n.op, x[0])
	case opFloor:
		return g.floor(x[0])
	case opIf:
		return g.choose(x[0], x[1], x[2])
	case opInverse:
		return g.div(g.number(one), x[0])
	}
	return nil
}
