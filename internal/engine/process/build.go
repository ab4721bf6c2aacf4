package process

// Building the graph.
//
// A node is expanded by loading its values and running from its point until
// something is rolled or chosen, and then on from each outcome to the next
// place where states can merge. A roll that only one path leads to, such as
// the damage after a hit, needs no node of its own and joins the roll before it.

import (
	"cmp"
	"math/big"
	"slices"

	"github.com/savant/savant/internal/base/budget"
	"github.com/savant/savant/internal/base/diag"
	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/lang/ir"
	"github.com/savant/savant/internal/prob/dist"
	"github.com/savant/savant/internal/prob/markov"
)

type builder struct {
	*Chain
	now, next []markov.Node // waiting to be expanded: those of this turn, and of the next
	turns     int64         // the fewest that reach the nodes of now

	from   *point        // of the node being expanded
	before []value.Value // its counters
	edges  []markov.Edge
	stack  []value.Value // slots that are put back for each outcome
	later  []markov.Roll // the rolls that follow each outcome

	gaining    []int // the counters, other than turns, whose gains matter to the outcome
	amounts    []num.Num
	turnReward markov.Reward

	rollKeys keys
	rolls    []rolled
	rollKey  []int32

	spreadKeys keys
	spreads    rows // the codes of each one's outcomes
	spare      []int32
}

// rolled is a distribution, as the graph needs it.
type rolled struct {
	*dist.Dist
	id markov.Roll
}

const (
	// Rolls are remembered by the variables that they read, up to this many.
	mostRollsKept = 1 << 16
	// Solving takes about this many times the memory of the graph.
	solvingFactor = 4
	reportEvery   = 1 << 12
	// Numbers that grow with every turn are slow long before they fill the memory. So many states, with no limit
	// on their turns, may hold only a share of the digits that an answer may.
	fewStates, digitsPerStateDigit = 1000, 500
	// Among this many options, one that is listed twice is noticed.
	fewOptions = 32
)

// build follows the process for as many turns as c.reach says, or to its end.
func (c *Chain) build() {
	defer c.blame()
	b := &builder{Chain: c, before: make([]value.Value, len(c.counters)), amounts: make([]num.Num, 2*len(c.counters))}
	c.graph = markov.NewGraph(len(b.amounts))
	b.amounts[markov.Clock] = num.Int(1)
	b.turnReward = c.graph.Reward(b.amounts)
	for i, v := range c.counters {
		if i != markov.Clock && (c.end.live.Has(v.Var) || slices.ContainsFunc(c.feeds, func(f feed) bool { return f.from == v || f.rate == v })) {
			b.gaining = append(b.gaining, i)
		}
	}
	c.turnLimit = c.firstLimit()

	*c.counters[markov.Clock].slot = value.Int(0)
	first := c.entry
	if c.resumed != nil {
		first = c.turn
		for _, v := range first.key {
			*v.slot = c.resumed(v.Var)
		}
	}
	c.nodes.add(c.keyAt(first))
	c.graph.Add()
	b.expand(0)
	for ; len(b.now)+len(b.next) > 0 && b.turns < max(c.turnLimit, 1); b.turns++ {
		if b.turns > c.reach {
			c.complete = true
			return
		}
		for i := 0; i < len(b.now); i++ {
			if c.turnLimit == 0 && c.pointOf(b.now[i]) == c.turn {
				continue // the starting values are all that is rolled
			}
			b.expand(b.now[i])
			if c.mayEnd && c.resumed != nil || c.mostNodes > 0 && c.Nodes() > c.mostNodes || c.isRefuted {
				return
			}
		}
		b.now, b.next, c.turnsBuilt = b.next, b.now[:0], b.turns+1
	}
	c.complete, c.reach = true, Endless
	if !c.hasChoices() {
		c.nodes.freeze()
	}
}

func (b *builder) expand(node markov.Node) {
	b.from = b.load(node)
	for i, v := range b.counters {
		b.before[i] = *v.slot
	}
	b.edges = b.edges[:0]
	if b.from.kind == choosing {
		b.choose(node, b.from)
		b.graph.SetChoice(node, b.edges)
	} else {
		roll := b.run(b.from, cannotMerge)
		b.graph.SetChance(node, roll, b.edges)
	}
	b.meter.Spend(4 + 4*len(b.edges))
	b.checkSize()
	if node%reportEvery == reportEvery-1 {
		b.meter.Report("finding states", int64(b.states), 0)
	}
}

// checkSize stops the building at any limit.
func (b *builder) checkSize() {
	b.meter.NeedStates(b.states)
	b.meter.NeedBytes(float64(solvingFactor*b.graph.Bytes() + b.nodes.bytes() + b.codes.bytes))
	if digits := b.meter.Digits / digitsPerStateDigit; b.codes.longest > digits*10/3 && b.states > fewStates && min(b.reach, b.turnLimit) == Endless {
		budget.Exceed(budget.Digits, "its states have numbers of more than %d digits", digits)
	}
}

