package eval

// The loops of a fused block run together, as one pool.Fold. Their statements
// are sorted into stages by the pools that they read, so that opposed pools can
// be rolled one at a time, with states merging in between.

import (
	"slices"

	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/lang/analysis"
	"github.com/savant/savant/internal/lang/ir"
	"github.com/savant/savant/internal/prob/pool"
)

// fold is one loop.
type fold struct {
	loop     *ir.Expr
	start    action
	pass     action       // the whole body
	face     *value.Value // or the hand
	taps     []*tap
	hands    *ir.Var // the deal, for a loop over hands
	outputs  ir.VarSet
	result   scalar
	assigned layout
	isPerDie bool // it does to each die what it would do to that die alone, so a tail can serve as a face

	slot    *value.Value // of the result
	isShown bool         // the block gives its result
	input   *input       // set if other folds read its result

	isActive bool // the face at hand is possible in its pools
}

type tap struct {
	*ir.Expr
	fold  *fold
	count *ir.Var
	slot  *value.Value
	read  func() *pool.View
	view  *pool.View
}

// unit is a statement of a loop.
type unit struct {
	*ir.Expr
	fold *fold
	adds *ir.Var // the number that it only adds to, if any
	run  action
}

type foldStage struct {
	taps      []*tap
	units     []*unit
	readsFace bool
	live      ir.VarSet // afterwards
	keeps     []bool    // whether each carried variable is live
}

// carried is a variable that lasts from one stage to another.
type carried struct {
	*ir.Var
	fold  *fold
	slot  *value.Value
	cuts  *cuts
	isSum bool // it is only added to
}

func (w *walk) addFold(result *ir.Var, block *ir.Expr) {
	last := len(block.Args) - 1
	loop := block.Args[last-1]
	f := &fold{
		loop: loop, start: w.actions(block.Args[:last-1]), face: w.slot(loop.Vars[0]), hands: loop.Args[0].Var,
		outputs: block.Last().Free, result: w.scalar(block.Last()), assigned: w.layout(ir.Assigned(loop)), isPerDie: loop.Args[0].PerDie,
	}
	f.pass = w.action(loop.Args[1])
	f.slot, f.isShown = w.slot(result), w.block.Last().Free.Has(result)
	if slices.ContainsFunc(w.block.Statements(), func(later *ir.Expr) bool { return later.Free.Has(result) }) {
		f.input = w.newInput(f, result)
	}
	w.directions |= loop.Args[0].Faces
	for i, view := range loop.Args[0].Args {
		f.taps = append(f.taps, &tap{Expr: view, fold: f, count: loop.Vars[i+1], slot: w.slot(loop.Vars[i+1]), read: w.view(view)})
	}
	w.folds = append(w.folds, f)
	w.taps = append(w.taps, f.taps...)
}

// units returns a loop's statements. `lead += n - m` is two of them, which can then run in different stages.
func (f *fold) units() (units []*unit) {
	for _, statement := range f.loop.Args[1].Args {
		v := statement.Var
		if statement.Op != ir.OpAssign || !v.Type.Is(value.KindNumber) || analysis.AccumulationOf(statement, v) != analysis.Adds {
			units = append(units, &unit{Expr: statement, fold: f})
			continue
		}
		var add func(term *ir.Expr, negated bool)
		add = func(term *ir.Expr, negated bool) {
			op := ir.OpAdd
			if negated {
				op = ir.OpSub
			}
			if len(f.taps) > 1 && (term.Op == ir.OpSub || term.Op == ir.OpAdd && term.Type.IsNumeric()) {
				add(term.Args[0], negated)
				add(term.Args[1], negated != (term.Op == ir.OpSub))
				return
			}
			update := ir.Annotated(statement.NewUpdate(v, op, ir.Clone(term)))
			units = append(units, &unit{Expr: update, fold: f, adds: v})
		}
		steps, _ := analysis.Steps(statement)
		for _, step := range steps {
			add(step.With, step.Node.Op == ir.OpSub)
		}
	}
	if f.input != nil {
		units = append(units, f.input.unit)
	}
	return units
}

// mustFollow reports whether two statements may not change places.
func (u *unit) mustFollow(earlier *unit) bool {
	sets, setEarlier := ir.Assigned(u.Expr), ir.Assigned(earlier.Expr)
	clashes := sets.Meets(earlier.Free.With(setEarlier...)) || setEarlier.Meets(u.Free)
	return clashes && (u.adds == nil || u.adds != earlier.adds)
}

func (w *walk) arrangeStages() {
	var units []*unit
	for _, f := range w.folds {
		units = append(units, f.units()...)
	}
	var drawn []*ir.Expr
	isUndrawn := func(source *ir.Expr) bool {
		return !slices.ContainsFunc(drawn, func(other *ir.Expr) bool { return ir.SameCode(source, other) })
	}
	for waiting := slices.Clone(w.taps); len(units)+len(waiting) > 0 || w.stages == nil; {
		for _, t := range waiting {
			if len(units) == 0 || units[0].Free.Has(t.count) {
				drawn = append(drawn, w.readsSources(t.Expr)...)
			}
		}
		stage := &foldStage{}
		waiting = slices.DeleteFunc(waiting, func(t *tap) bool {
			isReady := !slices.ContainsFunc(w.readsSources(t.Expr), isUndrawn)
			if isReady {
				stage.taps = append(stage.taps, t)
			}
			return isReady
		})
		var later []*unit
		for _, u := range units {
			if slices.ContainsFunc(waiting, func(t *tap) bool { return u.Free.Has(t.count) }) || slices.ContainsFunc(later, u.mustFollow) {
				later = append(later, u)
				continue
			}
			if u.run == nil {
				u.run = w.action(u.Expr)
			}
			stage.units, stage.readsFace = append(stage.units, u), stage.readsFace || u.fold.loop == nil || u.Free.Has(u.fold.loop.Vars[0])
		}
		units = later
		w.stages = append(w.stages, stage)
	}
	w.findCarried()
}

func (w *walk) findCarried() {
	var live, lasting ir.VarSet
	for _, f := range w.folds {
		live = live.With(f.outputs...).With(f.loop.Free...)
	}
	for _, in := range w.inputs {
		live = live.With(in.unit.Free...).Without(in.unit.Var)
	}
	for _, stage := range slices.Backward(w.stages) {
		stage.live, lasting = live, lasting.With(live...)
		for _, u := range slices.Backward(stage.units) {
			live = ir.LiveBefore(live, u.Expr)
		}
		for _, t := range stage.taps {
			live = live.Without(t.count)
		}
	}
	for _, f := range w.folds {
		for _, v := range ir.Assigned(f.loop).With(f.loop.Vars[1:]...).Within(lasting) {
			w.carried = append(w.carried, &carried{v, f, w.slot(v), w.cuts[v], f.outputs.Has(v) && analysis.AccumulationOf(f.loop, v) == analysis.Adds})
		}
	}
	for _, in := range w.inputs {
		for _, v := range (ir.VarSet{in.unit.Var, in.isBehind}).Within(lasting) {
			w.carried = append(w.carried, &carried{Var: v, fold: in.unit.fold, slot: w.slot(v)})
		}
	}
	for _, stage := range w.stages {
		for _, c := range w.carried {
			stage.keeps = append(stage.keeps, stage.live.Has(c.Var))
		}
	}
}
