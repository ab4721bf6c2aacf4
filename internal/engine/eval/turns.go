package eval

// In drawing mode a process needs no chain: its turns are simply run. A play that
// goes on for long is searched, now and then, for a trap: a set of states that it cannot
// leave and in which it cannot end. If there is none to be found, it is caught by its number
// of turns, or sooner by the growth of its states.

import (
	"fmt"
	"slices"
	"strings"

	"github.com/savant/savant/internal/base/budget"
	"github.com/savant/savant/internal/base/diag"
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/engine/process"
	"github.com/savant/savant/internal/lang/analysis"
	"github.com/savant/savant/internal/lang/ir"
)

// A sample is given up once this many plays of one chunk have passed the limit on turns.
const mostUnfinished = 80

// turnRules is the code of a process in drawing mode.
type turnRules struct {
	start, turn action
	until       scalar
	variables   layout // the states, and then `turns`
}

func (c compiler) turnRules(e *ir.Expr) *turnRules {
	c.playing = e
	rules := &turnRules{start: c.action(e.Args[0]), until: c.operand(e, 1), turn: c.action(e.Args[2])}
	rules.variables = append(c.layout(e.Process.States), c.slot(e.Process.Turns))
	return rules
}

func (r *turnRules) turns() *value.Value { return r.variables[len(r.variables)-1] }

// played compiles a process in drawing mode.
func (c compiler) played(e *ir.Expr, rules *turnRules) scalar {
	m := c.m
	start, until, turn, final := rules.start, rules.until, rules.turn, rules.variables
	states, turns := c.layout(e.Process.States), rules.turns()
	isTimeless := !e.Args[1].Free.Has(e.Process.Turns) && !e.Args[2].Free.Has(e.Process.Turns)
	use, mostTurns := c.cutoffs(e)
	isTrapped, plays := c.trapSearch(e), &m.unendingLogOf(e).plays
	return func() value.Value {
		plays.all++
		story := m.beginStory(e)
		defer story.end()
		start()
		var before []value.Value
		cutoff, firstSize, growth := mostTurns(), states.size(), int64(0)
		if story != nil {
			cutoff = use.Cutoff(m.meter.Depth)
		}
		for played := int64(0); played <= cutoff; played++ {
			*turns = value.Int(played)
			story.endTurn(states)
			if m.search != nil && m.search.turnRules == rules {
				m.search.visit(1)
			}
			rolls := m.rollsMade
			switch ended := until(); {
			case ended.IsTrue():
				return value.Record(e.Type.Shape, final.store(nil))
			case !ended.IsFalse():
				return undecidedBy(e.Args[1], ended)
			case played >= firstSearch && isTrapped(played):
				plays.endless++
				return value.EndlessRun()
			case played >= int64(m.meter.Depth):
				m.unfinished++
				if story != nil || m.unfinished >= mostUnfinished {
					panic(stillGoing(e, played, states, budget.Depth))
				}
				return value.Unknown(fmt.Sprintf("a play was still going after %d turns", played))
			}
			growth += max(0, states.size()-firstSize)
			if growth*bytesPerValue > m.meter.Memory {
				panic(stillGoing(e, played, states, budget.Memory))
			}
			m.at = e
			m.meter.Spend(10)
			before = states.store(before[:0])
			turn()
			if isTimeless && rolls == m.rollsMade && states.holds(before) {
				plays.endless++
				return value.EndlessRun()
			}
		}
		plays.cutOff++
		return value.EndlessRun()
	}
}

// cutoffs compiles the number of turns after which the question cannot tell a play from one that never ends.
func (c compiler) cutoffs(e *ir.Expr) (use *process.Use, mostTurns func() int64) {
	m, exact := c.m, c.in(exactly)
	use = process.NewUse(host{exact}, e)
	return use, rememberedBy(m, exact.reads(e.Free), e.Needs&^ir.NeedsDepth, false, func() int64 { return use.Turns(m.meter.Depth) })
}

// A play is searched for a trap after this many turns, and again each time that they have doubled.
const firstSearch = 64

// trapSearch compiles the test of whether a play, after some turns, is known never to end. The search is kept to a
// small share of the work of playing. It depends only on the plays of this chunk, so a sample is the same on any number of cores.
func (c compiler) trapSearch(e *ir.Expr) func(played int64) bool {
	const turnsPerNode, vainSearchesPerDoubling, mostOutcomes = 8, 4, 2000
	m, r := c.m, c.m.runnerFor(e, process.Scope{})
	params := c.layout(r.source.Free)
	read := func(v *ir.Var) value.Value { return *c.slot(v) }
	return func(played int64) (isTrapped bool) {
		if e.Process.Players != nil { // the plans' own chain knows
			return r.chain(params.store(nil), process.Endless).IsTrapped(read)
		}
		isDue := played&(played-1) == 0 && played>>(m.vainSearches/vainSearchesPerDoubling) >= firstSearch
		if !isDue && played < int64(m.meter.Depth) {
			return false
		}
		defer func(outcomes int) { m.meter.Outcomes = outcomes }(m.meter.Outcomes)
		m.meter.Outcomes = min(m.meter.Outcomes, mostOutcomes)
		search := func() {
			isTrapped = r.prepare(params.store(nil)).IsTrapped(read, int(played/turnsPerNode))
		}
		// A mistake in some other state is for the play that comes to it.
		fitsLimits(func() { analysis.Ahead(search) })
		if !isTrapped {
			m.vainSearches++
		}
		return isTrapped
	}
}

// reads compiles a read of each of some variables.
func (c compiler) reads(vars ir.VarSet) (reads []scalar) {
	for _, slot := range c.layout(vars) {
		reads = append(reads, func() value.Value { return *slot })
	}
	return reads
}

func (l layout) holds(tuple []value.Value) bool {
	return slices.EqualFunc(l, tuple, func(slot *value.Value, v value.Value) bool { return value.Same(*slot, v) })
}

// size counts the values inside the slots' lists, texts and long numbers.
func (l layout) size() (values int64) {
	const bitsPerValue = 8
	for _, slot := range l {
		if _, _, isSmall := slot.Small(); !isSmall {
			x, _ := slot.Num()
			values += int64(slot.Size() + x.Bits()/bitsPerValue)
		}
	}
	return values
}

func stillGoing(e *ir.Expr, turns int64, states layout, limit budget.Limit) *diag.Error {
	var held []string
	for i, v := range e.Process.States {
		if size := states[i : i+1].size(); size > 100 {
			held = append(held, fmt.Sprintf("`%s` growing longer", v.Name))
		} else {
			held = append(held, v.Name+" = "+states[i].Brief())
		}
	}
	err := diag.Errorf(e.Span, "`%s` may never end: a play is still going after %d turns", e.Span.Source(), turns)
	if held != nil {
		err.Message += ", with " + strings.Join(held, ", ")
	}
	err.Cause = &budget.Stop{Limit: limit, Message: err.Message}
	return err.WithNote(e.Args[1].Span, "this has not come true").
		WithHint("add a limit to `until`, as in `or turns >= 1000`").WithRemedy(diag.Raise(limit))
}
