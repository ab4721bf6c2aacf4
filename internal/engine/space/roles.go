package space

// A state that is only added to need not be kept as it is. If no rule reads it,
// it is a total: edges carry what it gains. If the rules and the question only
// test it, one representative stands for all its values beyond a saturation
// point, and a twin serves as the total. A representative serves only while the
// state does not come back. If it does, the work starts again with that side kept whole.

import (
	"slices"

	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/lang/analysis"
	"github.com/savant/savant/internal/lang/ir"
)

// findRoles sets the program's totals and saturations. The first asked of its measures are the question's, and any other is the objective.
func (p *program) findRoles(host Host, process *ir.Expr, asked int) {
	f := newFlow(p)
	if f == nil {
		return
	}
	fields := ir.VarSet(process.Process.States).With(process.Process.Turns)
	added := f.accumulators(fields)
	rules, averaged := f.rules(added), ir.VarSet{}
	for _, measure := range p.measures[:asked] {
		for _, v := range measure.Free.Within(fields).Without(added...) {
			rules = append(rules, analysis.Rule{Code: []*ir.Expr{read(v)}})
		}
	}
	for _, objective := range p.measures[asked:] {
		form := analysis.Linearise(objective, added)
		code := form.Others()
		for _, term := range form.Terms {
			averaged = averaged.With(term.Var)
			if term.Factor.Random || p.countReads(term.Factor) > 0 {
				code = append(code, read(term.Var))
			}
		}
		rules = append(rules, analysis.Rule{Code: code})
	}
	demands := analysis.InProcess(process, rules)
	for _, v := range added {
		byRules, byQuestion := demands.OfVariable(nil, v), process.Process.Demands[slices.Index(fields, v)]
		isMean := byQuestion.Needs == ir.ReadsMean && byQuestion.Tests == nil
		tests := slices.Concat(byRules.Tests, byQuestion.Tests)
		switch {
		case byRules.Needs != 0 || byQuestion.Needs != 0 && !isMean || byQuestion.IfOpen != 0:
		case tests == nil:
			p.totals = p.totals.With(v)
		case !averaged.Has(v):
			partition := analysis.Compile(host, tests).Partition()
			p.saturations[v] = newSaturation(partition)
			if isMean {
				p.addTwin(v, asked)
			}
		}
	}
}

func read(v *ir.Var) *ir.Expr { return ir.Annotated(ir.Local(v.Span, v)) }

// accumulators returns the states that matter, and that the turn only adds to.
func (f *flow) accumulators(states ir.VarSet) ir.VarSet {
	added := states.Within(f.variables)
	for _, at := range f.points {
		if at.target == nil || at.isFirst {
			continue
		}
		isNumber := at.target.Type == nil || at.target.Type.Is(value.KindNumber)
		if at.kind == choosing || !isNumber || analysis.Addend(at.target, at.expr) == nil {
			added = added.Without(at.target)
		}
	}
	return added
}

// rules lists what the process computes, leaving out that the accumulators are added to.
func (f *flow) rules(added ir.VarSet) (rules []analysis.Rule) {
	for _, at := range f.points {
		code := []*ir.Expr{at.expr}
		switch {
		case at.expr == nil:
			continue
		case at.kind == choosing:
			code = append(code, at.legal)
		case at.kind == branching, added.Has(at.target) && at.isFirst:
		case added.Has(at.target):
			code[0] = analysis.Addend(at.target, at.expr)
		default:
			code[0] = ir.Annotated(ir.Assign(at.expr.Span, at.target, at.expr))
		}
		rules = append(rules, analysis.Rule{Code: code})
	}
	return rules
}

// addTwin adds a total that gains all that v does, and has the question's measures read that.
func (p *program) addTwin(v *ir.Var, asked int) {
	twin, next := new(*v), new(*v)
	p.changing, p.totals = p.changing.With(twin, next), p.totals.With(twin)
	p.rewriteAssignments(v, func(e *ir.Expr, isFirst bool) *ir.Expr {
		gain := e.NewRead(next)
		if !isFirst {
			gain = e.NewNumber(ir.OpSub, gain, e.NewRead(v))
		}
		return e.NewSeq(e.NewAssign(next, e.Args[0]), e.NewAssign(twin, gain), e.NewAssign(v, e.NewRead(next)))
	})
	for i, measure := range p.measures[:asked] {
		p.measures[i] = ir.Annotated(ir.Clone(analysis.Substitute(measure, analysis.Values{v: read(twin)})))
	}
}

// rewriteAssignments replaces each assignment to v, before the first turn and in a turn.
func (p *program) rewriteAssignments(v *ir.Var, replace func(e *ir.Expr, isFirst bool) *ir.Expr) {
	var rewrite func(e *ir.Expr, isFirst bool) *ir.Expr
	rewrite = func(e *ir.Expr, isFirst bool) *ir.Expr {
		switch {
		case !e.Op.IsStatement():
			return e
		case e.Op == ir.OpAssign && e.Var == v:
			return replace(e, isFirst)
		}
		return e.Map(func(arg *ir.Expr) *ir.Expr { return rewrite(arg, isFirst) })
	}
	p.start, p.turn = ir.Annotated(rewrite(p.start, true)), ir.Annotated(rewrite(p.turn, false))
}

// saturation has the high side of a variable, and then the low side, which describes the negatives of its values.
type saturation [2]analysis.Side

func newSaturation(p analysis.Partition) *saturation {
	s := &saturation{p.High, p.Low}
	for i, side := range s {
		if !side.Period.IsZero() {
			s[i] = side.Join(analysis.Side{Period: num.Int(1)}) // so that whole numbers have whole representatives
		}
	}
	return s
}

// refuted is the panic for an assumption about a variable that has turned out false, and has been dropped.
type refuted struct{}

// representative returns the value to keep for a variable that goes from old to v. A starting value has no old one.
func (s *saturation) representative(old *value.Value, v value.Value) value.Value {
	x, isNumber := v.Num()
	if !isNumber {
		return v
	}
	for i := range s {
		side, sign := &s[i], numberOf(signs[i])
		if old == nil || !side.HasFrom {
			continue
		}
		if from, _ := old.Num(); side.Holds(from.Mul(sign)) && x.Sub(from).Mul(sign).Compare(num.Int(0))&num.Less != 0 {
			side.Distinct = true
			panic(refuted{})
		}
	}
	for i, side := range s {
		if sign := numberOf(signs[i]); side.Holds(x.Mul(sign)) {
			kept := side.First()
			if !side.Period.IsZero() {
				phase, _ := x.Mul(sign).Sub(kept).Mod(side.Period)
				kept = kept.Add(phase)
			}
			return value.Number(kept.Mul(sign))
		}
	}
	return v
}
