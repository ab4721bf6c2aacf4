package batch

import (
	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/lang/ir"
)

// eval returns an expression's value in each lane.
func (s *scope) eval(e *ir.Expr) *Column {
	if e.Op == ir.OpLocal {
		return s.get(e.Var)
	}
	if len(e.Free) == 0 && !e.Random && e.Needs&s.varying == 0 {
		return s.invariant(e)
	}
	switch e.Op {
	case ir.OpVariable:
		return s.fromTop(s.variables[e.Index])
	case ir.OpCall:
		return s.call(e)
	case ir.OpIf:
		return s.choose(s.test(e.Args[0]), evaluating(e.Args[1]), evaluating(e.Args[2]))
	case ir.OpAnd, ir.OpOr:
		return s.logical(e)
	case ir.OpBlock:
		for _, statement := range e.Statements() {
			s.exec(statement)
		}
		return s.eval(e.Last())
	case ir.OpEach, ir.OpEachJoin:
		return s.limited(s.comprehension(e))
	case ir.OpProcess:
		return s.process(e)
	}
	switch {
	case e.Op.IsPrimitive():
		return s.primitive(e, s.evalAll(e.Args))
	case e.Random && e.Op.IsRoll():
		return s.roll(e)
	case e.Random && e.Op == ir.OpGiven:
		return s.given(e)
	}
	return s.byHost(e)
}

func evaluating(e *ir.Expr) func(*scope) *Column {
	return func(s *scope) *Column { return s.eval(e) }
}

func (s *scope) evalAll(exprs []*ir.Expr) []*Column {
	columns := s.newColumns(len(exprs))
	for i, e := range exprs {
		columns[i] = s.eval(e)
	}
	return columns
}

// invariant evaluates what is the same in all batches.
func (s *scope) invariant(e *ir.Expr) *Column {
	c, isKnown := s.constants[e]
	if !isKnown {
		v, ok := e.Value, true
		if e.Op != ir.OpConst {
			v, ok = s.host.Evaluate(e, nil)
		}
		if ok {
			c = s.constant(v).kept()
		}
		s.constants[e] = c
	}
	if c == nil {
		return s.fail()
	}
	return c
}

// primitive applies a primitive by a kernel if there is one, and otherwise to each distinct tuple of operands.
func (s *scope) primitive(e *ir.Expr, args []*Column) *Column {
	var c *Column
	switch {
	case e.Op == ir.OpNot && args[0].kind == truth:
		c = s.condition(s.compare(num.Equal, args[0].n, uniform(0)))
	case e.Op == ir.OpCompare || e.Op.IsArithmetic():
		c = s.arithmetic(e, args)
	}
	if c == nil {
		c = s.collection(e, args)
	}
	switch {
	case c == nil:
		return s.remembered(primitiveKey{e}, args, func(operands []value.Value) (value.Value, bool) {
			v, err := s.prims.Apply(e, operands)
			return v, err == nil
		})
	case e.Is(ir.OpIndex, ir.OpField):
		return c
	}
	return s.limited(c)
}

type primitiveKey struct{ *ir.Expr }

// test evaluates a condition.
func (s *scope) test(e *ir.Expr) vector { return s.truths(s.eval(e)) }

// truths returns 1 where c is true, and 0 elsewhere. The lanes in which it is neither true nor false fail.
func (s *scope) truths(c *Column) vector {
	if c.kind == truth {
		return c.n
	}
	holds, isNeither := s.alloc(s.lanes), s.alloc(s.lanes)
	for i := range holds {
		v := s.at(c, i)
		holds[i], isNeither[i] = bit(v.IsTrue()), bit(!v.IsTrue() && !v.IsFalse())
	}
	s.failWhere(vector{at: isNeither})
	return vector{at: holds, bound: 1}
}

