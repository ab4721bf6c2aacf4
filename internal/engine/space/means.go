package space

// The space is explored in stages, each four times as large as the last. Before
// it is complete, it is solved only if random runs seldom get to the frontier.

import (
	"math"
	"slices"

	"github.com/savant/savant/internal/base/budget"
	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/lang/ir"
	"github.com/savant/savant/internal/prob/markov/proved"
)

// Question asks for some means at the end of a process.
type Question struct {
	Process  *ir.Expr // whose Demands must cover what the measures read
	Measures []Measure
	Digits   int // the significant digits that are wanted
	// Case, if set, is a variable that the starting values read. The process has a start for each of its values, from 1 to Cases.
	Case  *ir.Var
	Cases int
}

// Measure is a function of a process's states and turns. It may roll too.
type Measure struct {
	Expr     *ir.Expr
	IsChance bool // it must be true or false
	// IsSquared asks for the mean of its square. It must roll nothing, and have at most one total.
	IsSquared bool
}

// Answer is bounds on each measure's mean.
type Answer struct {
	Means      []num.Num // nil if none could be proved
	Nodes      int64     // how many were explored
	LargestSCC int64     // in nodes
	// Stop is the limit that ended the work early, if one did.
	Stop *budget.Stop
}

func (a *asking) answerWithin(host Host, meter *budget.Meter) (answer Answer) {
	answer.Stop = a.withSpace(host, meter, func(e *exploration) { a.answer(e, &answer) })
	return answer
}

// answer improves on an answer stage by stage.
func (a *asking) answer(e *exploration, answer *Answer) {
	lastWidth, lastSolved := math.Inf(1), int64(0)
	for ; ; e.grow() {
		e.reorder()
		answer.Nodes = e.nodes
		if e.solver == nil {
			runs := e.tryRuns()
			// Exploring costs far less than solving, and may soon be complete.
			if !e.isComplete && (runs.isCutOff || e.nodes > fewNodes && e.nodes < 10*lastSolved) {
				continue
			}
			e.solver, a.solved = newSolver(e.space, runs), nil
		}
		v := e.solver
		a.converged = 0
		answer.Means = a.solveStage(v)
		answer.LargestSCC = v.largestSCC
		v.freeAll()
		width := widthOf(answer.Means)
		hasConverged := answer.Means != nil && a.converged == len(answer.Means)
		if e.isComplete || hasConverged || width <= a.tolerance || width < roundingWidth && width > lastWidth/2 {
			return
		}
		lastWidth, lastSolved = width, e.nodes
	}
}

// freeAll gives up the room for values, which would otherwise be held until the next measure is asked for.
func (v *solver) freeAll() {
	clear(v.spare)
	v.held, v.x = 0, nil
}

// Bounds that are this close, and get no closer, are taken to be as close as rounding lets them be.
const roundingWidth = 1e-7

const fewNodes = 1 << 15

// widthOf returns the greatest relative width of some means.
func widthOf(means []num.Num) (width float64) {
	if means == nil {
		return math.Inf(1)
	}
	for _, mean := range means {
		lo, _ := mean.Lower()
		hi, _ := mean.Upper()
		if mean.Compare(num.Int(0))&num.Equal != 0 && lo.IsNegative() { // it has no digits to settle
			width = max(width, hi.Sub(lo).Float64())
			continue
		}
		width = max(width, hi.Sub(lo).Float64()/max(math.Abs(lo.Float64()), math.Abs(hi.Float64()), proved.Tiny))
	}
	return width
}

// asking is a compiled Question.
type asking struct {
	program    *program
	measures   []measure
	objective  *measure // if there are choices
	minimize   bool
	isCost     bool    // the objective cannot improve beyond the frontier
	tolerance  float64 // a relative width that is close enough
	solveStage func(*solver) []num.Num
	game       *game // if there are players
	// tieBreaks are the later objectives that may have a mistake in them.
	tieBreaks []measure

	kept   *exploration
	solved []solvedTerm // by the kept solver, the latest first

	which     *ir.Var // the Case, if it matters
	cases     int
	start     int32 // the one that is asked about
	canSquare bool  // there is just one total, but for its squares

	horizon         func(*runner) *horizon
	ignoresFrontier bool // the measure at hand takes it to be worth nothing, and allows for that afterwards
	converged       int  // the measures of this stage whose allowance is less than their rounding errors
}

func newAsking(host Host, q Question) *asking {
	if ir.Any(q.Process, func(e *ir.Expr) bool { return e.Op == ir.OpAtOnce }) {
		return nil
	}
	a := &asking{tolerance: math.Pow10(-q.Digits - 2), horizon: horizonFinder(host)}
	measures := q.Measures
	if len(q.Process.Args) > ir.ProcessObjectives {
		// Later objectives only break ties, and the bounds cover every way of doing that.
		measures = append(slices.Clip(measures), Measure{Expr: q.Process.Args[ir.ProcessObjectives]})
		a.minimize = q.Process.Process.Minimize[0]
		for _, later := range q.Process.Args[ir.ProcessObjectives+1:] {
			if ir.Any(later, mayFail) {
				measures = append(measures, Measure{Expr: later})
			}
		}
	}
	var read []*ir.Expr
	for _, m := range measures {
		read = append(read, m.Expr)
	}
	p := newProgram(host, q.Process, read, len(q.Measures))
	a.canSquare = len(p.totals) == 1 && slices.ContainsFunc(measures, func(m Measure) bool { return m.IsSquared })
	if a.canSquare && p.totals[0] != q.Process.Process.Turns {
		p.addSquares()
	}
	f := newFlow(p)
	if f == nil {
		return nil
	}
	for i, m := range measures {
		m.Expr = p.measures[i]
		a.measures = append(a.measures, compileMeasure(host, m, p.totals))
	}
	a.program = p
	if slices.Contains(f.variables, q.Case) { // or else the cases differ in nothing that matters, and share one start
		a.which, a.cases = q.Case, q.Cases
	}
	if f.hasChoices {
		a.objective, a.tieBreaks = &a.measures[len(q.Measures)], a.measures[len(q.Measures)+1:]
	}
	if f.hasChoices && q.Process.Process.Players != nil {
		a.game = newGame(host, q.Process, p)
	}
	a.measures = a.measures[:len(q.Measures)]
	for _, v := range p.totals {
		*host.Slot(v) = value.Int(0)
	}
	a.isCost = f.hasChoices && f.isCost(host, p.measures[len(q.Measures)], a.minimize)
	return a
}

