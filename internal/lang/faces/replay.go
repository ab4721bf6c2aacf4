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
		case parent.Op == ir.OpBlock || parent.Op == ir.OpSeq:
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
	if loop.Op == ir.OpFor && len(ir.Assigned(loop).Within(live)) > 0 {
		goesOn := s.variable()
		pass := s.when(ir.Local(loop.Span, goesOn), append(s.slice(loop.Args[1]), ir.Assign(loop.Span, goesOn, s.coin()))...)
		passes := &ir.Expr{Op: ir.OpFor, Span: loop.Span, Vars: loop.Vars, Args: []*ir.Expr{s.read(loop.Args[0]), s.node(ir.OpSeq, pass)}}
		passes, _ = ir.Rename(passes, loop.Vars)
		statements = append(statements, ir.Assign(loop.Span, goesOn, s.coin()), passes)
	}
	if !s.isRolled(loop.Args[0]) || len(live.Within(loop.Vars)) == 0 {
		return statements
	}
	item := s.variable()
	statements = append(statements, ir.Assign(loop.Span, item, s.node(ir.OpPick, s.read(loop.Args[0]))))
	for i, v := range loop.Vars {
		part := ir.Local(loop.Span, item)
		if len(loop.Vars) > 1 {
			part = s.node(ir.OpIndex, part, ir.Const(loop.Span, value.Int(int64(i+1))))
		}
		statements = append(statements, ir.Assign(loop.Span, v, part))
	}
	return statements
}

// enterTurn returns the statements that give the state of a process all that it can hold. One turn does, unless that reads the state.
func (s *slicer) enterTurn(process *ir.Expr) []*ir.Expr {
	s.unread = stateOf(process)
	turn := ir.Annotated(s.when(s.coin(), s.slice(process.Args[2])...))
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
		if len(ir.Assigned(e).Within(s.whole.With(s.sampled...))) == 0 {
			continue
		}
		copied := *e
		switch {
		case e.Op == ir.OpSeq:
			kept = append(s.slice(e.Args...), kept...)
			continue
		case e.Op == ir.OpChoose:
			copied = *ir.Assign(e.Span, e.Var, s.node(ir.OpPick, s.read(e.Args[0])))
		case e.Op == ir.OpAssign && s.whole.Has(e.Var):
			copied.Args = []*ir.Expr{s.read(e.Args[0])}
		case e.Op == ir.OpAssign:
			copied.Args = []*ir.Expr{s.sample(e.Args[0])}
		case e.Op == ir.OpWhen:
			copied.Args = []*ir.Expr{s.condition(e.Args[0]), s.node(ir.OpSeq, s.slice(e.Args[1])...), s.node(ir.OpSeq, s.slice(e.Args[2])...)}
		default:
			copied.Args = []*ir.Expr{s.read(e.Args[0]), s.node(ir.OpSeq, s.slice(e.Args[1])...)}
		}
		kept = append([]*ir.Expr{&copied}, kept...)
	}
	return kept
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
		first, rest := ir.New(ir.OpList, e.Span, e.Type, e.Args[0]), ir.New(ir.OpList, e.Span, e.Type, e.Args[1:]...)
		return s.node(ir.OpIf, s.coin(), s.sample(ir.Annotated(first)), s.sample(ir.Annotated(rest)))
	case e.Op == ir.OpAdd:
		return s.node(ir.OpIf, s.coin(), s.sample(e.Args[0]), s.sample(e.Args[1]))
	case e.Op == ir.OpIf:
		return s.node(ir.OpIf, s.condition(e.Args[0]), s.sample(e.Args[1]), s.sample(e.Args[2]))
	case e.Op == ir.OpPool && s.carries(e, false):
		return s.node(ir.OpPool, ir.Const(e.Span, value.Int(0)), s.read(e.Args[1]))
	case e.Op == ir.OpBlock:
		result := s.sample(e.Last())
		return ir.Block(e.Span, s.slice(e.Args[:len(e.Args)-1]...), result)
	case e.Op == ir.OpFacesIn:
		return s.sample(e.Args[0])
	case e.Op == ir.OpEach && len(e.Vars) == 1 && !s.isRolled(e.Args[0]):
		item := s.node(ir.OpIf, s.condition(e.Args[1]), s.node(ir.OpList, s.read(e.Args[2])), s.node(ir.OpList))
		return s.orNothing(ir.Block(e.Span, []*ir.Expr{ir.Assign(e.Span, e.Vars[0], s.node(ir.OpPick, s.read(e.Args[0])))}, item))
	case e.Op.IsComprehension() && passesFacesOn(e) && e.Args[0].Op != ir.OpFaces:
		copied := *e
		copied.Args = []*ir.Expr{s.sample(e.Args[0]), s.read(e.Args[1]), s.read(e.Args[2])}
		return s.orNothing(&copied)
	case !e.Op.IsComprehension() && len(s.listsIn(e)) == 1:
		return s.sample(s.listsIn(e)[0])
	}
	return s.orNothing(s.read(e))
}

// orNothing returns a list whose mistakes are outcomes, which have no faces.
func (s *slicer) orNothing(list *ir.Expr) *ir.Expr {
	v := s.variable()
	v.Lazy = true
	outcome := ir.Local(list.Span, v)
	outcome.Unchecked = true
	return ir.Block(list.Span, []*ir.Expr{ir.Assign(list.Span, v, list)}, outcome)
}

// read returns a copy of e, and notes the variables that it needs.
func (s *slicer) read(e *ir.Expr) *ir.Expr {
	s.whole = s.whole.With(e.Free...)
	return ir.Clone(e)
}

func (s *slicer) condition(e *ir.Expr) *ir.Expr {
	if len(e.Free.Within(s.unread)) > 0 {
		return s.coin()
	}
	return s.read(e)
}

func (s *slicer) node(op ir.Op, args ...*ir.Expr) *ir.Expr {
	return ir.New(op, s.at.Span, nil, args...)
}

func (s *slicer) variable() *ir.Var { return &ir.Var{Span: s.at.Span} }

func (s *slicer) coin() *ir.Expr {
	return ir.New(ir.OpChance, s.at.Span, ir.Bool, ir.Const(s.at.Span, value.Number(num.Frac(1, 2))))
}

func (s *slicer) when(condition *ir.Expr, statements ...*ir.Expr) *ir.Expr {
	return s.node(ir.OpWhen, condition, s.node(ir.OpSeq, statements...), s.node(ir.OpSeq))
}
