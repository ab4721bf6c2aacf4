package formula

// A tape lists the numbers behind some results, each after its operands.

import (
	"context"
	"math"
	"slices"

	"github.com/savant/savant/internal/base/budget"
	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/engine/eval"
	"github.com/savant/savant/internal/lang/ir"
	"github.com/savant/savant/internal/lang/prim"
)

// Place is a number's position on a tape.
type Place int32

// Tape is a question as a function of totals. It serves one goroutine.
type Tape struct {
	Totals []*Total
	// Constraints are all 0 or more wherever the condition holds.
	Constraints []Place
	Condition   Place
	Goals       []Place // the other queries, each turned so that more is better

	code     []instruction
	ranges   []Interval
	ofTotal  []Place
	all      []Place
	favoured []float64
	factors  []factor
	weights  []float64 // the rest is room for passes over the code
	blame    []float64
	isMarked []bool
}

type instruction struct {
	op      op
	args    []Place
	weights []float64 // of an opSum
	// within is the value of an opConst, and the constant of an opSum.
	within Interval
	total  int // of an opTotal
	lookup *lookup
	grain  float64 // it is a multiple of this; 0 if no such number is known
}

// Trace finds the structure of a program whose first query is a condition. The others are goals, of which more is
// better, or less where least says so. unknowns holds the values of each of the program's variables.
func Trace(ctx context.Context, program *ir.Program, unknowns [][]value.Value, least []bool, options eval.Options) (tape *Tape, err error) {
	defer func() {
		switch problem := recover().(type) {
		case nil:
		case abort:
			err = problem.error
		case *budget.Stop:
			err = problem
		default:
			panic(problem)
		}
	}()
	const bits = 96
	t := &tracer{
		graph: graph{
			nodes: map[string]*node{}, leaves: map[uint64][]*node{}, totals: map[string]*Total{},
			forms: map[*node]*linearForm{}, means: map[*node]*node{},
		},
		ctx: ctx, program: program, options: options,
		prims:   prim.Context{Meter: budget.NewMeter(ctx, options.Limits, nil), Bits: bits},
		defined: map[*ir.Def]*node{}, machines: map[*ir.Expr]*eval.Machine{}, calls: map[*ir.Def]int{}, hiding: map[*ir.Expr]bool{},
		applied: map[application]*node{},
	}
	for i, values := range unknowns {
		t.sizes = append(t.sizes, len(values))
		t.unknowns = append(t.unknowns, t.table(source{unknown: i + 1}, values))
	}
	w := &writer{graph: &t.graph, Tape: &Tape{}, places: map[*node]Place{}, constrained: map[*node]bool{}}
	condition := t.condition(program.Queries[0].Body, scope{})
	w.constrain(condition)
	for i, query := range program.Queries[1:] {
		goal := t.value(query.Body, scope{})
		if !goal.isNumber {
			goal = t.between(t.constant(failed), t.constant(failed), goal)
		}
		if least[i] {
			goal = t.neg(goal)
		}
		w.Goals = append(w.Goals, w.place(goal))
	}
	return w.finished(), nil
}

// writer puts nodes on a tape.
type writer struct {
	*graph
	*Tape
	places      map[*node]Place
	constrained map[*node]bool
}

func (w *writer) finished() *Tape {
	w.Condition = w.emit(instruction{op: opOpaque, args: slices.Concat(slices.Repeat([]Place{w.place(w.constant(failed))}, 2), w.Constraints)})
	count := len(w.code)
	w.ranges, w.weights, w.blame, w.isMarked = make([]Interval, count), make([]float64, count), make([]float64, count), make([]bool, count)
	for at := range count {
		w.all = append(w.all, Place(at))
	}
	return w.Tape
}

func (w *writer) emit(in instruction) Place {
	w.code = append(w.code, in)
	return Place(len(w.code) - 1)
}

// constrain splits a condition into constraints, which are linear where they can be.
func (w *writer) constrain(c *node) {
	if w.constrained[c] {
		return
	}
	w.constrained[c] = true
	switch {
	case c.is(true):
	case c.op == opMin:
		w.constrain(c.args[0])
		w.constrain(c.args[1])
	case c.op == opAtLeast:
		w.Constraints = append(w.Constraints, w.place(c.args[0]))
	case c.op == opAbove:
		w.Constraints = append(w.Constraints, w.place(c.args[0]), w.place(w.sub(c, w.number(one))))
	case c.over.total == nil || !w.constrainTotal(c):
		w.Constraints = append(w.Constraints, w.place(w.sub(c, w.number(one))))
	}
}

// constrainTotal holds a total between the first and the last of its values at which a condition may hold.
// It reports whether that says all.
func (w *writer) constrainTotal(c *node) bool {
	first := slices.IndexFunc(c.cells, func(cell value.Value) bool { return !cell.IsFalse() })
	last := len(c.cells) - 1
	for c.cells[last].IsFalse() {
		last--
	}
	total := []Place{w.totalPlace(c.over.total)}
	if first > 0 {
		w.Constraints = append(w.Constraints, w.emit(instruction{op: opSum, args: total, weights: []float64{1}, within: Point(float64(-first)), grain: 1}))
	}
	if last < len(c.cells)-1 {
		w.Constraints = append(w.Constraints, w.emit(instruction{op: opSum, args: total, weights: []float64{-1}, within: Point(float64(last)), grain: 1}))
	}
	return !slices.ContainsFunc(c.cells[first:last+1], func(cell value.Value) bool { return !cell.IsTrue() })
}

