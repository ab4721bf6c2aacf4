package eval

// Answering a sumQuestion. Ends that count alike form a class, and
// package reward bounds the sum over the runs that come to one class.

import (
	"math"
	"slices"
	"time"

	"github.com/savant/savant/internal/base/budget"
	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/engine/process"
	"github.com/savant/savant/internal/lang/ir"
	"github.com/savant/savant/internal/prob/markov/reward"
)

// sumSolver is a compiled sumQuestion.
type sumSolver struct {
	*sumQuestion
	m                  *Machine
	inside             compiler
	runner             *runner
	summed             ir.VarSet
	rates, cuts        []scalar
	rest, whole        scalar // whole is all of the sum
	yes, no            rolling
	outcome            scalar
	load               action
	study, studyOfEnds func() *study // in the second, only the turns can be a total

	args    []value.Value // of the run at hand
	chain   *reward.Chain
	classes []endClass
	// isFromSpace says that the chain is only the distribution of the ends, and isLarge that package space found the process too large for fractions.
	isFromSpace, isLarge bool
	isOutOfReach         bool         // of the exact engine, as the latest answer has shown
	stop                 *budget.Stop // the limit that package space has passed, if it has
}

// endClass is the ends that count alike.
type endClass struct {
	ending process.Ending
	// counts has the chances of yes and of no, for each gap between the cuts.
	counts []value.Value
	sum    value.Value // of a run that never ends
}

// sumSolver compiles a question. What it returns takes the values that the variables around it now have.
func (c compiler) sumSolver(q *sumQuestion) func() *sumSolver {
	m, inside := c.m, c.m.newCompiler(exactly)
	compile := func(e *ir.Expr) scalar { return inside.scalar(ir.Annotated(ir.Clone(e))) }
	s := &sumSolver{sumQuestion: q, m: m, inside: inside, rest: compile(q.rest), yes: inside.rolling(q.yes), no: inside.rolling(q.no)}
	for _, term := range q.terms {
		s.summed, s.rates = append(s.summed, term.Var), append(s.rates, compile(term.Factor))
	}
	for _, cut := range q.cuts {
		s.cuts = append(s.cuts, compile(cut))
	}
	s.whole = compile(q.wholeSum())
	if q.outcome != nil {
		s.outcome = compile(q.outcome)
	}
	s.runner = &runner{m: m, source: q.process.Process.Shared.Body, scope: process.ScopeOfSum(q.process, s.summed, q.rest, q.yes, q.no), inside: &inside}
	needs := s.runner.source.Needs
	for _, read := range []*ir.Expr{q.rest, q.yes} {
		if len(read.Free.Within(process.Totals(q.process))) > 0 {
			needs, s.runner.tested = needs|read.Needs, inside.layout(q.free)
		}
	}
	m.watch(needs&^ir.NeedsDepth, &s.runner.valid)
	s.load = q.loader(c, inside)
	s.study = compiledLate(func() func() *study { return c.studyOfSum(q, s.summed) })
	s.studyOfEnds = s.study
	if turns := (ir.VarSet{q.process.Process.Turns}); len(s.summed.Without(turns...)) > 0 {
		s.studyOfEnds = compiledLate(func() func() *study { return c.studyOfSum(q, s.summed.Within(turns)) })
	}
	return func() *sumSolver {
		s.load()
		s.isFromSpace, s.isLarge, s.isOutOfReach, s.stop = false, false, false, nil
		s.args = inside.layout(s.runner.source.Free).store(nil)
		return s
	}
}

// The chain of a process with no plan gets this much. A larger one is for package space.
var sumChainLimits = budget.Limits{States: 1 << 20, Memory: 256 << 20, Work: budget.StepsIn(400 * time.Millisecond)}

// classify builds the chain and the classes, given a value of the sum in each gap. It reports false if that cannot be done.
func (s *sumSolver) classify(gaps []num.Num) bool {
	m := s.m
	defer m.setDepth(m.depth)
	m.setDepth(boundingDepth)
	limits := sumChainLimits
	if len(s.process.Args) > ir.ProcessObjectives {
		limits = budget.Limits{Work: m.patience()}
	}
	var chain *process.Chain
	if m.meter.Try(limits, func() { chain = s.runner.chain(s.args, process.Endless) }) != nil {
		return false
	}
	rates, isSound := numbersOf(s.rates)
	labels := value.NewTable(2*len(gaps) + 1)
	s.classes = nil
	s.chain = chain.Rewards(s.summed, rates, func(ending process.Ending) (int32, num.Num) {
		class, bonus := s.classOf(ending, gaps), value.Int(0)
		if ending == process.Ends {
			bonus = s.rest()
		}
		x, isNumber := bonus.Num()
		isSound = isSound && isNumber && !x.IsTail()
		label, isNew := labels.Add(append(slices.Clip(class.counts), value.Int(int64(ending))))
		if isNew {
			s.classes = append(s.classes, class)
		}
		return int32(label), x
	})
	if chain.Rounded && !slices.Contains(m.rounded, s.process) {
		m.rounded = append(m.rounded, s.process)
	}
	if s.chain == nil || !isSound || s.over(func(endClass) bool { return true }) == nil {
		return false
	}
	m.noteUnending(s.process, s.args, s.mass(func(c endClass) bool { return c.ending == process.NeverEnds }), false)
	return true
}

