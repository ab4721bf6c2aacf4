package faces

// A replay is the backward slice of a list, from where it is used to the start of its
// definition. It keeps the values that no roll decides, such as the counter of a loop around
// it, and leaves out the conditions that lead to the use. A loop that changes what the list
// is made from is stopped after any number of passes, and a process after one turn or none.
//
// Only the faces of the outcomes matter. So a list that is joined from parts is replayed as any
// one part, and a pool with no dice: the replay has about as many outcomes as there are faces.

import (
	"slices"

	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/lang/ir"
)

type slicer struct {
	*body
	at *ir.Expr // the use
	// whole holds the variables whose values are needed, and sampled those of which any part will do.
	whole, sampled ir.VarSet
	// unread holds the state of the process whose last turn is being sliced. A condition on it may go either way.
	unread ir.VarSet
}

// replay returns a roll of lists, whose faces together are all that list can show where the node at stands.
func (b *body) replay(list, at *ir.Expr) *ir.Expr {
	s := &slicer{body: b, at: at}
	for {
		needs := len(s.whole) + len(s.sampled)
		roll := s.block(s.sample(list))
		if len(s.whole)+len(s.sampled) > needs {
			continue
		}
		for _, v := range roll.Free {
			if b.rolled[v] && (s.whole.Has(v) || !slices.Contains(b.def.Params, v)) {
				b.refuse(at, v)
			} else if b.rolled[v] {
				b.demanded[v] = true
			}
		}
		// A mistake in one outcome, which the conditions left out may have ruled out, costs only that outcome.
		vars := ir.Bound(roll)
		roll, twins := ir.Rename(roll, vars)
		for i, twin := range twins {
			twin.Lazy = twin.Lazy || b.isSetOnce(vars[i])
		}
		return roll
	}
}

// block returns the result after the statements that lead up to it.
func (s *slicer) block(result *ir.Expr) *ir.Expr {
	var statements []*ir.Expr
	whole := func() *ir.Expr { return ir.Annotated(ir.Block(s.at.Span, statements, result)) }
	for e := s.at; s.parents[e] != nil && (len(statements) > 0 || s.anyRolled(whole().Free)); e = s.parents[e] {
		parent, live := s.parents[e], whole().Free
		i := slices.Index(parent.Args, e)
		var before []*ir.Expr
		switch {
		case parent.Is(ir.OpBlock, ir.OpSeq):
			before = s.slice(parent.Args[:i]...)
		case parent.Repeats(i):
			before = s.enter(parent, live)
		case parent.Op == ir.OpProcess && i > 0:
			before = s.enterTurn(parent)
		}
		statements = append(before, statements...)
	}
	return whole()
}

// enter returns the statements that stand for coming to some pass of a loop.
func (s *slicer) enter(loop *ir.Expr, live ir.VarSet) (statements []*ir.Expr) {
	if loop.Op == ir.OpFor && ir.Assigned(loop).Meets(live) {
		goesOn := s.at.NewVar(nil)
		pass := s.at.NewWhen(loop.NewRead(goesOn), append(s.slice(loop.Args[1]), loop.NewAssign(goesOn, s.coin()))...)
		passes, _ := ir.Rename(loop.NewFor(loop.Vars, s.read(loop.Args[0]), s.at.NewSeq(pass)), loop.Vars)
		statements = append(statements, loop.NewAssign(goesOn, s.coin()), passes)
	}
	if !s.isRolled(loop.Args[0]) || !live.Meets(loop.Vars) {
		return statements
	}
	item := s.at.NewVar(nil)
	statements = append(statements, loop.NewAssign(item, s.node(ir.OpPick, s.read(loop.Args[0]))))
	for i, v := range loop.Vars {
		part := loop.NewRead(item)
		if len(loop.Vars) > 1 {
			part = s.node(ir.OpIndex, part, loop.NewInt(int64(i+1)))
		}
		statements = append(statements, loop.NewAssign(v, part))
	}
	return statements
}

// enterTurn returns the statements that give the state of a process all that it can hold. One turn does, unless that reads the state.
func (s *slicer) enterTurn(process *ir.Expr) []*ir.Expr {
	s.unread = process.Process.Fields()
	turn := ir.Annotated(s.at.NewWhen(s.coin(), s.slice(process.Args[2])...))
	for _, v := range turn.Free.Within(s.unread).Within(s.whole) {
		if !s.rolled[v] || len(s.values[v]) != 1 {
			s.refuse(s.at, v)
		}
	}
	s.unread = nil
	return append(s.slice(process.Args[0]), turn)
}

