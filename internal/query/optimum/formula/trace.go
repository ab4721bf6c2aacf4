package formula

// The tracer runs a program on symbols. Under a condition that it cannot decide, it runs both arms and merges them.
// What depends on one unknown at most is left to the engine, value by value.

import (
	"context"
	"maps"
	"slices"

	"github.com/savant/savant/internal/base/budget"
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/engine/eval"
	"github.com/savant/savant/internal/lang/ir"
	"github.com/savant/savant/internal/lang/prim"
)

type tracer struct {
	graph
	ctx      context.Context
	program  *ir.Program
	options  eval.Options
	prims    prim.Context
	unknowns []*node

	defined   map[*ir.Def]*node
	applied   map[application]*node
	machines  map[*ir.Expr]*eval.Machine
	calls     map[*ir.Def]int   // for each call under way, the conditions that were undecided when it began
	hiding    map[*ir.Expr]bool // the expressions whose parts are being looked for
	undecided int
	depth     int
	steps     int
}

// scope holds the values of variables.
type scope map[*ir.Var]*node

// Past these, the rest of a program is opaque.
const (
	mostSteps = 500_000
	mostDepth = 500
)

func (t *tracer) value(e *ir.Expr, s scope) *node {
	t.prims.Meter.Spend(100)
	t.steps++
	if e.Op == ir.OpConst {
		return t.constant(e.Value)
	}
	if e.Op == ir.OpVariable {
		return t.unknowns[e.Index]
	}
	if e.Op == ir.OpLocal && s[e.Var] != nil {
		return s[e.Var]
	}
	n := t.byEngine(e, s)
	if n == nil && t.steps < mostSteps {
		n = t.open(e, s)
	}
	if n == nil {
		n = t.hidden(e, s)
	}
	return n
}

// open returns nil for what the tracer cannot follow.
func (t *tracer) open(e *ir.Expr, s scope) *node {
	switch {
	case e.Op == ir.OpCall:
		return t.call(e, s)
	case e.Op == ir.OpIf:
		return t.branch(e, s)
	case e.Op == ir.OpAnd || e.Op == ir.OpOr:
		return t.connective(e, s)
	case e.Op == ir.OpBlock && !e.IsFused():
		inner := maps.Clone(s)
		if !t.run(e.Args[:len(e.Args)-1], inner) {
			return nil
		}
		return t.value(e.Last(), inner)
	case e.Op.IsComprehension() && !e.KeepsFaces:
		return t.comprehension(e, s)
	case e.Op == ir.OpFail:
		return t.constant(failed)
	case e.Op.IsStatistic():
		return t.statistic(e, s)
	case e.Op.IsRoll():
		return t.roll(e, s)
	case e.Op.IsPrimitive() && !e.Op.IsPooled():
		return t.primitive(e, t.values(e.Args, s))
	}
	return nil
}

func (t *tracer) values(exprs []*ir.Expr, s scope) []*node {
	nodes := make([]*node, len(exprs))
	for i, e := range exprs {
		nodes[i] = t.value(e, s)
	}
	return nodes
}

// call also serves an OpRepeat, of which it makes one roll.
func (t *tracer) call(e *ir.Expr, s scope) *node {
	def := e.Def
	if known := t.defined[def]; known != nil {
		return known
	}
	inner := scope{}
	for i, arg := range t.values(e.Args, s) {
		inner[def.Params[i]] = arg
	}
	// Recursion is followed only as long as constants steer it.
	began, isActive := t.calls[def]
	if isActive && t.undecided > began || t.depth == mostDepth {
		return nil
	}
	t.calls[def] = t.undecided
	t.depth++
	result := t.value(def.Body, inner)
	t.depth--
	if !isActive {
		delete(t.calls, def)
	}
	if len(def.Params) == 0 && !def.Random {
		t.defined[def] = result
	}
	return result
}

// condition returns e as a condition, which is opaque if it might be anything else.
func (t *tracer) condition(e *ir.Expr, s scope) *node { return t.asCondition(t.value(e, s)) }

func (g *graph) asCondition(n *node) *node {
	if n.isCondition {
		return n
	}
	c := g.between(g.number(zero), g.number(one), n)
	c.isCondition, c.denominator = true, 1
	return c
}

