package eval

import (
	"github.com/savant/savant/internal/base/diag"
	"github.com/savant/savant/internal/base/seqs"
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/lang/ir"
)

// asIf returns `and`, `or` or `given` as the `if` that it amounts to.
func asIf(e *ir.Expr) *ir.Expr {
	switch e.Op {
	case ir.OpAnd:
		return e.WithArgs(e.Args[0], e.Args[1], e.NewBool(false))
	case ir.OpOr:
		return e.WithArgs(e.Args[0], e.NewBool(true), e.Args[1])
	case ir.OpGiven:
		return e.WithArgs(e.Args[1], e.Args[0], ir.Const(e.Span, value.Wrap(rejected{})))
	}
	return new(*e)
}

func (c compiler) conditional(e *ir.Expr) scalar {
	branch := asIf(e)
	choose := c.m.choosing(branch, c.operand(branch, 0), c.reader(branch, 1), c.reader(branch, 2))
	if needsConditionCheck(e) {
		return func() value.Value { return checkCondition(e.Args[1], choose()) }
	}
	return choose
}

// choosing puts together an `if` from its compiled parts.
func (m *Machine) choosing(branch *ir.Expr, test scalar, yes, no reader) scalar {
	return func() value.Value {
		switch condition := test(); {
		case condition.IsTrue():
			return yes.read()
		case condition.IsFalse():
			return no.read()
		default:
			var a, b value.Value
			if unknown, tried := m.speculate(branch.Args[0], condition, func() { a, b = yes.read(), no.read() }); !tried {
				return unknown
			}
			return value.Either(condition.Reason(), a, b)
		}
	}
}

// needsConditionCheck reports whether e is an `and` or an `or` whose second operand might be neither true nor false.
func needsConditionCheck(e *ir.Expr) bool {
	if !e.Is(ir.OpAnd, ir.OpOr) {
		return false
	}
	return !e.Args[1].Is(ir.OpCompare, ir.OpNot, ir.OpAnd, ir.OpOr, ir.OpIn, ir.OpInRange, ir.OpChance)
}

// checkCondition returns the value v of e as a condition.
func checkCondition(e *ir.Expr, v value.Value) value.Value {
	if v.IsFalse() {
		return value.Bool(false)
	}
	if !v.IsTrue() {
		undecidedBy(e, v)
	}
	return v
}

// speculate runs both arms of an undecided condition, so that the caller can bound the result.
// If they cannot both be run, it returns what stands for the result.
func (m *Machine) speculate(e *ir.Expr, condition value.Value, both action) (unknown value.Value, tried bool) {
	// An arm may recurse on the same undecided value.
	const mostNested = 6
	unknown = undecidedBy(e, condition)
	if m.speculation >= mostNested {
		return unknown, false
	}
	m.speculation++
	defer func() { m.speculation-- }()
	return unknown, try(both) == nil
}

// failure compiles an OpFail.
func (c compiler) failure(e *ir.Expr) scalar {
	subjects := c.operands(e)
	return func() value.Value {
		message := e.Value.Text()
		for _, subject := range evaluate(nil, subjects) {
			message = subject.Brief() + " " + message
		}
		panic(diag.Errorf(e.Span, "%s", message))
	}
}

// actions compiles statements that roll nothing.
func (c compiler) actions(statements []*ir.Expr) action {
	steps := seqs.Map(statements, c.action)
	if len(steps) == 1 {
		return steps[0]
	}
	return func() {
		for _, step := range steps {
			step()
		}
	}
}

func (c compiler) action(e *ir.Expr) action {
	switch e.Op {
	case ir.OpAssign:
		return c.assignment(e)
	case ir.OpWhen:
		return c.when(e)
	case ir.OpFor:
		return c.loop(e)
	case ir.OpCuts:
		return func() {}
	case ir.OpChoose, ir.OpAtOnce:
		return c.plannedChoice(e)
	}
	return c.actions(e.Args)
}

func (c compiler) assignment(e *ir.Expr) action {
	slot, to := c.slot(e.Var), c.operand(e, 0)
	if c.mode == tracing {
		to = c.tracedAssignment(e, to)
	}
	assign := func() { *slot = to() }
	if !e.Var.Lazy {
		return assign
	}
	return func() {
		if mistake := try(assign); mistake != nil {
			*slot = value.Wrap(fault{mistake})
		}
	}
}

func (c compiler) when(e *ir.Expr) action {
	m, test, yes, no := c.m, c.operand(e, 0), c.action(e.Args[1]), c.action(e.Args[2])
	assigned := c.layout(ir.Assigned(e))
	return func() {
		switch condition := test(); {
		case condition.IsTrue():
			yes()
		case condition.IsFalse():
			no()
		default:
			m.boundArms(e.Args[0], condition, assigned, yes, no)
		}
	}
}

// boundArms leaves each assigned variable with what is known of it when either arm may have run.
func (m *Machine) boundArms(e *ir.Expr, condition value.Value, assigned layout, yes, no action) {
	var afterYes []value.Value
	unknown, tried := m.speculate(e, condition, func() {
		before := assigned.store(nil)
		yes()
		afterYes = assigned.store(nil)
		assigned.load(before)
		no()
	})
	if !tried {
		assigned.fill(unknown)
		return
	}
	for i, slot := range assigned {
		*slot = value.Either(condition.Reason(), afterYes[i], *slot)
	}
}

func (c compiler) loop(e *ir.Expr) action {
	m, list, bind, body := c.m, c.sequence(e), c.binder(e), c.action(e.Args[1])
	assigned, steps := c.layout(ir.Assigned(e)), 1+e.Args[1].Cost/4
	return func() {
		items, ok := list()
		if !ok {
			assigned.fill(items.failure)
		}
		m.at = e
		pace := m.meter.Pace(items.count)
		for i := range items.count {
			m.at = e
			pace.Reach(i)
			m.meter.Spend(steps)
			bind(items.at(i))
			body()
		}
	}
}
