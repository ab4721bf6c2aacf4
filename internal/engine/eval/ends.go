package eval

// A final state, or the turns of a process whose chain is too large to store, gets its distribution from package space.

import (
	"slices"

	"github.com/savant/savant/internal/base/budget"
	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/engine/process"
	"github.com/savant/savant/internal/engine/space"
	"github.com/savant/savant/internal/lang/ir"
	"github.com/savant/savant/internal/prob/dist"
	"github.com/savant/savant/internal/prob/markov/reward"
)

// The measures of a sum: whether the `given` holds, and then the sum where it does, and its square.
const (
	givenHolds = iota
	sumWhereGiven
	squareWhereGiven
)

// studyOfSum compiles the study of a sum, or returns a nil one if the question is a chance. Some fields are totals, if only the sum reads them.
func (c compiler) studyOfSum(q *sumQuestion, totals ir.VarSet) func() *study {
	if q.outcome == nil {
		return func() *study { return nil }
	}
	e := new(*q.process)
	e.Process = new(*e.Process)
	e.Process.Demands = slices.Clone(e.Process.Demands)
	for i, v := range q.fields() {
		if totals.Has(v) && !q.yes.Free.Has(v) {
			e.Process.Demands[i] = ir.Demand{Needs: ir.ReadsMean}
		}
	}
	sum := q.wholeSum()
	where := ir.New(ir.OpIf, sum.Span, sum.Type, q.yes, sum, ir.Const(sum.Span, value.Int(0)))
	measures := []space.Measure{givenHolds: {Expr: q.yes, IsChance: true}, sumWhereGiven: {Expr: where}, squareWhereGiven: {Expr: where, IsSquared: true}}
	for i := range measures {
		measures[i].Expr = ir.Annotated(ir.Clone(measures[i].Expr))
	}
	return c.opener(c.m.newStudy(e, measures), q.onlyRun)
}

// outgrows forecasts whether the chain of the sum would pass some limits.
func (s *sumSolver) outgrows(limits budget.Limits) bool {
	study := s.study()
	return study != nil && study.outgrows(limits, s.process, s.runner.scope)
}

const answerDigits = 10

// ends returns lower bounds on the chance of each value of the sum where the `given` holds, and on the chance that it fails.
// missing is what those leave.
func (s *sumSolver) ends() (ends []space.End, rejected, missing num.Num) {
	const mostMissing = 1e-6
	m := s.m
	var all []space.End
	var answer space.Answer
	_ = m.meter.Try(budget.Limits{Work: 3 * m.patience()}, func() {
		s.studyOfEnds().use(func(study *space.Study) { all, answer = study.Ends(givenHolds, sumWhereGiven) })
	})
	s.stop, missing = answer.Stop, num.Int(1)
	for _, end := range all {
		chance := num.FromFloat(end.Chance)
		switch {
		case end.Values[0].IsFalse():
			rejected = rejected.Add(chance)
		case !end.Values[0].IsTrue() || end.Values[1].HoldsTail() || end.Values[1].Absorbs():
			continue
		default:
			ends = append(ends, end)
		}
		missing = missing.Sub(chance)
	}
	if missing.Float64() > mostMissing {
		return nil, rejected, missing
	}
	s.isLarge = m.outgrowsExact(answer)
	return ends, rejected, missing
}

// classifyEnds is classify by package space. Its chain has one move, straight to each end.
func (s *sumSolver) classifyEnds() bool {
	ends, rejected, missing := s.ends()
	if ends == nil {
		return false
	}
	class := func(ending process.Ending, yes num.Num) endClass {
		return endClass{ending: ending, counts: []value.Value{value.Number(yes), {}}}
	}
	s.classes = []endClass{class(process.Ends, num.Int(1)), class(process.Ends, num.Int(0)), class(process.Undecided, num.Int(1).Hull(num.Int(0)))}
	s.chain = &reward.Chain{Edges: []reward.Edge{{To: ^1, Chance: rejected.Float64()}, {To: ^2, Chance: missing.Float64()}}}
	for i, end := range ends {
		x, isNumber := end.Values[1].Num()
		if !isNumber {
			return false
		}
		s.chain.Gains, s.chain.Edges = append(s.chain.Gains, x), append(s.chain.Edges, reward.Edge{To: ^0, Gain: int32(i), Chance: end.Chance})
	}
	s.chain.First = []int32{0, int32(len(s.chain.Edges))}
	s.isFromSpace = true
	return s.over(func(endClass) bool { return true }) != nil
}

// listing answers for the distribution of a value that is no number.
func (s *sumSolver) listing() (Result, bool) {
	ends, _, missing := s.ends()
	if ends == nil {
		return Result{}, false
	}
	const scale = 1 << 60
	slices.SortStableFunc(ends, func(a, b space.End) int { return value.Cmp(a.Values[1], b.Values[1]) })
	var chances []num.Num
	var total, upTo num.Num
	mixer := dist.NewMixer(s.m.meter)
	for i, end := range ends {
		if i == 0 || !value.Same(end.Values[1], ends[i-1].Values[1]) {
			chances = append(chances, num.Num{})
		}
		chance := num.FromFloat(end.Chance)
		chances[len(chances)-1], total = chances[len(chances)-1].Add(chance), total.Add(chance)
		mixer.AddValue(dist.W(1+uint64(end.Chance*scale)), end.Values[1])
	}
	h, open := &Histogram{before: []num.Num{{}}}, missing.Hull(num.Num{})
	for _, chance := range chances {
		upTo = upTo.Add(chance)
		share, _ := shareOf(chance.Add(open), total.Sub(chance).Add(open))
		below, _ := shareOf(upTo.Add(open), total.Sub(upTo).Add(open))
		h.add(share, below)
	}
	s.isOutOfReach = s.isLarge
	return Result{Dist: mixer.Dist(), Histogram: h, Accuracy: num.Bounded}, true
}

// spaceMoments returns the mean and the variance of the sum by package space, or nil.
func (s *sumSolver) spaceMoments() (moments []num.Num) {
	yes := s.sumQuestion.yes
	if len(s.summed) > 1 || len(s.process.Args) > ir.ProcessObjectives || yes.Free.Meets(s.summed) {
		return nil
	}
	measures := []int{sumWhereGiven, squareWhereGiven, givenHolds}
	if yes.Op == ir.OpConst && yes.Value.IsTrue() {
		measures = measures[:2] // and a mean has bounds only if the process is sure to end
	}
	var answer space.Answer
	s.study().use(func(study *space.Study) { answer = study.Means(0, measures...) })
	if s.stop = answer.Stop; answer.Means == nil {
		return nil
	}
	means := append(answer.Means, num.Int(1))
	mean, err := means[0].Div(means[2])
	meanSquare, _ := means[1].Div(means[2])
	if err != nil {
		return nil
	}
	s.isLarge = s.m.outgrowsExact(answer)
	return []num.Num{mean, meanSquare.Sub(mean.Square()).Max(num.Num{})}
}