func numbersOf(scalars []scalar) (numbers []num.Num, ok bool) {
	ok = true
	for _, get := range scalars {
		x, isNumber := get().Num()
		numbers, ok = append(numbers, x), ok && isNumber && relativeWidth(x) <= 1 && !x.IsTail()
	}
	return numbers, ok
}

// classOf returns the class of the end that is in the slots.
func (s *sumSolver) classOf(ending process.Ending, gaps []num.Num) endClass {
	class, slot := endClass{ending: ending}, s.inside.slot(s.sum)
	if ending == process.NeverEnds {
		class.sum = s.whole()
	}
	for _, x := range gaps {
		*slot = value.Number(x)
		if ending == process.NeverEnds {
			*slot = class.sum
		}
		for _, roll := range []rolling{s.yes, s.no} {
			chance := num.Between(num.Int(0), num.Int(1))
			if ending != process.Undecided {
				chance = s.m.checkConditions(s.subject, roll()).Prob()
			}
			class.counts = append(class.counts, value.Number(chance))
		}
	}
	return class
}

// over returns the distribution of the sum over some classes. The latest few are kept, since a page or a table asks much the same again.
func (s *sumSolver) over(accept func(endClass) bool) *reward.Distribution {
	const mostKept = 3
	m, accepts := s.m, make([]bool, len(s.classes))
	for i, class := range s.classes {
		accepts[i] = accept(class)
	}
	if i := slices.IndexFunc(m.sums, func(d *reward.Distribution) bool { return d.Is(s.chain, accepts) }); i >= 0 {
		return m.sums[i]
	}
	d := reward.New(m.meter, s.chain, accepts)
	if d != nil {
		m.sums = slices.Insert(m.sums[:min(len(m.sums), mostKept)], 0, d)
	}
	return d
}

func (s *sumSolver) mass(accept func(endClass) bool) num.Num {
	if !slices.ContainsFunc(s.classes, accept) {
		return num.Num{}
	}
	return s.over(accept).Mass()
}

// count returns the chance of yes, or with side 1 of no, in a gap.
func (c endClass) count(gap, side int) num.Num {
	x, _ := c.counts[2*gap+side].Num()
	return x
}

// gaps returns the cuts on either side of each threshold, and a value of the sum in each gap that they leave.
func (s *sumSolver) gaps() (cuts []reward.Cut, gaps []num.Num, ok bool) {
	thresholds, ok := numbersOf(s.cuts)
	if !ok {
		return nil, nil, false
	}
	slices.SortFunc(thresholds, func(a, b num.Num) int { return a.Guess().Cmp(b.Guess()) })
	for _, x := range slices.CompactFunc(thresholds, func(a, b num.Num) bool { return a.Compare(b) == num.Equal }) {
		lo, _ := x.Lower()
		hi, _ := x.Upper()
		before := lo.Sub(num.Int(1))
		if cuts != nil {
			last := cuts[len(cuts)-1].At
			before, ok = last.Add(lo).Mul(num.Frac(1, 2)), ok && last.Cmp(lo) < 0
		}
		cuts, gaps = append(cuts, reward.Cut{At: lo}, reward.Cut{At: hi, IsClosed: true}), append(gaps, before, num.Between(lo, hi))
	}
	return cuts, append(gaps, cuts[len(cuts)-1].At.Add(num.Int(1))), ok
}

func (s *sumSolver) chance() (num.Num, bool) {
	cuts, gaps, ok := s.gaps()
	if !ok || !s.classify(gaps) {
		return num.Num{}, false
	}
	var sides [2]num.Num
	for _, class := range s.classes {
		var kept []reward.Cut
		firsts := []int{0}
		for i, cut := range cuts {
			if !slices.EqualFunc(class.counts[2*i:2*i+2], class.counts[2*i+2:2*i+4], value.Same) {
				kept, firsts = append(kept, cut), append(firsts, i+1)
			}
		}
		if kept == nil && class.count(0, 0).IsZero() && class.count(0, 1).IsZero() {
			continue
		}
		d := s.over(func(c endClass) bool { return &c.counts[0] == &class.counts[0] })
		chances, _ := d.Split(kept)
		for i, chance := range chances {
			sides[0] = sides[0].Add(chance.Mul(class.count(firsts[i], 0)))
			sides[1] = sides[1].Add(chance.Mul(class.count(firsts[i], 1)))
		}
		for _, cut := range kept {
			s.isOutOfReach = s.isOutOfReach || d.Strides(cut.At) > float64(s.m.meter.Depth) || !d.IsSparse(cut.At)
		}
	}
	return shareOf(sides[0], sides[1])
}

