package eval

import (
	"slices"
	"strings"

	"github.com/savant/savant/internal/base/budget"
	"github.com/savant/savant/internal/base/diag"
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/lang/ir"
	"github.com/savant/savant/internal/prob/dist"
)

type functionKey struct {
	def  *ir.Def
	mode mode
}

// function is a compiled definition, whose result is a value or a distribution.
type function[T any] struct {
	compiler
	def     *ir.Def
	compile func(compiler, *ir.Expr) func() T
	params  layout
	body    func() T // nil until the first call

	stack   int // the bytes that a recursive call takes
	running bool
	open    *value.Table // the arguments of the recursive calls so far
	isOpen  []bool       // for each, whether that call is still running

	cached T // the result of a definition with no parameters
	valid  bool
}

func (m *Machine) scalarFunction(def *ir.Def, mode mode) *function[value.Value] {
	if mode == drawing && !def.Random || mode == estimating && def.Needs&ir.NeedsChance == 0 {
		mode = exactly
	}
	return lookUp(m, m.scalars, functionKey{def, mode}, compiler.scalarBody)
}

func (m *Machine) rollingFunction(def *ir.Def) *function[*dist.Dist] {
	return lookUp(m, m.rollings, functionKey{def, exactly}, compiler.rollingBody)
}

func lookUp[T any](m *Machine, functions map[functionKey]*function[T], key functionKey, compile func(compiler, *ir.Expr) func() T) *function[T] {
	if functions[key] == nil {
		functions[key] = newFunction(m, key.def, key.mode, compile)
	}
	return functions[key]
}

func newFunction[T any](m *Machine, def *ir.Def, mode mode, compile func(compiler, *ir.Expr) func() T) *function[T] {
	f := &function[T]{compiler: compiler{m: m, mode: mode}, def: def, compile: compile}
	if len(def.Params) == 0 {
		m.watch(def.Needs, &f.valid)
	}
	return f
}

// caller compiles a call of f, given its arguments.
func (f *function[T]) caller(site *ir.Expr, args []scalar) func() T {
	if len(args) == 0 && f.mode != drawing {
		return func() T {
			if f.valid {
				return f.cached
			}
			return f.result(site)
		}
	}
	return func() T {
		var room [4]value.Value
		return f.call(site, evaluate(room[:0], args))
	}
}

// result returns the result of a definition with no parameters.
func (f *function[T]) result(site *ir.Expr) T {
	if !f.valid {
		f.cached = f.call(site, nil)
		f.valid = true
	}
	return f.cached
}

func (f *function[T]) prepare() {
	f.compiler = f.m.newCompiler(f.mode)
	f.params = f.layout(f.def.Params)
	if f.def.MayRecurse {
		f.stack = stackFor(f.def)
	}
	f.body = f.compile(f.compiler, f.def.Body)
}

// mostStack keeps a recursion well short of the stack at which Go ends the process.
const mostStack = 400 << 20

// stackFor estimates the bytes of stack that one call takes at most.
func stackFor(def *ir.Def) int {
	const call, plainNode, randomNode = 1000, 500, 1000
	if def.Random {
		return call + randomNode*ir.Height(def.Body)
	}
	return call + plainNode*ir.Height(def.Body)
}

// scalarCall compiles a call for its value. Most definitions cannot be entered
// while they run, not even through a repeatable roll, and need no guard against it.
func (c compiler) scalarCall(e *ir.Expr) scalar {
	if body := opened(e); body != nil && c.opening < mostOpened {
		c.opening++
		return c.scalar(body)
	}
	f, args := c.m.scalarFunction(e.Def, c.mode), c.operands(e)
	switch {
	case e.Def.MayRecurse || e.Def.Needs&ir.NeedsChance != 0:
		return f.caller(e, args)
	case len(args) == 0:
		return func() value.Value {
			if !f.valid {
				if f.body == nil {
					f.prepare()
				}
				f.cached, f.valid = f.body(), true
			}
			return f.cached
		}
	}
	return func() value.Value {
		if f.body == nil {
			f.prepare()
		}
		var room [4]value.Value
		f.params.load(evaluate(room[:0], args))
		c.m.meter.Spend(1)
		return f.body()
	}
}

func (f *function[T]) call(site *ir.Expr, args []value.Value) T {
	if f.running {
		return f.reenter(site, args)
	}
	if f.body == nil {
		f.prepare()
	}
	f.params.load(args)
	f.running = true
	defer func() { f.running, f.open = false, nil }()
	return f.body()
}

// reenter makes a recursive call.
func (f *function[T]) reenter(site *ir.Expr, args []value.Value) T {
	m := f.m
	m.at = site
	if m.recursion >= m.meter.Recursion {
		budget.Exceed(budget.Recursion, "`%s` calls itself more than %d deep", f.def.Name, m.meter.Recursion)
	}
	if m.stack > mostStack {
		budget.Exceed(budget.Stack, "`%s` calls itself so deep that it needs more than %s", f.def.Name, budget.Size(mostStack))
	}
	m.meter.Spend(5 + len(f.all))
	if f.mode != drawing {
		i := f.openCall(site, args)
		defer func() { f.isOpen[i] = false }()
	}
	saved := layout(f.all).store(make([]value.Value, 0, len(f.all)))
	m.recursion, m.stack = m.recursion+1, m.stack+f.stack
	defer func() {
		m.recursion, m.stack = m.recursion-1, m.stack-f.stack
		layout(f.all[:len(saved)]).load(saved) // code that is compiled late adds slots
	}()
	f.params.load(args)
	return f.body()
}

// openCall records that a call is running, unless one with the same arguments already is.
func (f *function[T]) openCall(site *ir.Expr, args []value.Value) int {
	if f.open == nil {
		f.open, f.isOpen = value.NewTable(len(args)), nil
	}
	i, isNew := f.open.Add(args)
	if isNew {
		f.m.meter.NeedStates(i + 1)
		f.isOpen = append(f.isOpen, false)
	}
	if f.isOpen[i] {
		panic(f.endless(site, slices.Clone(args)))
	}
	f.isOpen[i] = true
	return i
}

func (f *function[T]) endless(site *ir.Expr, args []value.Value) *diag.Error {
	written := make([]string, len(args))
	for i, arg := range args {
		written[i] = f.def.Params[i].Name + " = " + arg.Brief()
	}
	return diag.Errorf(site.Span, "`%s(%s)` calls itself with the same arguments, so it would never finish", f.def.Name, strings.Join(written, ", ")).
		WithHint("a rule that can come back to the same state is a `process`; for a die that is rolled again, see `explode` and `reroll_forever`")
}