// under traces something that happens only on a condition.
func (t *tracer) under(c *node, trace func()) {
	if !c.is(true) {
		t.undecided++
		defer func() { t.undecided-- }()
	}
	if !c.is(false) {
		trace()
	}
}

func (t *tracer) branch(e *ir.Expr, s scope) *node {
	c := t.condition(e.Args[0], s)
	var yes, no *node
	t.under(c, func() { yes = t.value(e.Args[1], s) })
	t.under(t.not(c), func() { no = t.value(e.Args[2], s) })
	return t.choose(c, yes, no)
}

func (t *tracer) connective(e *ir.Expr, s scope) *node {
	first := t.condition(e.Args[0], s)
	result := first
	if e.Op == ir.OpAnd {
		t.under(first, func() { result = t.and(first, t.condition(e.Args[1], s)) })
	} else {
		t.under(t.not(first), func() { result = t.or(first, t.condition(e.Args[1], s)) })
	}
	return result
}

// run carries out statements, and reports whether it could.
func (t *tracer) run(statements []*ir.Expr, s scope) bool {
	for _, e := range statements {
		followed := true
		switch e.Op {
		case ir.OpAssign:
			s[e.Var] = t.value(e.Args[0], s)
		case ir.OpSeq:
			followed = t.run(e.Args, s)
		case ir.OpWhen:
			followed = t.runEither(t.condition(e.Args[0], s), e.Args[1:2], e.Args[2:], s)
		case ir.OpFor:
			followed = t.each(e, s, func(guard *node) bool { return t.runEither(guard, e.Args[1:], nil, s) })
		default:
			followed = e.Op == ir.OpCuts
		}
		if !followed {
			return false
		}
	}
	return true
}

func (t *tracer) runEither(c *node, yes, no []*ir.Expr, s scope) bool {
	followed, afterYes := true, maps.Clone(s)
	t.under(c, func() { followed = t.run(yes, afterYes) })
	t.under(t.not(c), func() { followed = followed && t.run(no, s) })
	for _, statement := range slices.Concat(yes, no) {
		for _, v := range ir.Bound(statement) {
			switch {
			case afterYes[v] == nil:
			case s[v] == nil:
				s[v] = afterYes[v]
			default:
				s[v] = t.choose(c, afterYes[v], s[v])
				afterYes[v] = s[v]
			}
		}
	}
	return followed
}

// each binds the variables of a loop to each item in turn, and reports whether it could.
func (t *tracer) each(loop *ir.Expr, s scope, body func(guard *node) bool) bool {
	list := t.spread(t.value(loop.Args[0], s))
	if list == nil || list.shape != nil {
		return false
	}
	for i, item := range list.args {
		parts := []*node{item}
		if len(loop.Vars) > 1 {
			tuple := t.spread(item)
			if tuple == nil || !tuple.isWhole() || len(tuple.args) != len(loop.Vars) {
				return false
			}
			parts = tuple.args
		}
		for j, v := range loop.Vars {
			s[v] = parts[j]
		}
		if t.steps > mostSteps || !body(list.guards[i]) {
			return false
		}
	}
	return true
}

func (t *tracer) comprehension(e *ir.Expr, s scope) *node {
	var items, guards []*node
	s = maps.Clone(s)
	followed := t.each(e, s, func(guard *node) bool {
		guard = t.and(guard, t.condition(e.Args[1], s))
		made := t.list(nil, nil, nil)
		t.under(guard, func() {
			made = t.value(e.Args[2], s)
			if e.Op == ir.OpEach {
				made = &node{op: opList, args: []*node{made}, guards: []*node{t.truth(true)}}
			}
		})
		made = t.spread(made)
		if made == nil {
			return false
		}
		for i, item := range made.args {
			items, guards = append(items, item), append(guards, t.and(guard, made.guards[i]))
		}
		return true
	})
	if !followed {
		return nil
	}
	return t.list(nil, items, guards)
}

