package analysis

// What is wanted of each value.
//
// `mean(fight.cost)` needs only a mean, and `turns + 1 < 4` only on which side of 3 the turns
// lie. So demands are passed backward from each use of a value to its operands, through
// variables and calls, until nothing changes. A demand for moments passes through sums and
// products. A test passes through any operation whose other operands are fixed, and takes that
// operation in: the demand on `turns` above is the test `hole + 1 < 4`.
//
// Demands only grow, and a variable has one for all its uses. Tests that go on growing round
// a loop are widened to a demand for every value, so the search ends.

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/savant/savant/internal/base/budget"
	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/lang/ir"
)

// want is what is wanted of a value: of all of it under "", and of its fields and items under their paths, as in ".pos.1".
type want map[string]ir.Demand

const (
	moments    = ir.ReadsMean | ir.ReadsVariance
	everything = moments | ir.ReadsValues | ir.ReadsAll

	mostTests, mostPathLength = 64, 4
	mostOpened                = 64 // calls in one definition

	stepsPerVisit = 50
)

func wanting(needs ir.Reads) want { return want{"": {Needs: needs}} }

// needs sums up the demands on a value that is changed on the way, so that tests no longer apply.
func (w want) needs() (needs ir.Reads) {
	for _, d := range w {
		needs |= d.Needs | d.IfOpen
		if d.Tests != nil {
			needs |= ir.ReadsValues
		}
	}
	return needs
}

// closely is what is needed of something that a value depends on in any way. Its moments then give bounds.
func closely(needs ir.Reads) ir.Reads {
	if needs&moments != 0 {
		needs |= moments
	}
	return needs | ir.ReadsValues
}

// whole is the demand on a value, for an operation that does not keep its parts apart.
func (w want) whole() ir.Demand {
	if _, hasWhole := w[""]; len(w) > 1 || len(w) == 1 && !hasWhole {
		return ir.Demand{Needs: w.needs() | ir.ReadsValues}
	}
	return w[""]
}

// part is what is wanted of a field or an item.
func (w want) part(name string) want {
	part := want{}
	for path, d := range w {
		if rest, isInside := strings.CutPrefix(path, "."+name); isInside && (rest == "" || rest[0] == '.') {
			part[rest] = d
		}
	}
	if whole := (want{"": w[""]}).needs(); whole != 0 {
		part[""] = joined(part[""], ir.Demand{Needs: whole})
	}
	return part
}

// asPart is what is wanted of the record or the list that a value is a part of.
func (w want) asPart(name string) want {
	outer := want{"." + name: {}}
	for path, d := range w {
		if strings.Count(path, ".") >= mostPathLength {
			return want{"." + name: w.whole()}
		}
		outer["."+name+path] = d
	}
	return outer
}

func joined(a, b ir.Demand) ir.Demand {
	a.Needs, a.IfOpen, a.Share = a.Needs|b.Needs, a.IfOpen|b.IfOpen, cmp.Or(a.Share, b.Share)
	for _, test := range b.Tests {
		if !slices.ContainsFunc(a.Tests, func(known *ir.Expr) bool { return ir.SameCode(known, test) }) {
			a.Tests = append(slices.Clip(a.Tests), test)
		}
	}
	if len(a.Tests) > mostTests {
		a.Needs |= ir.ReadsValues
	}
	if a.Needs&ir.ReadsValues != 0 {
		a.Needs, a.Tests, a.IfOpen = a.Needs|a.IfOpen, nil, 0
	}
	return a
}

// Demands is the result of the demand analysis.
type Demands struct {
	of      map[place]want
	readAt  map[*ir.Var]*ir.Expr
	frames  map[*ir.Def]*frame
	defs    []*ir.Def // callers first
	changed bool
	meter   *budget.Meter // or nil
	// hasGrown marks the assignments that have added to the tests of their own variable.
	hasGrown map[*ir.Expr]bool

	*frame
	accumulators ir.VarSet
	// isPointwise says that one run is being analysed, and not a distribution, so that there are no moments.
	isPointwise bool
	// isSettled says that what is still not wanted never will be. It is computed all the same, and must not fail.
	isSettled bool
}

// place is a variable of a definition, or else the definition's result, or else a call of a process.
type place struct {
	def  *ir.Def
	v    *ir.Var
	call *ir.Expr
}

// frame is what is known of the definition that is being visited.
type frame struct {
	def    *ir.Def
	values Values
	outer  ir.VarSet // the variables that stay the same throughout the statistic or the process
	opened map[*ir.Expr]*ir.Expr
	guards []*ir.Expr // conditions that hold in the code at hand
	opens  bool       // this code may hold a roll, so it pays to look into its calls
}

