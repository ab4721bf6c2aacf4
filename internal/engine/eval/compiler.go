package eval

import (
	"slices"

	"github.com/savant/savant/internal/base/seqs"
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/lang/ir"
)

// mode is what compiled code does besides computing.
type mode int

const (
	exactly    mode = iota
	tracing         // it records its steps, for Explain
	estimating      // its statistics are sampled
	drawing         // it rolls at random, so that even random code is a scalar
)

// compiler compiles the code of one definition.
type compiler struct {
	*frame
	m       *Machine
	mode    mode
	opening int // the calls around this code that have been opened
}

// frame is the slots of one definition. Its calls all share them: a recursive call saves and restores them.
type frame struct {
	slots map[*ir.Var]*value.Value
	all   []*value.Value
	// holes holds the random operands that the code being compiled reads from a slot, one outcome at a time.
	holes map[*ir.Expr]*value.Value
	// playing is the process whose turn is compiled as plain code, if the definition is one.
	playing *ir.Expr
}

func (m *Machine) newCompiler(mode mode) compiler {
	return compiler{frame: &frame{slots: map[*ir.Var]*value.Value{}, holes: map[*ir.Expr]*value.Value{}}, m: m, mode: mode}
}

// in returns the compiler for the same slots and another mode.
func (c compiler) in(mode mode) compiler {
	c.mode = mode
	return c
}

func (f *frame) newSlot() *value.Value {
	f.all = append(f.all, new(value.Value))
	return f.all[len(f.all)-1]
}

func (f *frame) slot(v *ir.Var) *value.Value {
	if f.slots[v] == nil {
		f.slots[v] = f.newSlot()
	}
	return f.slots[v]
}

// layout is the slots of some variables, whose values can be stored as a tuple.
type layout []*value.Value

func (f *frame) layout(vars []*ir.Var) layout {
	return seqs.Map(vars, f.slot)
}

// load puts a tuple's values in the slots.
func (l layout) load(tuple []value.Value) {
	for i, slot := range l {
		*slot = tuple[i]
	}
}

// store appends the slots' values to tuple.
func (l layout) store(tuple []value.Value) []value.Value {
	for _, slot := range l {
		tuple = append(tuple, *slot)
	}
	return tuple
}

// operand compiles e's i-th operand, and lifts it out if it changes less often than e.
func (c compiler) operand(e *ir.Expr, i int) scalar { return c.reader(e, i).compute }

// reader is a compiled operand whose value may be at hand, as that of a constant, a variable or a cache is.
type reader struct {
	isReady *bool
	slot    *value.Value
	compute scalar
}

// read is compute, without the call if it is not needed.
func (r reader) read() value.Value {
	if *r.isReady {
		return *r.slot
	}
	return r.compute()
}

// Nothing writes to these.
var always, never = true, false

func (c compiler) reader(e *ir.Expr, i int) reader {
	r := c.plainReader(e, i)
	if c.m.options.doubt != nil {
		return reader{&never, nil, c.m.watchedOperand(e, i, r.compute)}
	}
	return r
}

func (c compiler) plainReader(e *ir.Expr, i int) reader {
	operand := e.Args[i]
	compute := c.scalar(operand)
	switch {
	case c.holes[operand] != nil:
		return reader{&always, c.holes[operand], compute}
	case c.mode == tracing || operand.Random:
	case c.m.recursInSweep(e, operand):
		return c.m.cachedReader(operand.Needs, c.m.rememberedBySettings(operand.Needs, compute))
	case isInvariant(e, i):
		return c.m.cachedReader(operand.Needs, compute)
	case operand.Op == ir.OpConst:
		return reader{&always, &operand.Value, compute}
	case operand.Op == ir.OpLocal && !operand.Var.Lazy:
		return reader{&always, c.slot(operand.Var), compute}
	case operand.IsBareCall():
		f := c.m.scalarFunction(operand.Def, c.mode)
		return reader{&f.valid, &f.cached, compute}
	}
	return reader{&never, nil, compute}
}

// cachedReader is cached for a value.
func (m *Machine) cachedReader(needs ir.Needs, compute scalar) reader {
	var kept struct {
		value value.Value
		valid bool
	}
	m.watch(needs, &kept.valid)
	return reader{&kept.valid, &kept.value, func() value.Value {
		if !kept.valid {
			kept.value, kept.valid = compute(), true
		}
		return kept.value
	}}
}

func (c compiler) operands(e *ir.Expr) []scalar {
	operands := make([]scalar, len(e.Args))
	for i := range e.Args {
		operands[i] = c.operand(e, i)
	}
	return operands
}

// evaluate appends the operands' values to values.
func evaluate(values []value.Value, operands []scalar) []value.Value {
	for _, operand := range operands {
		values = append(values, operand())
	}
	return values
}

// compiledLate returns code that is compiled when it first runs.
func compiledLate[T any](compile func() func() T) func() T {
	var code func() T
	return func() T {
		if code == nil {
			code = compile()
		}
		return code()
	}
}

func (l layout) fill(v value.Value) {
	for _, slot := range l {
		*slot = v
	}
}

func (l layout) holdsTail() bool {
	return slices.ContainsFunc(l, func(slot *value.Value) bool { return slot.HoldsTail() })
}