// hidden returns e as an opaque function of its largest parts that can be traced on their own.
func (t *tracer) hidden(e *ir.Expr, s scope) *node {
	var parts []*node
	for _, v := range e.Free {
		if ir.Bound(e).Has(v) && s[v] != nil {
			parts = append(parts, s[v])
		}
	}
	t.hiding[e] = true
	defer delete(t.hiding, e)
	seen := map[*ir.Def]bool{}
	var search func(e *ir.Expr, s scope, bound ir.VarSet)
	search = func(e *ir.Expr, s scope, bound ir.VarSet) {
		isUnset := func(v *ir.Var) bool { return s[v] == nil || bound.Has(v) }
		switch {
		case len(e.Free) == 0 && len(t.unknownsIn(e)) == 0:
			return
		case !t.hiding[e] && !e.Random && !e.Op.IsStatement() && e.Op != ir.OpRepeat && !e.Op.IsPooled() && !slices.ContainsFunc(e.Free, isUnset):
			parts = append(parts, t.value(e, s))
			return
		}
		for _, arg := range e.Args {
			search(arg, s, bound)
		}
		if e.Def != nil && !seen[e.Def] {
			seen[e.Def] = true
			search(e.Def.Body, scope{}, nil)
		}
	}
	search(e, s, ir.Bound(e))
	n := t.opaque(parts...)
	n.isNumber = e.Type.IsNumeric() || e.Op.IsStatistic()
	if e.Op == ir.OpProb {
		n.args[0], n.args[1] = t.number(zero), t.number(one)
	}
	if e.Random {
		n.rolls = append(n.rolls, n)
	}
	return n
}

func (t *tracer) unknownsIn(e *ir.Expr) (unknowns []int) {
	for i := range t.unknowns {
		if e.Needs&ir.NeedsVariable(i) != 0 {
			unknowns = append(unknowns, i)
		}
	}
	return unknowns
}

// byEngine has the engine work out something costly that depends on one unknown at most, or returns nil.
func (t *tracer) byEngine(e *ir.Expr, s scope) *node {
	unknowns := t.unknownsIn(e)
	if len(unknowns) > 1 || e.Cost < ir.Costly && !e.Random || e.Op == ir.OpRepeat {
		return nil
	}
	var args []*node
	var places []int
	for _, i := range unknowns {
		args, places = append(args, t.unknowns[i]), append(places, i)
	}
	for i, v := range e.Free {
		if s[v] == nil || s[v].op == opSum || s[v].over.total != nil {
			return nil
		}
		args, places = append(args, s[v]), append(places, len(t.unknowns)+i)
	}
	ask := func(query int, cells []value.Value) (eval.Result, bool) {
		m := t.machineFor(e)
		for i, cell := range cells {
			m.Set(places[i], cell)
		}
		result, err := m.Eval(t.ctx, query)
		if budget.IsAbort(err) {
			panic(abort{err})
		}
		return result, err == nil
	}
	if e.Random {
		return t.constantRoll(args, ask)
	}
	return t.tabulated(args, func(cells []value.Value) value.Value {
		if result, answered := ask(0, cells); answered {
			return result.Value
		}
		return failed
	})
}

// abort carries an error out of a trace.
type abort struct{ error }

// machineFor returns a machine whose queries are e and its mean. The variables that e reads follow the unknowns.
func (t *tracer) machineFor(e *ir.Expr) *eval.Machine {
	if m := t.machines[e]; m != nil {
		return m
	}
	refreshed := func(e *ir.Expr) *ir.Expr {
		ir.Refresh(e) // and not ir.Annotate, as the program is read-only
		return e
	}
	program := &ir.Program{Variables: slices.Clone(t.program.Variables), Defs: t.program.Defs}
	var setup []*ir.Expr
	for _, v := range e.Free {
		given := &ir.Expr{Op: ir.OpVariable, Span: e.Span, Type: v.Type, Index: len(program.Variables), Args: []*ir.Expr{ir.Const(e.Span, failed)}}
		setup = append(setup, refreshed(ir.Assign(e.Span, v, refreshed(given))))
		program.Variables = append(program.Variables, v.Name)
	}
	for _, body := range []*ir.Expr{e, refreshed(ir.New(ir.OpMean, e.Span, ir.Number, e))} {
		if len(setup) > 0 {
			body = refreshed(ir.Block(e.Span, setup, body))
		}
		program.Queries = append(program.Queries, &ir.Def{Span: e.Span, Body: body, Type: body.Type, Facts: body.Facts})
	}
	options := t.options
	if e.Random {
		options.Limits.Work = mostWorkOnRoll
	}
	t.machines[e] = eval.New(program, options)
	return t.machines[e]
}