func newDemands(accumulators ir.VarSet) *Demands {
	return &Demands{
		of: map[place]want{}, readAt: map[*ir.Var]*ir.Expr{}, frames: map[*ir.Def]*frame{}, hasGrown: map[*ir.Expr]bool{},
		accumulators: accumulators,
	}
}

// InProgram analyses a program. What is added to the given accumulators makes no demand on them, so the caller must see to it that
// adding keeps alike what their tests leave alike. If a definition no longer has a use for some field that it had in earlier,
// which may be nil, enough is still wanted of that for `explain` to describe it.
func InProgram(meter *budget.Meter, defs, queries []*ir.Def, accumulators ir.VarSet, earlier *Demands) *Demands {
	ds := newDemands(accumulators)
	ds.meter = meter
	for _, def := range slices.Backward(defs) {
		ds.enlist(def)
		if slices.Contains(queries, def) || !def.Random && len(def.Params) == 0 {
			ds.add(place{def: def}, wanting(everything))
		}
	}
	ds.settle(func() {})
	if earlier != nil {
		for _, def := range defs {
			for path := range earlier.of[place{def: def}] {
				if !ds.of[place{def: def}][path].IsRead() {
					ds.add(place{def: def}, want{path: {Needs: ir.ReadsMean | ir.ReadsValues}})
				}
			}
		}
		ds.settle(func() {})
	}
	ds.isSettled = true
	ds.settle(func() {})
	return ds
}

// Rule is a step of a process: assignments, and expressions whose values are wanted as they are.
type Rule struct {
	Code   []*ir.Expr
	Guards []*ir.Expr // conditions that hold whenever it runs
}

// InProcess analyses the rules of a process.
func InProcess(process *ir.Expr, rules []Rule) *Demands {
	ds := newDemands(nil)
	ds.isPointwise = true
	own := &frame{values: Values{}.record(process), outer: process.Free, opened: map[*ir.Expr]*ir.Expr{}, opens: true}
	ds.settle(func() {
		ds.frame = own
		for _, rule := range rules {
			ds.guards = rule.Guards
			ds.visitAll(rule.Code, wanting(ir.ReadsValues))
		}
	})
	return ds
}

// OfVariable returns the demand on a variable of a definition, which is nil for InProcess.
func (ds *Demands) OfVariable(def *ir.Def, v *ir.Var) ir.Demand {
	return ds.of[place{def: def, v: v}].whole()
}

// OfField returns the demand on one field of the outcome of a call of a process.
func (ds *Demands) OfField(call *ir.Expr, name string) ir.Demand {
	return joined(ir.Demand{}, ds.of[place{call: call}].part(name).whole())
}

// ReadAt returns a place where a variable is wanted as it is, or nil.
func (ds *Demands) ReadAt(v *ir.Var) *ir.Expr { return ds.readAt[v] }

func (ds *Demands) enlist(def *ir.Def) {
	if ds.frames[def] == nil {
		ds.frames[def] = &frame{def: def, values: Values{}.record(def.Body), opened: map[*ir.Expr]*ir.Expr{}, opens: def.Random}
		if ir.Any(def.Body, (*ir.Expr).IsFused) { // a walk is made anew for each call, so it may be steered by the arguments
			ds.frames[def].outer = ir.VarSet(def.Params).Without(ir.Bound(def.Body)...)
		}
		ds.defs, ds.changed = append(ds.defs, def), true
	}
}

func (ds *Demands) settle(visitRoots func()) {
	for ds.changed = true; ds.changed; {
		ds.changed = false
		visitRoots()
		for _, def := range ds.defs {
			ds.frame = ds.frames[def]
			ds.visit(def.Body, ds.wanted(place{def: def}))
		}
	}
}

func (ds *Demands) wanted(at place) want { return maps.Clone(ds.of[at]) }

func (ds *Demands) add(to place, w want) {
	for path, d := range w {
		old, isKnown := ds.of[to][path]
		d = joined(old, d)
		if isKnown && d.Equal(old) {
			continue
		}
		if ds.of[to] == nil {
			ds.of[to] = want{}
		}
		ds.of[to][path], ds.changed = d, true
	}
}

func (ds *Demands) variable(v *ir.Var) place { return place{def: ds.def, v: v} }

func (ds *Demands) visitAll(operands []*ir.Expr, w want) {
	for _, operand := range slices.Backward(operands) {
		ds.visit(operand, w)
	}
}