// merging says whether other paths could come to the same state as this one, so that a node would merge them.
type merging uint8

const (
	cannotMerge  merging = iota // nothing has been rolled since the node
	mergesAtJoin                // a roll took one way of a branch
	mayMerge
)

// run goes on from a point, adds the edges that it comes to, and returns their weights.
func (b *builder) run(at *point, paths merging) markov.Roll {
	for first := paths == cannotMerge; ; first = false {
		if paths == mergesAtJoin && at.ways > 1 {
			paths = mayMerge
		}
		switch {
		case at.kind == turnEnd:
			return b.arrive(at.next, true)
		case !first && b.needsNode(at, paths, b.from):
			return b.arrive(at, false)
		case at.kind == entry:
			at = at.next
		case at.roll != nil:
			r := b.rollAt(at)
			if r.Len() > 1 {
				return b.branch(at, r)
			}
			at = b.take(at, r.Value(0))
		default:
			at = b.take(at, at.value())
		}
	}
}

// needsNode reports whether a path that began at the node of another point stops at this one.
func (l *layout) needsNode(at *point, paths merging, from *point) bool {
	if at == l.turn || at.kind >= choosing {
		return true
	}
	return at.roll != nil && (paths == mayMerge || len(at.key) < len(from.key))
}

// take does what a point does with its value, and returns the next point.
func (b *builder) take(at *point, v value.Value) *point {
	switch {
	case at.kind == assigning:
		if at.variable.tests != nil && at.variable.isCounted && at.expr.Free.Has(at.target) {
			b.watch(at.variable, v)
		}
		if at.feeds != nil {
			v = b.feed(at, v)
		}
		*at.variable.slot, b.Vague = v, b.Vague || !v.IsExact()
		return at.next
	case v.IsTrue() && at.kind == branching:
		return at.next
	case v.IsFalse() && at.kind == branching:
		return at.other
	case v.Kind() == value.KindList && at.kind == looping:
		return b.nextItem(at, v.Items())
	case v.Kind() == value.KindMaybe || v.Absorbs():
		return b.giveUp(v)
	case at.kind == looping:
		panic(diag.Errorf(at.expr.Span, "a list is needed here, but this is %s", v.Describe()))
	}
	panic(diag.Errorf(at.expr.Span, "true or false is needed here, but this is %s", v.Describe()))
}

func (b *builder) nextItem(at *point, items []value.Value) *point {
	b.meter.Spend(2)
	taken, _ := at.variable.slot.Int()
	if int(taken) == len(items) {
		return at.other
	}
	parts := items[taken : taken+1]
	if len(at.items) > 1 {
		parts = items[taken].Items()
		if len(parts) != len(at.items) || items[taken].Kind() != value.KindList {
			panic(diag.Errorf(at.expr.Span, "%s cannot be unpacked into %s", items[taken].Brief(), diag.Count(len(at.items), "name")))
		}
	}
	for i, v := range at.items {
		*v.slot = parts[i]
	}
	return at.next
}

// giveUp returns the end for runs that hang on v, which is undecided or never comes.
func (b *builder) giveUp(v value.Value) *point {
	if v.Kind() == value.KindNever {
		return b.never
	}
	b.Vague = true
	if b.doubt == "" {
		b.doubt = cmp.Or(v.Reason(), "a rule of `"+b.name()+"` cannot be decided")
	}
	return b.undecided
}

// rollAt returns the distribution of a point's expression in the present state.
func (b *builder) rollAt(at *point) rolled {
	b.rollKey = append(b.rollKey[:0], at.index)
	for _, v := range at.reads {
		b.rollKey = append(b.rollKey, b.codes.of(*v.slot))
	}
	if known := b.rollKeys.find(b.rollKey); known >= 0 {
		return b.rolls[known]
	}
	r := rolled{Dist: at.roll()}
	if b.source.Needs&ir.NeedsPrecision != 0 && hasUndecided(r.Dist) {
		b.irrational = true
		if b.hasChoices() {
			var lost num.Num
			r.Dist, lost = b.withoutSliver(r.Dist, isUndecided)
			b.noteDropped(r.Dist, lost)
		}
	}
	if b.goals != nil && b.source.Needs&(ir.NeedsDepth|ir.NeedsPrecision) != 0 {
		b.noteRare(r.Dist)
	}
	b.meter.NeedOutcomes(float64(r.Len()))
	if r.Len() > 1 {
		r.id = b.weigh(r.Dist)
	}
	if b.rollKeys.len() < mostRollsKept && r.Len() < mostRollsKept/max(1, b.rollKeys.len()/16) {
		b.rollKeys.add(b.rollKey)
		b.rolls = append(b.rolls, r)
	}
	return r
}