func mayFail(e *ir.Expr) bool {
	isNumeric := e.Type != nil && (e.Type.IsNumeric() || e.Type.Is(value.KindBool))
	return !isNumeric || !e.Is(ir.OpLocal, ir.OpConst, ir.OpAdd, ir.OpSub, ir.OpNeg, ir.OpMul, ir.OpCompare, ir.OpAnd, ir.OpOr, ir.OpNot, ir.OpIf)
}

// solve returns nil unless each of some measures has bounds.
func (a *asking) solve(v *solver, wanted []int) []num.Num {
	all := make([]worths, len(wanted))
	for i, k := range wanted {
		all[i] = v.worthsOf(a.measures[k])
	}
	means, isKnown := make([]num.Num, len(all)), make([]bool, len(all))
	if a.objective != nil {
		aimed := a.aimedWorths(v)
		for i, ws := range all {
			isKnown[i] = ws.equal(aimed) && !a.measures[wanted[i]].isSquared && v.hasSeenEveryEnd()
			isKnown[i] = isKnown[i] && (a.game == nil || a.game.treatsEndlessAlike(wanted[i]))
		}
		best, ok := a.solveObjective(v, aimed, slices.Contains(isKnown, false))
		if !ok {
			return nil
		}
		for i := range means {
			means[i] = best
		}
	}
	for i, k := range wanted {
		m, ok := a.measures[k], true
		if !isKnown[i] {
			means[i], ok = a.solveMean(v, m, all[i])
		}
		if !ok {
			return nil
		}
		if m.isChance {
			means[i] = means[i].Min(num.Int(1))
		}
	}
	return means
}

// solveMean bounds a measure that is not the objective. What a frontier can add to a chance is limited, and to any other mean only by a horizon.
func (a *asking) solveMean(v *solver, m measure, ws worths) (mean num.Num, ok bool) {
	var allowance num.Num
	if !m.isChance && !v.hasChoices && v.hasFrontier() {
		allowance, a.ignoresFrontier = a.allowanceFor(v, m, ws)
		defer func() { a.ignoresFrontier = false }()
		// Solving would show the same, and is quicker than a walk unless there are cycles.
		if !a.ignoresFrontier && v.hasCycles() && v.mayReachUnknown(ws, true) {
			return mean, false
		}
	}
	if m.isSquared {
		mean, ok = a.solveSquare(v, ws)
	} else {
		mean, ok = a.solveMeasure(v, ws, m.isChance)
	}
	if lo, hi := mean.FloatEnds(); a.ignoresFrontier && magnitude(allowance) <= hi-lo {
		a.converged++
	}
	return mean.Add(allowance), ok
}

// ceiling returns what a node on the frontier is taken to be worth at most, to a mean.
func (a *asking) ceiling() float64 {
	if a.ignoresFrontier {
		return 0
	}
	return math.Inf(1)
}

// aimedWorths returns those of the objective. An end has none if a later objective has a mistake there.
func (a *asking) aimedWorths(v *solver) worths {
	aimed := v.worthsOf(*a.objective)
	for _, later := range a.tieBreaks {
		for end, w := range v.worthsOf(later) {
			if w == nil {
				aimed[end] = nil
			}
		}
	}
	return aimed
}

func (a *asking) solveObjective(v *solver, ws worths, findsPlan bool) (best num.Num, ok bool) {
	o, ok := v.objectiveOf(ws, a.minimize)
	switch {
	case ok && o.losses != nil:
		return a.solveWithLosses(v, ws, o, findsPlan)
	case ok && a.game != nil:
		ok = a.fitToGame(v, ws, &o.term)
	case ok && o.aim == proved.Minimize:
		ok = !v.mayReachUnknown(ws, !a.isCost)
	}
	if !ok {
		return best, false
	}
	best, ok = a.solveTerm(v, o.term, findsPlan)
	return best.Add(o.shift).Mul(numberOf(o.sign)), ok
}

func (a *asking) solveMeasure(v *solver, ws worths, isChance bool) (mean num.Num, ok bool) {
	for _, sign := range signs {
		for _, t := range v.terms(ws, sign) {
			if t.by != nil && v.hasChoices {
				return mean, false
			}
			t.aim, t.ceiling, t.keepsToPlan = proved.Either, a.ceiling(), true
			if isChance {
				t.ceiling = 1
			}
			if a.game != nil {
				t.stalling = proved.IsUnknown
			}
			part, ok := a.solveTerm(v, t, false)
			if !ok {
				return mean, false
			}
			mean = mean.Add(part.Mul(numberOf(sign)))
		}
	}
	return mean, true
}