func (w *writer) totalPlace(total *Total) Place {
	i := slices.Index(w.Totals, total)
	if i < 0 {
		i = len(w.Totals)
		w.Totals, w.ofTotal = append(w.Totals, total), append(w.ofTotal, w.emit(instruction{op: opTotal, total: i}))
	}
	return w.ofTotal[i]
}

// place puts a number on the tape, unless it is there.
func (w *writer) place(n *node) Place {
	if known, isPlaced := w.places[n]; isPlaced {
		return known
	}
	in := instruction{op: n.op}
	switch {
	case n.op == opConst:
		in.within = anything
		if x, isNumber := numberIn(n.value); isNumber {
			in.within = Enclosing(x).coarse()
		}
	case n.over.total != nil:
		in.args, in.lookup = []Place{w.totalPlace(n.over.total)}, newLookup(n.cells)
	case n.op == opSum || n.op == opTable:
		in = w.sumOf(w.linear(n))
	case n.op == opOpaque:
		in.args = w.appendParts([]Place{w.place(n.args[0]), w.place(n.args[1])}, n.args[2:])
	case !n.isNumber:
		anything := w.place(w.constant(failed))
		in = instruction{op: opOpaque, args: w.appendParts([]Place{anything, anything}, slices.Concat(n.args, n.guards))}
	default:
		for _, arg := range n.args {
			in.args = append(in.args, w.place(arg))
		}
		if n.op == opIf {
			in.args = append(in.args, w.place(w.difference(n.args[1], n.args[2])))
		}
	}
	if n.denominator != 0 {
		in.grain = 1 / float64(n.denominator)
	}
	w.places[n] = w.emit(in)
	return w.places[n]
}

func (w *writer) sumOf(form *linearForm) instruction {
	in := instruction{op: opSum, within: Enclosing(form.constant)}
	term := func(weight num.Num, p Place) {
		if math.Abs(weight.Float64()) < tiny {
			weight, p = one, w.emit(instruction{op: opMul, args: []Place{w.place(w.number(weight)), p}})
		}
		in.args, in.weights = append(in.args, p), append(in.weights, weight.Float64())
	}
	for i, total := range form.totals {
		term(form.scales[i], w.totalPlace(total))
		in.within = in.within.plus(Interval{-total.slack, total.slack})
	}
	for _, total := range form.failures {
		term(one, w.emit(instruction{op: opFails, args: []Place{w.totalPlace(total)}}))
	}
	for i, other := range form.others {
		term(form.weights[i], w.place(other))
	}
	return in
}

// appendParts appends numbers that between them settle the values of some nodes.
func (w *writer) appendParts(places []Place, nodes []*node) []Place {
	for _, n := range nodes {
		switch n.op {
		case opConst:
		case opTable:
			places = append(places, w.place(w.identities(n, value.NewTable(2), func(v value.Value) value.Value { return v })))
		default:
			places = append(places, w.place(n))
		}
	}
	return places
}

// Len returns the number of instructions, to which the work of a pass is proportional.
func (t *Tape) Len() int { return len(t.code) }

// Grain returns a number of which that at a place is always a multiple, or 0 if none is known.
func (t *Tape) Grain(p Place) float64 { return t.code[p].grain }

// IsFormula reports whether the tape can work out the number at a place from the totals.
func (t *Tape) IsFormula(p Place) bool {
	isFormula := true
	t.visit(p, func(at Place) bool {
		isFormula = isFormula && (at == t.Condition || t.code[at].op != opOpaque && t.code[at].op != opMean)
		return isFormula
	})
	return isFormula
}

// Behind returns the places that the number at one is worked out from, in order, and the unknowns that it depends on.
func (t *Tape) Behind(p Place) (places []Place, unknowns []int) {
	t.visit(p, func(at Place) bool {
		places = append(places, at)
		if t.code[at].op != opTotal {
			return true
		}
		for unknown, column := range t.Totals[t.code[at].total].Columns {
			if column != nil && !slices.Contains(unknowns, unknown) {
				unknowns = append(unknowns, unknown)
			}
		}
		return false
	})
	slices.Reverse(places)
	return places, unknowns
}

// AppendKey appends what settles the value at a place, after [Tape.Evaluate] has been given one value for each total.
func (t *Tape) AppendKey(key []float64, p Place) []float64 {
	t.visit(p, func(at Place) bool {
		r := t.ranges[at]
		if r.Lo == r.Hi {
			key = append(key, r.Lo)
		} else {
			key = append(key, math.Inf(1))
		}
		return r.Lo != r.Hi
	})
	return key
}

// visit calls enter once on a place and, where it returns true, on the operands.
func (t *Tape) visit(p Place, enter func(Place) bool) {
	t.isMarked[p] = true
	for at := p; at >= 0; at-- {
		if t.isMarked[at] && enter(at) {
			for _, arg := range t.code[at].args {
				t.isMarked[arg] = true
			}
		}
		t.isMarked[at] = false
	}
}
