package eval

import (
	"cmp"
	"strings"

	"github.com/savant/savant/internal/base/diag"
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/lang/ir"
	"github.com/savant/savant/internal/lang/prim"
)

// scalarBody compiles a definition that rolls nothing.
func (c compiler) scalarBody(e *ir.Expr) scalar {
	if e.Op.IsStatistic() {
		return c.scalar(e)
	}
	return remembered(c, e, c.scalar(e))
}

// scalar compiles an expression that rolls nothing, apart from its holes.
func (c compiler) scalar(e *ir.Expr) scalar {
	if hole := c.holes[e]; hole != nil {
		return func() value.Value { return *hole }
	}
	switch c.mode {
	case tracing:
		return c.traced(e)
	case drawing:
		return c.drawn(e)
	}
	return c.plainScalar(e)
}

// plainScalar compiles what is the same in every mode.
func (c compiler) plainScalar(e *ir.Expr) scalar {
	switch e.Op {
	case ir.OpConst:
		v := e.Value
		return func() value.Value { return v }
	case ir.OpLocal:
		return c.local(e)
	case ir.OpCall:
		return c.scalarCall(e)
	case ir.OpVariable:
		variable, fallback := &c.m.variables[e.Index], c.operand(e, 0)
		return func() value.Value {
			if variable.isSet {
				return variable.value
			}
			return fallback()
		}
	case ir.OpIf, ir.OpAnd, ir.OpOr, ir.OpGiven:
		return c.conditional(e)
	case ir.OpBlock:
		last := len(e.Args) - 1
		run, result := c.actions(e.Args[:last]), c.operand(e, last)
		return func() value.Value {
			run()
			return result()
		}
	case ir.OpEach, ir.OpEachJoin:
		if e.KeepsFaces {
			return c.comprehensionWithFaces(e)
		}
		return c.comprehension(e)
	case ir.OpFail:
		return c.failure(e)
	case ir.OpRepeat:
		return c.repeatable(e)
	}
	if e.Op.IsStatistic() {
		return remembered(c, e, c.statistic(e))
	}
	return c.primitive(e)
}

func (c compiler) local(e *ir.Expr) scalar {
	slot := c.slot(e.Var)
	if !e.Var.Lazy || e.Unchecked {
		return func() value.Value { return *slot }
	}
	return func() value.Value {
		if failure, failed := slot.Opaque().(fault); failed {
			panic(failure.Error)
		}
		return *slot
	}
}

// fault stands in for a named roll that could not be made, until it is read.
type fault struct{ *diag.Error }

func (f fault) Hash() uint64   { return uint64(f.Span.Start) }
func (f fault) String() string { return f.Message }
func (f fault) Cmp(other value.Opaque) int {
	g := other.(fault)
	return cmp.Or(cmp.Compare(f.Span.Start, g.Span.Start), strings.Compare(f.Message, g.Message))
}

// apply computes a primitive in full.
func (m *Machine) apply(e *ir.Expr, args ...value.Value) value.Value {
	m.at = e
	if m.options.doubt != nil && mayBeRefused(e, args) {
		m.options.doubt.Store(true)
	}
	result := must(m.prims.Apply(e, args))
	if !result.IsExact() {
		m.noteUndecided(e, args, result)
	}
	return result
}

func (c compiler) primitive(e *ir.Expr) scalar {
	if quick := c.arithmetic(e); quick != nil {
		return quick
	}
	if quick := c.collection(e); quick != nil {
		return quick
	}
	m, operands := c.m, c.operands(e)
	return func() value.Value {
		var room [4]value.Value
		return m.apply(e, evaluate(room[:0], operands)...)
	}
}

// undecidedBy returns what hangs on a condition that is neither true nor false.
func undecidedBy(e *ir.Expr, condition value.Value) value.Value {
	switch {
	case condition.Absorbs():
		return condition
	case !isUndecided(condition):
		panic(prim.NotACondition(e, condition))
	}
	return value.Unknown(condition.Reason())
}

func isUndecided(v value.Value) bool {
	return v.Kind() == value.KindMaybe || v.Kind() == value.KindUnknown
}
