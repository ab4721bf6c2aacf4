package fuse

import (
	"math"
	"slices"

	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/base/seqs"
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/lang/analysis"
	"github.com/savant/savant/internal/lang/ir"
)

// fold is one use of the walk's pools, on its way to being a loop over faces, or over hands.
type fold struct {
	*scanner
	maker
	face, hand   *ir.Var
	taps         []*ir.Expr // the static views
	counts       []*ir.Var  // of each
	hands        *ir.Expr
	starts, body []*ir.Expr
	changing     ir.VarSet    // the variables of a loop that it stands for
	gain         *ir.Expr     // at each face, if the result is a sum
	joins        ir.Op        // what joins the results for two parts of a pool into that for the whole, if anything does
	isCondition  bool         // the sum is 1 or 0, for true or false
	directions   ir.Direction // all that some part of it must be walked in
	found        *ir.Var      // and settles are the loop's Var and Settles
	settles      ir.Direction

	// Code that is written over faces must run for just the faces of its own pools, so it must tap all that the loop does.
	readsFaces bool
	seesZeros  bool
	tapped     ir.VarSet
	fewestTaps int

	code   *ir.Expr
	result *ir.Var
}

func (s *scanner) newFold(use *ir.Expr) *fold {
	at := maker{use}
	return &fold{scanner: s, maker: at, face: at.NewVar(nil), hand: at.NewVar(nil), fewestTaps: math.MaxInt, result: at.deferred(nil)}
}

// carry returns a variable that lasts from face to face.
func (f *fold) carry(typ *ir.Type, start *ir.Expr) *ir.Var {
	v := f.NewVar(typ)
	f.starts = append(f.starts, f.NewAssign(v, start))
	return v
}

// total returns a variable that starts at 0 and gains that much at each face.
func (f *fold) total(gain *ir.Expr) *ir.Var {
	v := f.carry(ir.Number, f.NewInt(0))
	f.joins = ir.OpAdd
	f.gain, f.body = gain, append(f.body, f.NewUpdate(v, ir.OpAdd, gain))
	return v
}

// walksFrom notes that the fold must see the faces in that order.
func (f *fold) walksFrom(direction ir.Direction) { f.directions |= direction }

// finish adds the loop to the walk, and returns what reads each of its outputs afterwards. It returns nil if the loop is unsound.
func (f *fold) finish(outputs ...*ir.Var) (reads []*ir.Expr) {
	if len(f.taps) > f.fewestTaps || f.hands != nil && (len(f.taps) > 0 || f.directions == ir.Upward) || f.directions == ir.Downward|ir.Upward {
		return nil
	}
	loop := f.NewFor([]*ir.Var{f.hand}, f.hands, f.NewSeq(f.body...))
	if f.hands == nil {
		loop.Vars, loop.Args[0] = append([]*ir.Var{f.face}, f.counts...), f.NewNode(ir.OpFaces, nil, f.taps...)
		loop.Args[0].PerDie, loop.Args[0].Faces = !f.readsFaces, f.directions
		loop.Args[0].IgnoresZeros = !f.seesZeros
		loop.Var, loop.Settles = f.found, f.settles
	}
	var parts []*ir.Expr
	reads = []*ir.Expr{}
	for i, v := range outputs {
		read := f.part(f.NewRead(f.result), i, len(outputs))
		read.Type = v.Type
		parts = append(parts, f.NewRead(v))
		reads = append(reads, read)
	}
	f.code = ir.Annotated(ir.Fresh(f.NewNode(ir.OpBlock, nil, slices.Concat(f.starts, []*ir.Expr{loop, f.pack(parts)})...)))
	if slices.ContainsFunc(f.code.Free, f.isOuter) {
		return f.withinOuter(outputs)
	}
	f.folds = append(f.folds, f)
	return reads
}

// foldValue returns what stands for an operation that takes a view apart, or nil.
func (s *scanner) foldValue(e, view *ir.Expr) *ir.Expr {
	f := s.newFold(e)
	if size := s.size(view); size != nil && e.Op == ir.OpLen {
		return s.ahead(nil, size)
	}
	s.noteLabels(view)
	view = s.relabelled(view, e.Op != ir.OpIndex)
	switch e.Op {
	case ir.OpIndex:
		return f.index(view)
	case ir.OpSmallest, ir.OpLargest:
		return f.extreme(view)
	}
	st := f.stream(view, true)
	if st == nil {
		return nil
	}
	var result *ir.Var
	switch occurs, count := f.isPositive(st.count), ir.Clone(st.count); e.Op {
	case ir.OpLen:
		result = f.total(count)
	case ir.OpSum:
		result = f.total(f.orZero(occurs, f.NewNumber(ir.OpMul, st.item, count)))
	case ir.OpCount:
		result = f.total(f.orZero(f.NewNode(ir.OpAnd, ir.Bool, occurs, st.item), count))
	case ir.OpProduct:
		result = f.carry(ir.Number, f.NewInt(1))
		f.onlyIf(occurs, f.NewUpdate(result, ir.OpMul, f.NewNumber(ir.OpPow, st.item, count)))
	case ir.OpAll:
		result = f.carryCondition(ir.OpAnd, occurs, st.item)
	default:
		if e.Op == ir.OpIn {
			sought := s.atRoll(e.Args[0], nil)
			if sought == nil || sought.Random {
				return nil
			}
			sought = f.inside(sought)
			if s.readsSources(sought) {
				return nil
			}
			st.item = f.NewCompare(num.Equal, sought, st.item)
		}
		result = f.carryCondition(ir.OpOr, occurs, st.item)
	}
	if reads := f.finish(result); reads != nil {
		return reads[0]
	}
	return nil
}

