package eval

// A sample's plays are made in batches. The Machine makes the rolls that a batch has no kernel for, and plays again the lanes that fail.

import (
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/engine/batch"
	"github.com/savant/savant/internal/engine/process"
	"github.com/savant/savant/internal/lang/ir"
	"github.com/savant/savant/internal/prob/pool"
)

// playBatch plays what it can of some plays, and counts their outcomes. It returns the numbers of the rest.
func (m *Machine) playBatch(r *sampleRun, first, count int64, counts *outcomeCounts) (rest []int64) {
	if m.rolling == nil {
		m.rolling = batch.New(batchHost{m}, &m.prims, false)
	}
	b := m.rolling.Begin(int(count))
	b.Roll(batchPlayer{m}, m.options.Seed, first)
	for i, v := range r.subject.Free {
		b.Set(v, b.Const(r.free[i]))
	}
	outcomes := b.Eval(r.subject)
	b.CountPlays(func(e *ir.Expr, all, cutOff int64) {
		plays := &m.unendingLogOf(e).plays
		plays.all, plays.cutOff = plays.all+all, plays.cutOff+cutOff
	})
	firsts, groups := b.Distinct(outcomes)
	times, failed := make([]uint64, len(firsts)), b.Failed()
	for lane, group := range groups {
		if failed != nil && failed[lane] {
			rest = append(rest, first+int64(lane))
		} else {
			times[group]++
		}
	}
	for group, lane := range firsts {
		if times[group] > 0 {
			counts.add(m, b.At(outcomes, int(lane)), times[group])
		}
	}
	return rest
}

type batchPlayer struct{ *Machine }

// attempt draws from a stream, and reports false for a mistake.
func (p batchPlayer) attempt(stream *batch.Stream, play scalar) (v value.Value, ok bool) {
	p.rng = stream
	mistake := try(func() { v = play() })
	return v, mistake == nil
}

func (p batchPlayer) Draw(e *ir.Expr, free []value.Value, stream *batch.Stream) (value.Value, bool) {
	code := p.player(e)
	code.free.load(free)
	return p.attempt(stream, code.play)
}

func (p batchPlayer) Roller(e *ir.Expr, operands []value.Value) func(*batch.Stream) (value.Value, bool) {
	var r checkedRoll
	mistake := try(func() { r.roll, r.unknown, r.ok = readRoll(e, operands) })
	play := func() value.Value { return p.makeRoll(e, &r) }
	return func(stream *batch.Stream) (value.Value, bool) {
		if mistake != nil {
			return value.Value{}, false
		}
		return p.attempt(stream, play)
	}
}

func (batchPlayer) Die(v value.Value) (*ir.Def, []value.Value) {
	die, isDie := v.Opaque().(*repeatable)
	if !isDie {
		return nil, nil
	}
	return die.def, die.args.Items()
}

func (p batchPlayer) Faces(e *ir.Expr, v value.Value) (faces value.Value) {
	die, isDie := v.Opaque().(*repeatable)
	if !isDie {
		return faces
	}
	r := &roll{Expr: e, die: die}
	_ = try(func() { // the roll itself will meet the mistake
		if e.Op == ir.OpPool {
			faces = value.List(pool.Die(p.meter, p.draw(r), 1).Faces)
		} else if x, _, ok := p.explodingDie(r); ok {
			faces = value.List(x.faces)
		}
	})
	if !faces.IsExact() {
		return value.Value{}
	}
	return faces
}

func (batchPlayer) Rejected() value.Value { return value.Wrap(rejected{}) }

// referee is what judges the plays of a process, compiled for a batch.
type referee struct {
	compiler
	mostTurns func() int64
	isTrapped func(played int64) bool
	choices   map[*ir.Expr]action
}

func (p batchPlayer) referee(e *ir.Expr) *referee {
	if p.referees[e] == nil {
		if p.referees == nil {
			p.referees = map[*ir.Expr]*referee{}
		}
		c := p.newCompiler(drawing)
		c.playing = e
		_, mostTurns := c.cutoffs(e)
		p.referees[e] = &referee{compiler: c, mostTurns: mostTurns, isTrapped: c.trapSearch(e), choices: map[*ir.Expr]action{}}
	}
	return p.referees[e]
}

func (p batchPlayer) Cutoff(e *ir.Expr, free []value.Value) (turns value.Value, ok bool) {
	mistake := try(func() {
		r := p.referee(e)
		r.layout(e.Free).load(free)
		turns = value.Int(r.mostTurns())
	})
	return turns, mistake == nil
}

func (p batchPlayer) ChoiceKey(e, choice *ir.Expr, free []value.Value) (key ir.VarSet, ok bool) {
	mistake := try(func() {
		r, runner := p.referee(e), p.runnerFor(e, process.Scope{})
		r.layout(e.Free).load(free)
		key = runner.prepare(r.layout(runner.source.Free).store(nil)).ChoiceKey(choice)
	})
	return key, mistake == nil
}

func (p batchPlayer) Choose(e, choice *ir.Expr, vars ir.VarSet, values []value.Value, stream *batch.Stream) (value.Value, bool) {
	r := p.referee(e)
	if r.choices[choice] == nil {
		r.choices[choice] = r.plannedChoice(choice)
	}
	for i, v := range vars {
		*r.slot(v) = values[i]
	}
	return p.attempt(stream, func() value.Value {
		r.choices[choice]()
		if choice.Op == ir.OpChoose {
			return *r.slot(choice.Var)
		}
		return value.List(r.layout(ir.Assigned(choice)).store(nil))
	})
}

func (p batchPlayer) IsTrapped(e *ir.Expr, read func(*ir.Var) value.Value, turns int64) bool {
	r := p.referee(e)
	for _, v := range e.Free.With(e.Process.Fields()...) {
		*r.slot(v) = read(v)
	}
	// These searches are few, and must not put off those of the plays that are made one by one.
	defer func(searches int) { p.vainSearches = searches }(p.vainSearches)
	p.vainSearches = 0
	return r.isTrapped(turns)
}
