package eval

import (
	"fmt"
	"slices"

	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/engine/process"
	"github.com/savant/savant/internal/lang/ir"
	"github.com/savant/savant/internal/prob/dist"
)

// host compiles the expressions of a process.
type host struct{ compiler }

func (h host) Slot(v *ir.Var) *value.Value { return h.slot(v) }
func (h host) Roll(e *ir.Expr) rolling     { return h.rolling(e) }

func (h host) Value(e *ir.Expr) scalar {
	if len(e.Free) == 0 && e.Cost >= worthCaching {
		return cached(h.m, e.Needs, h.scalar(e))
	}
	return h.scalar(e)
}

// runner builds the chains of a process, and keeps them for all the uses that can share them.
type runner struct {
	m      *Machine
	source *ir.Expr
	scope  process.Scope
	// A runner that serves one question shares its slots, and its chain may depend on what that compares totals with.
	inside *compiler
	tested layout

	process *process.Process // nil until it is needed
	params  layout
	busy    bool

	chains       []builtChain // the latest first
	valid, sharp bool         // of all the chains, and of the vague ones
}

type builtChain struct {
	*process.Chain
	args []value.Value
}

type runnerKey struct {
	shared *ir.Def
	scope  string
}

// Chains for other arguments are kept while they have this many nodes between them.
const mostNodesKept = 1 << 18

func (m *Machine) runnerFor(e *ir.Expr, scope process.Scope) *runner {
	key := runnerKey{e.Process.Shared, fmt.Sprint(scope)}
	if m.runners[key] == nil {
		r := &runner{m: m, source: key.shared.Body, scope: scope}
		const finer = ir.NeedsDepth | ir.NeedsPrecision
		m.watch(r.source.Needs&^finer, &r.valid)
		m.watch(finer, &r.sharp)
		m.runners[key] = r
	}
	return m.runners[key]
}

// prepare compiles the process, and gives it its arguments.
func (r *runner) prepare(args []value.Value) *process.Process {
	if r.process == nil {
		c := r.m.newCompiler(exactly)
		if r.inside != nil {
			c = *r.inside
		}
		r.params, r.process = c.layout(r.source.Free), process.Compile(host{c}, r.m.meter, r.source, r.scope)
	}
	r.params.load(args)
	return r.process
}

// chain returns one that reaches at least that many turns.
func (r *runner) chain(args []value.Value, turns int64) *process.Chain {
	if r.busy { // the process uses itself, and its slots are taken
		return (&runner{m: r.m, source: r.source, scope: r.scope}).chain(args, turns)
	}
	p := r.prepare(args)
	args = r.tested.store(slices.Clip(args))
	r.chains = slices.DeleteFunc(r.chains, func(c builtChain) bool { return !r.valid || !r.sharp && c.Vague })
	r.valid, r.sharp = true, true
	nodes := 0
	for i, known := range r.chains {
		if slices.EqualFunc(known.args, args, value.Same) {
			if known.Reach() >= turns {
				return known.Chain
			}
			// A table is likely to ask for more again.
			turns, r.chains = max(turns, known.Reach()+known.Reach()/2), slices.Delete(r.chains, i, i+1)
			break
		}
		nodes += known.Nodes() + 1000
		if nodes > mostNodesKept {
			r.chains = slices.Delete(r.chains, i, len(r.chains))
			break
		}
	}
	r.busy = true
	defer func() { r.busy = false }()
	built := builtChain{p.Build(turns), args}
	r.chains = slices.Insert(r.chains, 0, built)
	// A statistic inside the turn changes the depth, and puts it back.
	r.sharp = true
	return built.Chain
}

// holdsLargeChain reports whether the Machine has built a chain that is too costly to build again on every core.
func (m *Machine) holdsLargeChain() bool {
	for _, r := range m.runners {
		if slices.ContainsFunc(r.chains, func(c builtChain) bool { return c.Nodes() > mostNodesKept/4 }) {
			return true
		}
	}
	return false
}

// process compiles an OpProcess for the distribution of its final state.
func (c compiler) process(e *ir.Expr) rolling {
	m, r, use := c.m, c.m.runnerFor(e, process.ScopeOf(e)), process.NewUse(host{c.in(exactly)}, e)
	params := c.layout(r.source.Free)
	return func() *dist.Dist {
		turns := use.Turns(m.meter.Depth)
		args := params.store(nil)
		var chain *process.Chain
		var d *dist.Dist
		m.withinTrial(func() {
			chain = r.chain(args, turns)
			d = chain.Dist(use, turns, m.depth, m.aim)
		})
		m.noteUnending(e, args, chain.NeverEnds(), false)
		if chain.Rounded && !slices.Contains(m.rounded, e) {
			m.rounded = append(m.rounded, e)
		}
		return d
	}
}

// usesRounded reports whether e uses a process in which an irrational number has had to be rounded.
func (m *Machine) usesRounded(e *ir.Expr) (uses bool) {
	if m.rounded == nil {
		return false
	}
	ir.WalkCalls(e, func(node *ir.Expr) { uses = uses || slices.Contains(m.rounded, node) })
	return uses
}

// field compiles a field of a process. In a sweep over a threshold the process gives the same distribution again and again.
func (c compiler) field(e *ir.Expr) rolling {
	var records, fields *dist.Dist
	m, roll := c.m, c.rolledOperand(e, 0)
	return func() *dist.Dist {
		if d := roll(); d != records {
			records, fields = d, dist.Map(m.meter, d, func(record value.Value) value.Value { return m.apply(e, record) })
		}
		return fields
	}
}

// plannedChoice compiles a `choose` or an `at once` in a turn that is being played: it takes what the best plans do.
func (c compiler) plannedChoice(statement *ir.Expr) action {
	m, e, lines := c.m, c.playing, []*ir.Expr{statement}
	if statement.Op == ir.OpAtOnce {
		lines = statement.Args
	}
	r := m.runnerFor(e, process.Scope{})
	params := c.layout(r.source.Free)
	read := func(v *ir.Var) value.Value { return *c.slot(v) }
	draw := func() float64 {
		m.rollsMade++
		return float64(m.rng.Uint64()>>11) * 0x1p-53
	}
	var chain *process.Chain
	lookUp := func() (found bool) {
		chain = r.chain(params.store(nil), process.Endless)
		options := chain.Choice(statement, read, draw)
		for i, option := range options {
			*c.slot(lines[i].Var) = option
			m.tellChoice(e, lines[i], option)
		}
		return options != nil
	}
	return func() {
		r.sharp = true // a plan that has this state is the best at any depth
		if !lookUp() && !m.deepenPlan(lookUp) {
			panic(process.Unplanned(e, chain.Doubt()))
		}
	}
}

// deepenPlan follows rolls with no end further until attempt has a plan, or there is no hope of one.
func (m *Machine) deepenPlan(attempt func() bool) (found bool) {
	const mostDepth = 1 << 12
	m.deepen(0, mostDepth, func() float64 {
		found = attempt()
		if found {
			return 0
		}
		return 1
	})
	return found
}