func (ds *Demands) visit(e *ir.Expr, w want) {
	if ds.meter != nil {
		ds.meter.Spend(stepsPerVisit)
	}
	switch {
	case e.Op == ir.OpCuts, len(e.Free) == 0 && (e.Needs&ir.NeedsChance == 0 || ds.isPointwise):
	case e.Op == ir.OpLocal:
		w = ds.guarded(e, w)
		ds.add(ds.variable(e.Var), w)
		if ds.readAt[e.Var] == nil && w.whole().Needs != 0 {
			ds.readAt[e.Var] = e
		}
	case e.Op == ir.OpAssign:
		ds.visitAssignment(e)
	case e.Op == ir.OpCall || e.Op == ir.OpRepeat && e.Def != nil:
		ds.visitCall(e, w)
	case e.Is(ir.OpBlock, ir.OpSeq, ir.OpVariable):
		ds.visitAll(e.Args, w)
	case e.Is(ir.OpIf, ir.OpWhen):
		ds.visitBranch(e, w)
	case e.Is(ir.OpAnd, ir.OpOr):
		ds.visitBranch(e, wanting(ir.ReadsValues))
	case e.Op == ir.OpGiven:
		ds.visit(e.Args[0], w)
		ds.visit(e.Args[1], wanting(ir.ReadsValues))
	case e.Op == ir.OpProcess:
		for _, state := range e.Process.States {
			ds.add(ds.variable(state), wanting(everything))
		}
		ds.visitAll(e.Args, wanting(everything))
	case e.Op.IsStatistic() && !ds.isPointwise:
		ds.visitStatistic(e, w)
	case e.Op.IsArithmetic() || isCondition(e):
		ds.visitOperation(e, w.whole())
	case ds.isPointwise || !ds.visitParts(e, w): // a state holds a list whole
		needs := w.needs()
		for _, v := range e.Vars {
			needs |= ds.of[ds.variable(v)].needs()
		}
		ds.visitAll(e.Args, wanting(closely(needs)))
	}
}

func (ds *Demands) visitBranch(e *ir.Expr, w want) {
	outer := ds.guards
	for i := len(e.Args) - 1; i > 0; i-- {
		if ds.isPointwise {
			ds.guards = slices.Concat(outer, Guards(e, i))
		}
		ds.visit(e.Args[i], w)
	}
	ds.guards = outer
	ds.visit(e.Args[0], wanting(ir.ReadsValues))
}

// guarded narrows the demand for the very value of a variable to where the guards on it hold, as in `if turns < 5 then table[turns]`.
func (ds *Demands) guarded(read *ir.Expr, w want) want {
	if len(w) != 1 || w[""].Needs == 0 {
		return w
	}
	hole := local(read, ir.Hole)
	test := hole
	for _, guard := range ds.guards {
		if !guard.Free.Has(read.Var) {
			continue
		}
		if condition := ds.values.fixed(Substitute(guard, Values{read.Var: hole}), ds.outer.With(ir.Hole), 0); condition != nil {
			test = node(ir.OpIf, read, nil, condition, test, read.NewInt(0))
		}
	}
	if test == hole {
		return w
	}
	return want{"": {Tests: []*ir.Expr{test}}}
}

func (ds *Demands) visitAssignment(e *ir.Expr) {
	if ds.accumulators.Has(e.Var) {
		addends, others := Addends(e.Var, e.Args[0])
		ds.visit(ds.remembered(e, node(ir.OpSeq, e, nil, slices.Concat(addends, others)...)), wanting(ir.ReadsValues))
		return
	}
	target := ds.variable(e.Var)
	tests := len(ds.of[target][""].Tests)
	ds.visit(e.Args[0], ds.wanted(target))
	if len(ds.of[target][""].Tests) > tests {
		if ds.hasGrown[e] { // as in `x = x + 1`, where each round would add more
			ds.add(target, wanting(ir.ReadsValues))
		}
		ds.hasGrown[e] = true
	}
}

// remembered returns the first code that was made to stand for e, so that each round visits the same nodes and variables.
func (ds *Demands) remembered(e, code *ir.Expr) *ir.Expr {
	if ds.opened[e] == nil {
		ds.opened[e] = code
		maps.Copy(ds.values, Values{}.record(code))
	}
	return ds.opened[e]
}

