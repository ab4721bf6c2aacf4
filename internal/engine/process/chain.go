package process

import (
	"math"
	"strings"

	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/lang/ir"
	"github.com/savant/savant/internal/prob/markov"
)

// Chain is a process's graph for one set of arguments and inputs, with its choices settled.
type Chain struct {
	*Process
	effort
	graph *markov.Graph
	nodes nodes // each is its point's index, then the codes of the point's key
	codes codes
	key   []int32
	// keyIsMerged says that the latest key has a representative in place of a value, and merged lists the nodes of such keys, for a plan.
	keyIsMerged bool
	merged      []markov.Node
	faceless    map[*point]*facelessIndex // made as plays need them

	contest

	tallies     []tally // by counter
	saturations []saturation
	isRefuted   bool  // a total has come back from beyond its saturation point
	turnLimit   int64 // or Endless
	states      int
	turnsBuilt  int64
	complete    bool // the building has ended

	// Vague says that some value was a tail or an interval, so that more depth or precision may give a better chain.
	Vague bool
	// Rounded says that an irrational objective or chance had to be rounded.
	Rounded      bool
	doubt        string  // why the chain has an undecided end, or ""
	irrational   bool    // some roll left an outcome undecided, and may have an irrational chance
	dropped      float64 // the greatest chance that has been dropped for that
	droppedShare float64 // and the greatest in proportion to a chance that was kept
	rareChance   float64 // the greatest that a roll has of a tail or a sliver
	solved       []solution
	mayEnd       bool     // an end has been found
	neverEnds    *num.Num // once it is known
}

// effort says how a chain is built, and how far.
type effort struct {
	reach     int64 // the runs that end within this many turns are all there
	mostNodes int   // if positive, the building is left incomplete beyond that many
	cap       int64 // of the stakes
	// resumed, if set, gives the state to start from, and the building stops at the first end.
	resumed func(*ir.Var) value.Value
}

// Endless is the number of turns that stands for all of them.
const Endless = math.MaxInt64

// Build makes the chain for the values that the host's variables now have, and at least that many turns.
func (p *Process) Build(turns int64) *Chain {
	if !p.hasChoices() {
		return p.explore(effort{reach: turns})
	}
	if p.isGame() {
		return p.gameChain()
	}
	c, _ := p.planned(false)
	return c
}

// Nodes returns the size of the chain.
func (c *Chain) Nodes() int { return c.graph.Len() }

// Reach returns the most turns that the chain can answer for.
func (c *Chain) Reach() int64 { return c.reach }

func (p *Process) explore(e effort) *Chain {
	saturations := p.saturations(e.cap)
	for {
		c := &Chain{Process: p, effort: e, codes: codes{table: value.NewTable(1)}, tallies: make([]tally, len(p.counters)), saturations: saturations}
		c.build()
		if !c.isRefuted {
			return c
		}
		for i := range saturations {
			saturations[i].passed = false
		}
	}
}

// keyAt returns the key of the node at a point, for the values in the slots.
func (c *Chain) keyAt(at *point) []int32 {
	c.key = append(c.key[:0], at.index)
	c.keyIsMerged = false
	for _, v := range at.key {
		x := *v.slot
		if v.saturation >= 0 {
			s := &c.saturations[v.saturation]
			x = s.representative(x)
			if !value.Same(x, *v.slot) {
				s.passed, c.keyIsMerged = true, true
			}
		} else if !v.isKept && x.Kind() != value.KindNever {
			x = value.Value{}
		}
		c.key = append(c.key, c.codes.of(x))
	}
	return c.key
}

func (c *Chain) pointOf(node markov.Node) *point { return c.points[c.nodes.row(node)[0]] }

// load sets the slots to a node's values, with the counters that it does not keep at 0.
func (c *Chain) load(node markov.Node) *point {
	for _, v := range c.counters {
		*v.slot = value.Value{}
	}
	row := c.nodes.row(node)
	at := c.points[row[0]]
	for i, v := range at.key {
		*v.slot = c.codes.value(row[1+i])
	}
	return at
}

// describe writes the loaded state as "hp = 3, mana = 0".
func (c *Chain) describe(at *point) string {
	var parts []string
	for _, v := range at.key {
		if name, x := c.shown(v, true); name != "" && v.isKept {
			parts = append(parts, name+" = "+x.Brief())
		}
	}
	return strings.Join(parts, ", ")
}

// when gives the loaded state as the end of a sentence.
func (c *Chain) when(at *point) string {
	if state := c.describe(at); state != "" {
		return " when " + state
	}
	return ""
}
