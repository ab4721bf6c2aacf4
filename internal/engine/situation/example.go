package situation

// An example shows a player what a situation looks like, and says which kind of value each variable holds.
// It comes from seeded runs in which all outcomes are alike, so that a rare choice is soon met.

import (
	"math/rand/v2"
	"slices"

	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/lang/analysis"
	"github.com/savant/savant/internal/lang/ir"
	"github.com/savant/savant/internal/prob/dist"
)

// player runs statements.
type player struct {
	*turn
	random *rand.Rand
	rolls  map[*ir.Expr]func() *dist.Dist
	steps  int
}

// findExamples gives an example to each place that it comes to, and returns the starting values that are certain.
func (t *turn) findExamples() (starts map[*ir.Var]value.Value) {
	const mostSteps = 4000
	p := &player{turn: t, random: rand.New(rand.NewPCG(1, 1)), rolls: map[*ir.Expr]func() *dist.Dist{}}
	start, turns := t.process.Args[ir.ProcessStart], t.process.Process.Turns
	p.run(start)
	starts = map[*ir.Var]value.Value{turns: value.Int(0)}
	var certain ir.VarSet
	for _, e := range start.Args {
		if e.Op == ir.OpAssign && !e.Random && t.readsOnly(e, certain) {
			starts[e.Var], certain = *t.Slot(e.Var), certain.With(e.Var)
		}
	}
	isWanting := func() bool {
		p.steps++
		return p.steps < mostSteps && slices.ContainsFunc(t.places, func(at *place) bool { return at.example == nil })
	}
	for isWanting() {
		analysis.Ahead(func() {
			p.run(start)
			for n := int64(0); isWanting(); n++ {
				*t.Slot(turns) = value.Int(n)
				if !p.draw(t.process.Args[ir.ProcessUntil]).IsFalse() {
					return
				}
				p.run(t.process.Args[ir.ProcessTurn])
			}
		})
	}
	return starts
}

func (p *player) draw(e *ir.Expr) value.Value {
	if p.rolls[e] == nil {
		p.rolls[e] = p.Roll(e)
	}
	p.steps++
	outcomes := p.rolls[e]()
	if v := outcomes.Value(p.random.IntN(outcomes.Len())); v.IsExact() {
		return v
	}
	return outcomes.Value(0)
}

func (p *player) run(statement *ir.Expr) {
	i := slices.IndexFunc(p.places, func(at *place) bool { return at.statement == statement && at.example == nil })
	if i >= 0 {
		p.places[i].example = map[*ir.Var]value.Value{}
		for _, v := range p.changing {
			p.places[i].example[v] = *p.Slot(v)
		}
	}
	switch statement.Op {
	case ir.OpSeq, ir.OpAtOnce:
		for _, inner := range statement.Args {
			p.run(inner)
		}
	case ir.OpAssign:
		*p.Slot(statement.Var) = p.draw(statement.Args[0])
	case ir.OpWhen:
		if p.draw(statement.Args[0]).IsTrue() {
			p.run(statement.Args[1])
		} else {
			p.run(statement.Args[2])
		}
	case ir.OpFor:
		for _, item := range p.draw(statement.Args[0]).Items() {
			p.unpack(statement.Vars, item)
			p.run(statement.Args[1])
		}
	case ir.OpChoose:
		options := p.draw(statement.Args[0]).Items()
		for _, k := range p.random.Perm(len(options)) {
			*p.Slot(statement.Var) = options[k]
			if p.draw(statement.Args[1]).IsTrue() {
				return
			}
		}
	}
}

func (p *player) unpack(vars []*ir.Var, item value.Value) {
	parts := []value.Value{item}
	if len(vars) > 1 {
		parts = item.Items()
	}
	for i := range min(len(vars), len(parts)) {
		*p.Slot(vars[i]) = parts[i]
	}
}