// split returns a scope of the lanes in which a truth is 1, and one of the rest. If either would be empty, it is nil and the other is s.
func (s *scope) split(truths vector) (yes, no *scope) {
	held := int(truths.k) * s.lanes
	var these, others []int64
	if !truths.isUniform() {
		these, others = s.partition(truths)
		held = len(these)
	}
	switch held {
	case s.lanes:
		return s, nil
	case 0:
		return nil, s
	}
	return s.within(these), s.within(others)
}

// choose evaluates one thing where a truth is 1, and another elsewhere.
func (s *scope) choose(truths vector, ifYes, ifNo func(*scope) *Column) *Column {
	yes, no := s.split(truths)
	switch {
	case no == nil:
		return ifYes(s)
	case yes == nil:
		return ifNo(s)
	}
	return s.merge(s.lanes, piece{ifYes(yes), yes.places}, piece{ifNo(no), no.places})
}

func (s *scope) logical(e *ir.Expr) *Column {
	first := s.test(e.Args[0])
	if isCheap(e.Args[1]) {
		return s.condition(s.extreme(first, s.test(e.Args[1]), e.Op == ir.OpAnd))
	}
	second := func(s *scope) *Column { return s.condition(s.test(e.Args[1])) }
	settled := func(*scope) *Column { return s.condition(uniform(bit(e.Op == ir.OpOr))) }
	if e.Op == ir.OpAnd {
		return s.choose(first, second, settled)
	}
	return s.choose(first, settled, second)
}

// isCheap reports whether evaluating e in lanes that do not need it costs less than splitting them off.
func isCheap(e *ir.Expr) bool {
	const mostCost = 12
	return e.Cost <= mostCost && !ir.Any(e, func(node *ir.Expr) bool {
		return !node.Is(ir.OpConst, ir.OpLocal, ir.OpCompare, ir.OpNot, ir.OpAnd, ir.OpOr, ir.OpAdd, ir.OpSub)
	})
}

// exec runs a statement.
func (s *scope) exec(e *ir.Expr) {
	switch e.Op {
	case ir.OpAssign:
		s.set(e.Var, s.eval(e.Args[0]))
	case ir.OpWhen:
		s.when(e)
	case ir.OpFor:
		s.loop(e)
	case ir.OpSeq:
		for _, statement := range e.Args {
			s.exec(statement)
		}
	case ir.OpChoose, ir.OpAtOnce:
		s.choice(e)
	case ir.OpCuts:
	default:
		s.fail()
	}
}

func (s *scope) when(e *ir.Expr) {
	yes, no := s.split(s.test(e.Args[0]))
	if yes != nil {
		yes.exec(e.Args[1])
	}
	if no != nil {
		no.exec(e.Args[2])
	}
	if yes == nil || no == nil {
		return
	}
	for _, v := range s.assignedIn(e) {
		b := s.newBinding(v)
		b.arms = [...]*binding{yes.find(v), no.find(v)}
		s.bind(b)
	}
}

func (ev *Evaluator) assignedIn(statement *ir.Expr) ir.VarSet {
	vars, isKnown := ev.assigned[statement]
	if !isKnown {
		vars = ir.Assigned(statement)
		ev.assigned[statement] = vars
	}
	return vars
}

func (s *scope) call(e *ir.Expr) *Column {
	def := e.Def
	switch {
	case def.MayRecurse && !e.Random:
		return s.byHost(e)
	case def.Random:
		return s.draw(def, s.evalAll(e.Args))
	case len(e.Args) > 0:
		return s.apply(def, s.evalAll(e.Args))
	}
	known, isKnown := s.definitions[def]
	if !isKnown {
		r := new(*s.run)
		r.failed = nil
		known.Column = r.top().apply(def, nil)
		known.failed = r.failed
		if s.loops > 0 {
			known.Column = known.kept()
		}
		s.definitions[def] = known
	}
	s.failWhere(s.marked(known.failed))
	return s.fromTop(known.Column)
}

// enter evaluates a definition's body.
func (s *scope) enter(def *ir.Def, args []*Column) *Column {
	inner := s.apart(nil)
	for i, param := range def.Params {
		inner.set(param, args[i])
	}
	return inner.eval(def.Body)
}
