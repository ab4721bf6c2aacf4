package eval

// A question about the distribution of one run of a process is put in terms of one
// sum of its fields, such as `gold + 50 * turns`. That sum is left to package reward.
// All else that the question reads tells the process's ends apart.

import (
	"cmp"
	"math"
	"slices"

	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/engine/process"
	"github.com/savant/savant/internal/lang/analysis"
	"github.com/savant/savant/internal/lang/ir"
)

// sumQuestion is such a question. Its expressions read the process's own variables.
type sumQuestion struct {
	*onlyRun
	terms []analysis.Term
	rest  *ir.Expr // is added to the sum at the end
	// yes and no say how a run counts. One that is neither is ruled out by a `given`.
	yes, no *ir.Expr
	// sum is read by yes and no, which only compare it with the cuts, or else by outcome, which never falls as it rises.
	sum     *ir.Var
	cuts    []*ir.Expr
	outcome *ir.Expr
}

func (q *sumQuestion) wholeSum() *ir.Expr {
	return analysis.Affine{Terms: q.terms, Rest: q.rest}.Expr()
}

func (r *onlyRun) fields() ir.VarSet {
	return ir.VarSet(r.process.Process.States).With(r.process.Process.Turns)
}

func (r *onlyRun) isFixed(e *ir.Expr) bool { return !e.Random && len(e.Free.Without(r.free...)) == 0 }

func (r *onlyRun) hasFixedFactors(form analysis.Affine) bool {
	return form.Terms != nil && !slices.ContainsFunc(form.Terms, func(t analysis.Term) bool { return !r.isFixed(t.Factor) })
}

func (r *onlyRun) flattened() *ir.Expr {
	return ir.Annotated(ir.Clone(analysis.Flatten(ir.Annotated(r.subject), r.fields())))
}

// whereGiven returns a copy of a roll in which result takes the place of its value, and is false where its `given` fails.
func whereGiven(roll *ir.Expr, result func(*ir.Expr) *ir.Expr) *ir.Expr {
	roll = ir.Clone(roll)
	given := findGiven(roll)
	if given == nil {
		return ir.Annotated(result(roll))
	}
	*given = *ir.New(ir.OpIf, given.Span, ir.Bool, given.Args[1], result(given.Args[0]), ir.Const(given.Span, value.Bool(false)))
	return ir.Annotated(roll)
}

func constantly(truth bool) func(*ir.Expr) *ir.Expr {
	return func(e *ir.Expr) *ir.Expr { return ir.Const(e.Span, value.Bool(truth)) }
}

// valueQuestion returns nil unless the roll is a sum of fields or, if mayRise, a function of one that never falls.
func (r *onlyRun) valueQuestion(mayRise bool) *sumQuestion {
	roll := r.flattened()
	if roll.Random || roll.Op == ir.OpBlock {
		return nil
	}
	q := &sumQuestion{onlyRun: r, sum: &ir.Var{Span: roll.Span, Type: ir.Number}}
	q.yes, q.no = whereGiven(roll, constantly(true)), whereGiven(roll, constantly(false))
	if roll.Op == ir.OpGiven {
		roll = roll.Args[0]
	}
	totals := process.Totals(r.process)
	for core := roll; ; {
		form := analysis.Linearise(core, totals)
		isSum := roll.Type.Is(value.KindNumber) && form.IsPure() && (form.Terms == nil || r.hasFixedFactors(form))
		if inner := analysis.Rising(core, r.isFixed); !isSum && mayRise && inner >= 0 {
			core = core.Args[inner]
			continue
		}
		q.rest = new(*core)
		if isSum {
			q.terms, q.rest = form.Terms, cmp.Or(form.Rest, ir.Const(core.Span, value.Int(0)))
		}
		q.rest = ir.Annotated(ir.Clone(q.rest))
		*core = *ir.Local(core.Span, q.sum)
		q.outcome = ir.Annotated(roll)
		return q
	}
}

// threshold is a comparison of a sum of totals, times a factor, with a fixed number.
type threshold struct {
	comparison   *ir.Expr
	terms        []analysis.Term
	factor, rest *ir.Expr
}

// cut returns the value of the sum at which the comparison changes.
func (t threshold) cut() *ir.Expr {
	at := t.comparison.Span
	return ir.Annotated(ir.Clone(ir.New(ir.OpDiv, at, ir.Number, ir.New(ir.OpNeg, at, ir.Number, t.rest), t.factor)))
}

func (t threshold) sharesSum(other threshold) bool {
	return slices.EqualFunc(t.terms, other.terms, func(a, b analysis.Term) bool { return a.Var == b.Var && ir.SameCode(a.Factor, b.Factor) })
}

func (r *onlyRun) thresholdsIn(roll *ir.Expr) (found []threshold) {
	totals := process.Totals(r.process)
	ir.Walk(roll, func(e *ir.Expr) bool {
		if e.Op != ir.OpCompare {
			return !e.Op.IsStatistic()
		}
		form := analysis.Difference(e, totals)
		one := ir.Const(e.Span, value.Int(1))
		t := threshold{e, form.Terms, one, cmp.Or(form.Rest, ir.Const(e.Span, value.Int(0)))}
		if !r.hasFixedFactors(form) || !r.isFixed(t.rest) {
			return true
		}
		if len(t.terms) == 1 {
			t.terms, t.factor = []analysis.Term{{Var: t.terms[0].Var, Factor: one}}, t.terms[0].Factor
		}
		found = append(found, t)
		return false
	})
	return found
}

// chanceQuestion returns the question whose sum is that of the i-th threshold in the roll.
func (r *onlyRun) chanceQuestion(i int) *sumQuestion {
	roll := r.flattened()
	thresholds := r.thresholdsIn(roll)
	at, zero := roll.Span, ir.Const(roll.Span, value.Int(0))
	q := &sumQuestion{onlyRun: r, terms: thresholds[i].terms, rest: zero, sum: &ir.Var{Span: at, Type: ir.Number}}
	for _, t := range thresholds {
		if t.sharesSum(thresholds[i]) {
			scaled := ir.New(ir.OpMul, at, ir.Number, ir.Local(at, q.sum), t.factor)
			t.comparison.Args = []*ir.Expr{ir.New(ir.OpAdd, at, ir.Number, scaled, t.rest), zero}
			q.cuts = append(q.cuts, t.cut())
		}
	}
	q.yes = whereGiven(roll, func(e *ir.Expr) *ir.Expr { return e })
	q.no = whereGiven(roll, func(e *ir.Expr) *ir.Expr { return ir.New(ir.OpNot, e.Span, ir.Bool, e) })
	return q
}

// chanceSolver compiles a chance for its bounds. The sum is the one with the farthest threshold, as the others must join the state.
// It returns nil if the roll has no threshold on a total.
func (c compiler) chanceSolver(r *onlyRun) func() *sumSolver {
	var cuts []scalar
	var chances []func() *sumSolver
	for i, t := range r.thresholdsIn(r.flattened()) {
		cuts = append(cuts, c.scalar(t.cut()))
		chances = append(chances, compiledLate(func() func() *sumSolver { return c.sumSolver(r.chanceQuestion(i)) }))
	}
	if cuts == nil {
		return nil
	}
	return func() *sumSolver {
		best, farthest := 0, 0.0
		for i, cut := range cuts {
			x, _ := cut().Num()
			if size := math.Abs(x.Guess().Float64()); size > farthest {
				best, farthest = i, size
			}
		}
		return chances[best]()
	}
}