// slice returns copies of the statements that bear on the variables needed.
func (s *slicer) slice(statements ...*ir.Expr) (kept []*ir.Expr) {
	for _, e := range slices.Backward(statements) {
		if !ir.Assigned(e).Meets(s.whole.With(s.sampled...)) {
			continue
		}
		kept = append(s.sliced(e), kept...)
	}
	return kept
}

// sliced returns what stands for a statement that bears on the variables needed.
func (s *slicer) sliced(e *ir.Expr) []*ir.Expr {
	arm := func(i int) *ir.Expr { return s.at.NewSeq(s.slice(e.Args[i])...) }
	switch {
	case e.Is(ir.OpSeq, ir.OpAtOnce):
		return s.slice(e.Args...)
	case e.Op == ir.OpChoose:
		e = e.NewAssign(e.Var, s.node(ir.OpPick, s.read(e.Args[0])))
	case e.Op == ir.OpAssign && s.whole.Has(e.Var):
		e = e.WithArgs(s.read(e.Args[0]))
	case e.Op == ir.OpAssign:
		e = e.WithArgs(s.sample(e.Args[0]))
	case e.Op == ir.OpWhen:
		e = e.WithArgs(s.condition(e.Args[0]), arm(1), arm(2))
	default:
		e = e.WithArgs(s.read(e.Args[0]), arm(1))
	}
	return []*ir.Expr{e}
}

// sample returns a roll of short lists that have all the faces of e between them.
func (s *slicer) sample(e *ir.Expr) *ir.Expr {
	switch {
	case !s.isRolled(e):
		return s.read(e)
	case e.Op == ir.OpLocal:
		s.sampled = s.sampled.With(e.Var)
		return ir.Clone(e)
	case e.Op == ir.OpList && len(e.Args) > 1:
		first, rest := e.NewNode(ir.OpList, e.Type, e.Args[0]), e.NewNode(ir.OpList, e.Type, e.Args[1:]...)
		return s.node(ir.OpIf, s.coin(), s.sample(ir.Annotated(first)), s.sample(ir.Annotated(rest)))
	case e.Op == ir.OpAdd:
		return s.node(ir.OpIf, s.coin(), s.sample(e.Args[0]), s.sample(e.Args[1]))
	case e.Op == ir.OpIf:
		return s.node(ir.OpIf, s.condition(e.Args[0]), s.sample(e.Args[1]), s.sample(e.Args[2]))
	case e.Op == ir.OpPool && s.carries(e, false):
		return s.node(ir.OpPool, e.NewInt(0), s.read(e.Args[1]))
	case e.Op == ir.OpBlock:
		result := s.sample(e.Last())
		return ir.Block(e.Span, s.slice(e.Statements()...), result)
	case e.Op == ir.OpFacesIn:
		return s.sample(e.Args[0])
	case e.Op == ir.OpEach && len(e.Vars) == 1 && !s.isRolled(e.Args[0]):
		item := s.node(ir.OpIf, s.condition(e.Args[1]), s.node(ir.OpList, s.read(e.Args[2])), s.node(ir.OpList))
		return s.orNothing(e.NewLet(e.Vars[0], s.node(ir.OpPick, s.read(e.Args[0])), item))
	case e.Op.IsComprehension() && passesFacesOn(e) && e.Args[0].Op != ir.OpFaces:
		return s.orNothing(e.WithArgs(s.sample(e.Args[0]), s.read(e.Args[1]), s.read(e.Args[2])))
	case !e.Op.IsComprehension() && len(s.listsIn(e)) == 1:
		return s.sample(s.listsIn(e)[0])
	}
	return s.orNothing(s.read(e))
}

// orNothing returns a list whose mistakes are outcomes, which have no faces.
func (s *slicer) orNothing(list *ir.Expr) *ir.Expr {
	v := s.at.NewVar(nil)
	v.Lazy = true
	outcome := list.NewRead(v)
	outcome.Unchecked = true
	return list.NewLet(v, list, outcome)
}

// read returns a copy of e, and notes the variables that it needs.
func (s *slicer) read(e *ir.Expr) *ir.Expr {
	s.whole = s.whole.With(e.Free...)
	return ir.Clone(e)
}

func (s *slicer) condition(e *ir.Expr) *ir.Expr {
	if e.Free.Meets(s.unread) {
		return s.coin()
	}
	return s.read(e)
}

func (s *slicer) node(op ir.Op, args ...*ir.Expr) *ir.Expr {
	return ir.New(op, s.at.Span, nil, args...)
}

func (s *slicer) coin() *ir.Expr {
	return ir.New(ir.OpChance, s.at.Span, ir.Bool, ir.Const(s.at.Span, value.Number(num.Frac(1, 2))))
}