// carryCondition returns a variable that joins, by `and` or by `or`, the items that occur.
func (f *fold) carryCondition(join ir.Op, occurs, item *ir.Expr) *ir.Var {
	v := f.carry(ir.Bool, f.NewBool(join == ir.OpAnd))
	f.joins = join
	f.onlyIf(occurs, f.NewAssign(v, f.NewNode(join, ir.Bool, f.NewRead(v), item)))
	return v
}

func (f *fold) onlyIf(condition *ir.Expr, statements ...*ir.Expr) {
	if ir.IsTrue(condition) {
		f.body = append(f.body, statements...)
		return
	}
	f.body = append(f.body, f.NewWhen(condition, statements...))
}

// foldLoop returns the statements that stand for a loop over a view.
func (s *scanner) foldLoop(loop, view *ir.Expr, live ir.VarSet) (replacement []*ir.Expr, ok bool) {
	f, assigned := s.newFold(loop), ir.Assigned(loop)
	// The loop gets variables of its own, as what moves with it may read the values that the old ones have at the roll.
	written, twins := ir.Rename(loop.Args[1], assigned)
	body := s.atRoll(ir.Annotated(written), ir.VarSet(twins).With(loop.Vars...))
	if body == nil || body.Random || ir.Chooses(body) {
		return nil, false
	}
	f.changing = twins
	var outputs []*ir.Var
	var offsets []bool
	for i, v := range assigned {
		if !live.Has(v) && !loop.Free.Has(v) {
			continue
		}
		start := s.known(ir.Annotated(f.NewRead(v)))
		// A sum starts from 0 whatever it adds to, so that the walk does not depend on that.
		isSum := v.Type.Is(value.KindNumber) && analysis.AccumulationOf(loop, v) == analysis.Adds
		isOffset := isSum && (start == nil || start.Op != ir.OpConst || len(s.enclosing) > 0)
		if isOffset {
			start = f.NewInt(0)
		} else if start == nil {
			return nil, false
		}
		f.starts = append(f.starts, f.NewAssign(twins[i], start))
		if live.Has(v) {
			outputs = append(outputs, twins[i])
			offsets = append(offsets, isOffset)
		}
	}
	s.noteLabels(view)
	if !f.runs(loop, s.relabelled(view, false), body, outputs) {
		return nil, false
	}
	if len(outputs) == 1 && offsets[0] {
		f.joins = ir.OpAdd
	}
	reads := f.finish(outputs...)
	if reads == nil {
		return nil, false
	}
	for i, read := range reads {
		v := assigned[slices.Index(twins, outputs[i])]
		if offsets[i] {
			read = f.NewNumber(ir.OpAdd, f.NewRead(v), read)
		}
		replacement = append(replacement, f.NewAssign(v, read))
	}
	held := map[*ir.Var]*ir.Expr{}
	for _, statement := range replacement {
		held[statement.Var] = s.atRoll(ir.Annotated(statement.Args[0]), nil)
	}
	for _, v := range assigned {
		s.holds[v] = held[v]
	}
	return replacement, true
}

// runs adds a loop's body to the fold: once for each face, or once for each item.
func (f *fold) runs(loop, view, body *ir.Expr, outputs ir.VarSet) bool {
	lasting := ir.Assigned(body).Within(body.Free.With(outputs...))
	isOrderless := seqs.All(lasting, func(v *ir.Var) bool { return v.Type.Is(value.KindNumber) && commutes(body, v) })
	if view.Op == ir.OpFaces {
		parts := f.faces(view)
		if len(parts) != len(loop.Vars) {
			return false
		}
		if !isOrderless {
			f.walksFrom(ir.Downward)
		}
		body = f.inside(substitute(body, loop.Vars, parts))
		f.body = append(f.body, body.Args...)
		return !f.readsSources(body)
	}
	st := f.stream(view, false)
	if st == nil || len(loop.Vars) != 1 || st.order == 0 && !isOrderless {
		return false
	}
	if !isOrderless {
		f.walksFrom(st.order)
	}
	body = f.inside(substitute(body, loop.Vars, []*ir.Expr{st.item}))
	if isOrderless && len(lasting) == 1 && analysis.AccumulationOf(ir.Annotated(body), lasting[0]) == analysis.Adds {
		// The dice with one face all add the same, so one pass from 0 serves for them all.
		total := lasting[0]
		pass, twins := ir.Rename(body, lasting)
		each := ir.Block(f.Span, slices.Insert(pass.Args, 0, f.NewAssign(twins[0], f.NewInt(0))), f.NewRead(twins[0]))
		gain := f.orZero(f.isPositive(st.count), f.NewNumber(ir.OpMul, each, st.count))
		f.body = append(f.body, f.NewUpdate(total, ir.OpAdd, gain))
		return !f.readsSources(body)
	}
	items := f.NewNode(ir.OpRange, nil, f.NewInt(1), ir.Clone(st.count), f.NewInt(1))
	f.body = append(f.body, f.NewFor([]*ir.Var{f.NewVar(ir.Number)}, items, body))
	return !f.readsSources(body)
}

// commutes reports whether a loop's body only adds to v, only raises it or only lowers it, so that the order of the passes is of no account.
func commutes(body *ir.Expr, v *ir.Var) bool {
	var ops []ir.Op
	ir.Walk(body, func(e *ir.Expr) bool {
		if e.Op == ir.OpAssign && e.Var == v {
			steps, _ := analysis.Steps(e)
			for _, step := range steps {
				ops = append(ops, step.Node.Op)
			}
		}
		return e.Op.IsStatement()
	})
	return analysis.AccumulationOf(body, v) == analysis.Adds || analysis.AccumulationOf(body, v) != analysis.Uses && len(slices.Compact(ops)) == 1
}
