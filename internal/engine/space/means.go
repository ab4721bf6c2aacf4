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
}

// Measure is a function of a process's states and turns. It may roll too.
type Measure struct {
	Expr     *ir.Expr
	IsChance bool // it must be true or false
	// IsSquared asks for the mean of its square. It must roll nothing, and have no total but the turns.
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
			e.solver, a.best = newSolver(e.space, runs), nil
		}
		v := e.solver
		answer.Means = a.solveStage(v)
		answer.LargestSCC = v.largestSCC
		v.freeAll()
		width := widthOf(answer.Means)
		if e.isComplete || width <= a.tolerance || width < roundingWidth && width > lastWidth/2 {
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

	kept *exploration
	best *num.Num // the objective, once the kept solver has found it
}

func newAsking(host Host, q Question) *asking {
	if ir.Any(q.Process, func(e *ir.Expr) bool { return e.Op == ir.OpAtOnce }) {
		return nil
	}
	a := &asking{tolerance: math.Pow10(-q.Digits - 2)}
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
	f := newFlow(p)
	if f == nil {
		return nil
	}
	for i, m := range measures {
		m.Expr = p.measures[i]
		a.measures = append(a.measures, compileMeasure(host, m, p.totals))
	}
	a.program = p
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
		findsPlan := slices.Contains(isKnown, false)
		if a.best == nil || findsPlan && v.ruledOut == nil {
			best, ok := a.solveObjective(v, aimed, findsPlan)
			if !ok {
				return nil
			}
			a.best = &best
		}
		for i := range means {
			means[i] = *a.best
		}
	}
	for i, k := range wanted {
		m, ok := a.measures[k], true
		if m.isSquared {
			means[i], ok = a.solveSquare(v, all[i])
		} else if !isKnown[i] {
			means[i], ok = a.solveMeasure(v, all[i], m.isChance)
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
			if t.weights != nil && v.hasChoices {
				return mean, false
			}
			t.aim, t.ceiling = proved.Either, math.Inf(1)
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

// solveTerm first lets sweeps ignore what is small beside 1, and then, if the answer is small itself, what is small beside that.
func (a *asking) solveTerm(v *solver, t term, findsPlan bool) (x num.Num, ok bool) {
	const negligible = 1e-18
	floor := negligible
	for {
		v.hasSwept = false
		if findsPlan {
			v.ruledOut = nil
		}
		b := v.solve(t, floor, findsPlan)
		if !(b.Hi < math.Inf(1)) {
			return x, false
		}
		finer := b.Hi * negligible
		if b.Lo == 0 {
			finer = floor * floor
		}
		if !v.hasSwept || b.Hi-b.Lo <= a.tolerance*b.Hi || finer > floor/1000 || floor < proved.Tiny {
			return num.Between(num.FromFloat(b.Lo), num.FromFloat(b.Hi)), true
		}
		floor = finer
	}
}