// shareOf returns yes / (yes + no), which rises with the one and falls with the other.
func shareOf(yes, no num.Num) (num.Num, bool) {
	leastYes, _ := yes.Lower()
	leastNo, _ := no.Lower()
	mostYes, hasYes := yes.Upper()
	mostNo, hasNo := no.Upper()
	if !hasYes || !hasNo || leastYes.IsZero() && leastNo.IsZero() {
		return num.Num{}, false
	}
	lo, _ := leastYes.Div(leastYes.Add(mostNo))
	hi, _ := mostYes.Div(mostYes.Add(leastNo))
	return num.Between(lo, hi), true
}

// population is the runs that a `given` leaves.
type population struct {
	*reward.Distribution         // of those that end
	endless              num.Num // the chance of those that never do
	endlessSum           value.Value
	undecided            num.Num // from 0 to the chance of the runs of which nothing is known
	mass                 num.Num // of them all
}

// population returns nil if no run that ends is surely in it.
func (s *sumSolver) population() *population {
	// With no total, the cycles of the stored chain would all have to be eliminated.
	prefersSpace := s.terms == nil || len(s.summed.Without(s.process.Process.Turns)) == 0 && s.outgrows(fractionTrial)
	isDone := prefersSpace && s.classifyEnds() || s.classify([]num.Num{{}}) || !prefersSpace && s.classifyEnds()
	if !isDone {
		return nil
	}
	return s.populationOfClasses()
}

func (s *sumSolver) populationOfClasses() *population {
	in := func(ending process.Ending) func(endClass) bool {
		return func(c endClass) bool { return c.ending == ending && c.count(0, 0).Compare(num.Int(1)) == num.Equal }
	}
	if !slices.ContainsFunc(s.classes, in(process.Ends)) {
		return nil
	}
	p := &population{Distribution: s.over(in(process.Ends)), endless: s.mass(in(process.NeverEnds))}
	if i := slices.IndexFunc(s.classes, in(process.NeverEnds)); i >= 0 {
		p.endlessSum = s.classes[i].sum
	}
	p.undecided = s.mass(func(c endClass) bool { return !c.count(0, 0).IsExact() }).Hull(num.Num{})
	p.mass = p.Mass().Add(p.endless).Add(p.undecided)
	return p
}

// quantiles returns those of the sum, for rising shares, or nil.
func (p *population) quantiles(shares ...num.Num) []num.Num {
	below := p.undecided
	switch {
	case p.endlessSum.Infinite() < 0:
		below = below.Add(p.endless)
	case p.endlessSum.Infinite() == 0 && !p.endless.IsZero():
		return nil
	}
	chances := make([]num.Num, len(shares))
	for i, share := range shares {
		chances[i] = share.Mul(p.mass).Sub(below)
	}
	return p.Quantiles(chances)
}

func (s *sumSolver) quantile(share num.Num) (x num.Num, ok bool) {
	p := s.population()
	if p == nil {
		return x, false
	}
	found := p.quantiles(share)
	if found == nil {
		return x, false
	}
	lo, _ := found[0].Lower()
	hi, _ := found[0].Upper()
	var ends []num.Num
	for _, end := range []num.Num{lo, hi} {
		*s.inside.slot(s.sum) = value.Number(end)
		x, ok = s.outcome().Num()
		ends = append(ends, x)
	}
	x = ends[0].Hull(ends[1])
	s.isOutOfReach = s.isLarge || !x.IsExact() && (p.Strides(lo) > float64(s.m.meter.Outcomes) || !p.IsSparse(lo) || !p.IsSparse(hi))
	return x, ok
}

// moments returns the mean and the variance of the sum over a population, or nil.
func (s *sumSolver) moments(p *population) []num.Num {
	switch {
	case s.isFromSpace:
		return s.spaceMoments()
	case !p.endless.IsZero() || !p.undecided.IsZero():
		return nil
	}
	mean, variance := p.Moments()
	return []num.Num{mean, variance}
}

func (s *sumSolver) variance() (num.Num, bool) {
	var moments []num.Num
	prefersSpace := s.terms == nil || s.outgrows(printedTrial)
	if prefersSpace {
		moments = s.spaceMoments()
	}
	if moments == nil && s.terms != nil && s.stop == nil && s.classify([]num.Num{{}}) {
		if p := s.populationOfClasses(); p != nil {
			moments = s.moments(p)
		}
	}
	if moments == nil && !prefersSpace {
		moments = s.spaceMoments()
	}
	if moments == nil || math.IsInf(relativeWidth(moments[1]), 1) {
		return num.Num{}, false
	}
	s.isOutOfReach = s.isLarge
	return moments[1], true
}