// visitParts passes demands into and out of records and lists, and reports false for any other operation.
func (ds *Demands) visitParts(e *ir.Expr, w want) bool {
	switch {
	case e.Op == ir.OpField:
		ds.visit(e.Args[0], w.asPart(e.Value.Text()))
	case e.Op == ir.OpIndex && e.Args[1].Op == ir.OpConst && e.Args[1].Type.Is(value.KindNumber):
		ds.visit(e.Args[0], w.asPart(e.Args[1].Value.String()))
	case e.Op == ir.OpRecord:
		for i, name := range e.Shape.Names {
			ds.visit(e.Args[i], w.part(name))
		}
	case e.Op == ir.OpList:
		for i, item := range e.Args {
			ds.visit(item, w.part(strconv.Itoa(i+1)))
		}
	default:
		return false
	}
	return true
}

func (ds *Demands) visitStatistic(e *ir.Expr, w want) {
	for _, v := range e.Free { // it does not range over the variables from outside
		ds.add(ds.variable(v), wanting(closely(w.needs())))
	}
	defer func(outer ir.VarSet, opens bool) { ds.outer, ds.opens = outer, opens }(ds.outer, ds.opens)
	subject := e.Args[0]
	ds.outer, ds.opens = subject.Free.Without(ir.Bound(subject)...), subject.Random
	switch e.Op {
	case ir.OpMean:
		ds.visit(subject, wanting(ir.ReadsMean))
	case ir.OpVariance, ir.OpStdDev:
		ds.visit(subject, wanting(moments))
	case ir.OpLeast, ir.OpMost:
		ds.visit(subject, wanting(ir.ReadsValues|ir.ReadsAll))
	default:
		ds.visitAll(e.Args, wanting(ir.ReadsValues))
	}
	if e.Op != ir.OpQuantile || len(e.Args[1].Free) > 0 || ds.fixed(e.Args[1]) == nil {
		return
	}
	if field := risingWith(subject); field.Op == ir.OpField && field.Args[0].CallsProcess() {
		ds.visit(field, want{"": {Needs: ir.ReadsValues, Share: e.Args[1]}})
	}
}

// risingWith returns the part of e that it is a rising affine function of, and whose quantiles therefore give its own.
func risingWith(e *ir.Expr) *ir.Expr {
	rolled := e.SoleRandom()
	if len(e.Args) != 2 || rolled < 0 {
		return e
	}
	hole := refreshed(e.WithArg(rolled, local(e, ir.Hole)))
	form := Linearise(hole, ir.VarSet{ir.Hole})
	if factor, isConstant := form.Constant(ir.Hole); !isConstant || factor.Cmp(num.Num{}) <= 0 {
		return e
	}
	return risingWith(e.Args[rolled])
}

func (ds *Demands) visitCall(e *ir.Expr, w want) {
	if e.Op == ir.OpRepeat && !ds.isPointwise { // it may be rolled anywhere
		w = wanting(everything &^ ir.ReadsAll)
	} else if e.Op == ir.OpRepeat {
		w = wanting(ir.ReadsValues)
	}
	if e.Def.IsProcess() {
		ds.add(place{call: e}, w)
		ds.visitAll(e.Args, wanting(closely(w.needs())))
		return
	}
	if len(e.Args) == 0 && (!e.Def.Random || ds.isPointwise) {
		return
	}
	// A call is looked into where that leaves the calls of processes as they are, since its arguments may be fixed here.
	if ds.opens && (ds.isPointwise || !e.Def.Random) && ds.opened[e] == nil && len(ds.opened) < mostOpened && len(e.Args) > 0 {
		ds.open(e)
	}
	if code := ds.opened[e]; code != nil {
		ds.visit(code, w)
		return
	}
	ds.add(place{def: e.Def}, w.closed())
	ds.enlist(e.Def)
	for i, arg := range e.Args {
		ds.visit(arg, ds.wanted(place{def: e.Def, v: e.Def.Params[i]}).closed())
	}
}

// closed is what is wanted across a call, where the variables that a test reads are out of reach.
func (w want) closed() want {
	closed := want{}
	for path, d := range w {
		if slices.ContainsFunc(d.Tests, func(test *ir.Expr) bool { return len(test.Free) > 1 }) {
			d = joined(d, ir.Demand{Needs: ir.ReadsValues})
		}
		closed[path] = d
	}
	return closed
}

// open gives a call the code that it runs, in which the arguments are the call's own nodes.
func (ds *Demands) open(call *ir.Expr) {
	code := opened(call)
	if code == nil {
		return
	}
	for i, arg := range call.Args {
		code.Args[i].Args[0] = arg
	}
	ds.remembered(call, code)
}