func (b *builder) weigh(d *dist.Dist) markov.Roll {
	b.meter.Spend(8 * d.Len())
	weights := make([]*big.Int, d.Len())
	for i := range weights {
		weights[i] = wholeWeight(d.Weight(i))
	}
	return b.graph.Roll(weights)
}

// wholeWeight returns a weight as it is, or a float one times a power of two that makes any float whole.
func wholeWeight(w dist.Weight) *big.Int {
	const fractionBits = 1074
	if !w.IsFloat() {
		return w.Big()
	}
	whole, _ := new(big.Float).SetMantExp(big.NewFloat(w.Float64()), fractionBits).Int(nil)
	return whole
}

// each calls visit for 0 to n-1, each time with the variables that matter at a point as they are now.
func (b *builder) each(at *point, n int, visit func(i int)) {
	base := len(b.stack)
	for _, v := range at.saved {
		b.stack = append(b.stack, *v.slot)
	}
	for i := range n {
		for k, v := range at.saved {
			*v.slot = b.stack[base+k]
		}
		visit(i)
	}
	b.stack = b.stack[:base]
}

// branch follows every outcome of a roll.
func (b *builder) branch(at *point, r rolled) markov.Roll {
	if at.spread != nil {
		b.spread(at, r)
		return r.id
	}
	paths, base, isCompound := mayMerge, len(b.later), false
	if at.kind == branching {
		paths = mergesAtJoin
	}
	b.each(at, r.Len(), func(i int) {
		next := b.run(b.take(at, r.Value(i)), paths)
		b.later = append(b.later, next)
		isCompound = isCompound || next != markov.Certain
	})
	if isCompound {
		r.id = b.graph.Compose(r.id, b.later[base:])
	}
	b.later = b.later[:base]
	return r.id
}

// choose adds an edge for each legal option.
func (b *builder) choose(node markov.Node, at *point) {
	if b.isGame() {
		b.chooseBoth(node, at)
		return
	}
	options, undecided := b.options(at)
	if options == nil {
		b.arrive(b.giveUp(undecided), false)
	}
	b.each(at, len(options), func(i int) {
		*at.variable.slot = options[i]
		b.run(at.next, mayMerge)
	})
}

// options returns the legal options of a choice in the loaded state, or else the value that leaves them undecided.
func (c *Chain) options(at *point) (legal []value.Value, undecided value.Value) {
	list, old := at.value(), *at.variable.slot
	if list.Absorbs() {
		return nil, list
	} else if list.Kind() != value.KindList {
		panic(diag.Errorf(at.expr.Span, "a list of options is needed here, but this is %s", list.Describe()))
	}
	for _, option := range list.Items() {
		*at.variable.slot = option
		switch isLegal := at.isLegal(); {
		case len(legal) < fewOptions && slices.ContainsFunc(legal, func(v value.Value) bool { return value.Same(v, option) }):
		case isLegal.IsTrue():
			legal = append(legal, option)
		case isLegal.Kind() == value.KindMaybe || isLegal.Absorbs():
			return nil, isLegal
		case !isLegal.IsFalse():
			panic(diag.Errorf(at.statement.Args[1].Span, "true or false is needed here, but this is %s", isLegal.Describe()))
		}
	}
	*at.variable.slot = old
	if legal == nil {
		panic(diag.Errorf(at.statement.Span, "there is no legal choice%s", c.when(at)).
			WithHint("add an option that is always open, or end the process in that state with `until`"))
	}
	return legal, undecided
}

// arrive adds the edge to the node at a point.
func (b *builder) arrive(at *point, endsTurn bool) markov.Roll {
	at, gain := b.approach(at, endsTurn)
	b.link(at, b.keyAt(at), gain, endsTurn)
	return markov.Certain
}

// approach returns what has been gained on the way to a point, and that point or the end that must take its place.
func (b *builder) approach(at *point, endsTurn bool) (*point, markov.Reward) {
	if turns := b.counters[markov.Clock]; endsTurn {
		n, _ := turns.slot.Int()
		*turns.slot = value.Int(n + 1)
	}
	gain, stuck := b.gain(endsTurn)
	return cmp.Or(stuck, at), gain
}

// link adds the edge to the node with a key, which waits to be expanded if it is new.
func (b *builder) link(at *point, key []int32, gain markov.Reward, endsTurn bool) {
	node, isNew := b.nodes.add(key)
	b.edges = append(b.edges, markov.Edge{To: node, Reward: gain})
	if b.keyIsMerged && b.goals != nil {
		b.merged = append(b.merged, node)
	}
	if !isNew {
		return
	}
	b.graph.Add()
	if at == b.turn {
		b.states++
	}
	switch {
	case at == b.never:
		b.graph.SetChance(node, markov.Certain, []markov.Edge{{To: node, Reward: b.turnReward}})
	case at.kind >= end:
		b.mayEnd = true
	case endsTurn:
		b.next = append(b.next, node)
	default:
		b.now = append(b.now, node)
	}
}
