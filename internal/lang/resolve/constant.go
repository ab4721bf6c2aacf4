package resolve

import (
	"errors"

	"github.com/savant/savant/internal/base/budget"
	"github.com/savant/savant/internal/base/diag"
	"github.com/savant/savant/internal/base/seqs"
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/lang/ir"
	"github.com/savant/savant/internal/lang/prim"
)

// constantLimits keep loading quick, whatever the model holds. They count work, so a model loads on every machine or on none.
var constantLimits = budget.Limits{Work: 300_000_000, Outcomes: 1_000_000, Digits: 100_000}

const smallerConstantHint = "make it smaller; an input may also be a range, a `number` or a data table"

// apply computes a primitive within the one budget that all of a model's constants share.
func (r *resolver) apply(e *ir.Expr, args []value.Value) (_ value.Value, err error) {
	if r.constantsMeter == nil {
		limits := constantLimits
		limits.Time = r.meter.Time
		r.constantsMeter = budget.NewMeter(r.meter.Context(), limits, nil)
	}
	defer func() {
		problem := recover()
		if stop, ok := problem.(*budget.Stop); ok && stop.Limit != budget.Time && stop.Limit != "" {
			err = (&diag.Error{Message: "this is too much for a constant: " + stop.Message, Cause: errTooCostly}).WithHint(smallerConstantHint)
		} else if problem != nil {
			panic(problem)
		}
	}()
	const stepsPerPrimitive = 16
	r.constantsMeter.Spend(stepsPerPrimitive)
	primitives := prim.Context{Meter: r.constantsMeter, Bits: 96}
	return primitives.Apply(e, args)
}

// errTooCostly is behind the error for a constant that passes constantLimits, which the user cannot raise.
var errTooCostly = errors.New("too costly for a constant")

// fold computes a primitive of constants now, if it is one whose working nobody would want to see.
func (s *scope) fold(e *ir.Expr) *ir.Expr {
	switch e.Op {
	case ir.OpNeg, ir.OpAdd, ir.OpSub, ir.OpMul, ir.OpDiv, ir.OpList, ir.OpRecord, ir.OpAdmit, ir.OpShares:
		return s.precompute(e)
	}
	return e
}

// precompute returns a primitive's value as a constant, if its operands are constants.
func (s *scope) precompute(e *ir.Expr) *ir.Expr {
	args := make([]value.Value, len(e.Args))
	for i, arg := range e.Args {
		if arg.Op != ir.OpConst {
			return e
		}
		args[i] = arg.Value
	}
	v, err := s.apply(e, args)
	switch {
	case err == nil:
		return ir.Const(e.Span, v)
	case errors.Is(err, errTooCostly): // it is left to the evaluator, and the user's own limits
	case e.Op == ir.OpShares || e.Op == ir.OpAdmit && !s.lenient:
		failAt(e.Span, err)
	}
	return e
}

// constant evaluates an expression that must be known before any input is, as an input's range must.
// The engine cannot do that, since it runs a linked program, and linking needs every input's domain.
func (s *scope) constant(e *ir.Expr) value.Value {
	c := constants{resolver: s.resolver, locals: map[*ir.Var]value.Value{}, known: map[*ir.Def]value.Value{}, open: map[*ir.Def]bool{}, whole: e}
	return c.value(e)
}

type constants struct {
	*resolver
	whole   *ir.Expr
	locals  map[*ir.Var]value.Value
	known   map[*ir.Def]value.Value
	open    map[*ir.Def]bool
	visited int // the items that comprehensions have gone through
}

func (c *constants) value(e *ir.Expr) value.Value {
	switch {
	case e.Op == ir.OpConst:
		return e.Value
	case e.Op == ir.OpLocal:
		return c.locals[e.Var]
	case e.Op == ir.OpName && e.Def.Kind != ir.DefInput && e.Def.Body != nil && !c.open[e.Def]:
		if _, done := c.known[e.Def]; !done {
			c.open[e.Def] = true
			c.known[e.Def] = c.value(e.Def.Body)
			c.open[e.Def] = false
		}
		return c.known[e.Def]
	case e.Op == ir.OpAnd:
		return value.Bool(c.value(e.Args[0]).IsTrue() && c.value(e.Args[1]).IsTrue())
	case e.Op == ir.OpOr:
		return value.Bool(c.value(e.Args[0]).IsTrue() || c.value(e.Args[1]).IsTrue())
	case e.Op == ir.OpEach && len(e.Vars) == 1:
		return c.comprehension(e)
	case !e.Op.IsPrimitive():
		fail(diag.Errorf(c.whole.Span, "this must be a plain constant, which `%s` is not", e.Span.Source()).
			WithHint("use numbers, texts and arithmetic here, not inputs, rolls or calls"))
	}
	args := seqs.Map(e.Args, c.value)
	v, err := c.apply(e, args)
	if err != nil {
		failAt(e.Span, err)
	}
	return v
}

func (c *constants) comprehension(e *ir.Expr) value.Value {
	var items []value.Value
	for _, item := range c.value(e.Args[0]).Items() {
		c.visited++
		if c.visited > constantLimits.Outcomes {
			fail(diag.Errorf(c.whole.Span, "this is too much for a constant: it goes through more than %d items", constantLimits.Outcomes).
				WithHint(smallerConstantHint))
		}
		c.locals[e.Vars[0]] = item
		if c.value(e.Args[1]).IsTrue() {
			items = append(items, c.value(e.Args[2]))
		}
	}
	return value.List(items)
}
