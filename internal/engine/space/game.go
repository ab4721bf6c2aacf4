package space

// In a game in turns, the second player's choices have the opposite aim. If the
// objective is a condition, a run that never ends is worth nothing. Any other
// objective gets bounds only if every pair of plans is sure to end.

import (
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/lang/ir"
	"github.com/savant/savant/internal/prob/markov/proved"
)

type game struct {
	host        Host
	program     *program
	turns       *ir.Var
	isCondition bool
}

func newGame(host Host, process *ir.Expr, p *program) *game {
	return &game{host, p, process.Process.Turns, process.Args[ir.ProcessObjectives].Type.Is(value.KindBool)}
}

// fitToGame makes the objective's term that of a game. It reports false if that can have no bounds.
func (a *asking) fitToGame(v *solver, ws worths, t *term) bool {
	if a.game.isCondition {
		t.stalling, t.ceiling = proved.IsWorthNothing, 1
		return !v.mayReachUnknown(ws, false)
	}
	t.stalling = proved.IsUnknown
	if !v.hasCycles() {
		return !v.mayReachUnknown(ws, true)
	}
	// The most that the players could get by helping each other has a bound only if they cannot go on for ever.
	together := *t
	together.aim = proved.Either
	_, ok := a.solveTerm(v, together, false)
	return ok
}

// treatsEndlessAlike reports whether one of the measures makes the same of a run that never ends as the objective does.
func (g *game) treatsEndlessAlike(measure int) bool {
	e := g.program.measures[measure]
	if !g.isCondition {
		return true
	}
	if e.Random || !e.Type.Is(value.KindBool) || len(g.program.itemised) > 0 {
		return false
	}
	for _, v := range e.Free.Within(g.program.changing) {
		slot := g.host.Slot(v)
		defer func(kept value.Value) { *slot = kept }(*slot)
		*slot = value.Never()
		if v == g.turns {
			*slot = value.Infinity(1)
		}
	}
	isFalse := false
	succeeds(func() { isFalse = g.host.Value(e)().IsFalse() })
	return isFalse
}
