package space

// A mean over a process with no end of states needs a limit on what the runs that get
// to the frontier can add. That comes from a horizon: a number of turns that is proved to be
// outlasted with a chance below 1e-300. Up to it, the states and the totals grow only
// polynomially, which limits the measure. What the longer runs add is then below beyondHorizon.
//
// The proof is one of two drift conditions on a sum L of the states, checked on a symbolic turn
// (symbolic.go) from every state within some invariant ranges:
//
//   - L has a least value while the process runs, and the mean of exp(θL), taken as 0 once it has
//     ended, shrinks by some factor each turn. With θ = 0, that is a least chance of ending.
//   - L has a least and a greatest value while the process runs, and each turn has some least
//     chance of ending it or lowering L by a step. Enough of those in a row are sure to end it.

import (
	"math"
	"slices"

	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/lang/analysis"
	"github.com/savant/savant/internal/lang/ir"
	"github.com/savant/savant/internal/prob/dist"
	"github.com/savant/savant/internal/prob/markov/proved"
)

const (
	logOutlasting = -691 // of the chance
	// No size may be greater at the horizon. As each factor of the turns is at least 2, that also limits its degree.
	greatestSize  = 1e45
	beyondHorizon = 1e-100
	// floatSlack covers the rounding of a mean over the forks.
	floatSlack = 1e-10
)

// horizon holds the most that each state, and all the gains together, can be in size until then.
type horizon struct {
	*symbolic
	sizes  map[*ir.Var]float64
	gained float64
}

// turn is a symbolic one.
type turn struct {
	*symbolic
	starts  []path  // of the process
	running []facts // what is known in each case that a turn begins
	forks   *fork
	leaves  []leaf
}

type leaf struct {
	path
	hasEnded bool
}

// findHorizon returns nil if none can be proved.
func findHorizon(host Host, r *runner) *horizon {
	const mostSteps = 100_000
	s := &symbolic{runner: r, host: host, rollings: map[*ir.Expr]func() *dist.Dist{}, scalars: map[*ir.Expr]func() value.Value{}}
	s.stepsLeft = mostSteps
	t := &turn{symbolic: s}
	s.statement(r.start, t.unknownPath(), func(p path) *fork {
		t.starts = append(t.starts, p)
		return nil
	})
	if s.stepsLeft < 0 || !t.runWithinInvariant(mostSteps) {
		return nil
	}
	turns := t.turnsByDrift(nil)
	candidates := slices.Clone(s.compared)
	for v := range t.numericStates().all {
		candidates = append(candidates, factorOf(v))
	}
	for _, sum := range candidates {
		turns = min(turns, t.turnsByDrift(sum), t.turnsByDrift(sum.times(num.Int(-1))))
	}
	if turns > greatestSize {
		return nil
	}
	return t.horizonAt(turns + 2)
}

func (t *turn) numericStates() (states varSet) {
	for v := range t.states.all {
		if typ := t.variables[v].Type; typ != nil && typ.Is(value.KindNumber) {
			states |= 1 << v
		}
	}
	return states
}

func (t *turn) unknownPath() path {
	p := path{values: map[*ir.Var]form{}}
	for _, v := range t.changing.Without(t.totals...) {
		p.values[v] = anyOf(v.Type)
	}
	return p
}

// runWithinInvariant runs the turn from ranges of the states, and widens those until it stays within them.
func (t *turn) runWithinInvariant(mostSteps int) bool {
	const roundsWithThresholds = 6
	ranges := make([]num.Num, len(t.variables))
	t.whole = t.numericStates()
	for v := range t.numericStates().all {
		for i, start := range t.starts {
			f := start.values[t.variables[v]]
			if i == 0 {
				ranges[v] = f.rest
			}
			ranges[v] = ranges[v].Hull(f.rest)
			t.keepWholeIf(v, f.isWhole)
		}
	}
	for round := 0; ; round++ {
		t.stepsLeft = mostSteps
		t.run(ranges)
		if t.stepsLeft < 0 {
			return false
		}
		whole, isInvariant := t.whole, true
		for v := range t.numericStates().all {
			reached := ranges[v]
			for _, l := range t.leaves {
				f := l.values[t.variables[v]]
				reached = reached.Hull(l.facts.rangeOf(f))
				t.keepWholeIf(v, f.isWhole)
			}
			lo, isLoKept := t.widened(ranges[v].Neg(), reached.Neg(), -1, round < roundsWithThresholds)
			hi, isHiKept := t.widened(ranges[v], reached, 1, round < roundsWithThresholds)
			ranges[v], isInvariant = within(lo.Neg(), hi), isInvariant && isLoKept && isHiKept
		}
		if isInvariant && whole == t.whole {
			return true
		}
	}
}

func (t *turn) keepWholeIf(v int, isWhole bool) {
	if !isWhole {
		t.whole &^= 1 << v
	}
}

// widened returns the upper end of a range if that covers what is reached, and otherwise the next threshold, times a sign, that does.
func (t *turn) widened(old, reached num.Num, sign int64, mayUseThresholds bool) (end num.Num, isKept bool) {
	end, hadEnd := old.Upper()
	needed, hasEnd := reached.Upper()
	switch {
	case !hadEnd:
		return anyNumber, true
	case hasEnd && needed.Cmp(end) <= 0:
		return end, true
	case !hasEnd || !mayUseThresholds:
		return anyNumber, false
	}
	end = anyNumber
	for _, threshold := range append(t.thresholds, num.Int(0)) {
		if x := threshold.Mul(num.Int(sign)); x.Cmp(needed) >= 0 && (!end.IsExact() || x.Cmp(end) < 0) {
			end = x
		}
	}
	return end, false
}

// run runs a turn, and then `until`, from the states within some ranges in which `until` has not held.
func (t *turn) run(ranges []num.Num) {
	p := t.unknownPath()
	for v := range t.numericStates().all {
		p.values[t.variables[v]] = form{factors: factorOf(v), isWhole: t.whole.has(v)}
		p.facts = append(p.facts, fact{factorOf(v), ranges[v]})
	}
	finish := func(p path) *fork {
		return t.condition(t.until, p, func(hasEnded bool, p path) *fork {
			t.leaves = append(t.leaves, leaf{p, hasEnded})
			return &fork{leaf: len(t.leaves) - 1}
		})
	}
	t.running, t.leaves, t.isAssuming = nil, nil, true
	t.forks = t.condition(t.until, p, func(hasEnded bool, p path) *fork {
		if hasEnded {
			return nil
		}
		t.running, t.isAssuming = append(t.running, p.facts), false
		defer func() { t.isAssuming = true }()
		return t.statement(t.turn, p, finish)
	})
}

// valueOf returns a sum of the states, as they are on a path.
func (t *turn) valueOf(sum factors, p path) (f form) {
	for v, factor := range sum {
		if !factor.IsZero() {
			f = f.plus(p.values[t.variables[v]].times(factor))
		}
	}
	return f
}

// turnsByDrift returns the nearest horizon that either condition proves for a sum, or infinity.
func (t *turn) turnsByDrift(sum factors) (turns float64) {
	least, most, first := math.Inf(1), math.Inf(-1), math.Inf(-1)
	for _, known := range t.running {
		lo, hi := known.rangeOf(form{factors: sum}).FloatEnds()
		least, most = min(least, lo), max(most, hi)
	}
	for _, start := range t.starts {
		_, hi := t.valueOf(sum, start).rest.FloatEnds()
		first = max(first, hi)
	}
	turns = math.Inf(1)
	if math.IsInf(least, 0) {
		return turns
	}
	rises, step := make([]float64, len(t.leaves)), math.Inf(1)
	for i, l := range t.leaves {
		t.meter.Spend(100)
		_, rises[i] = l.facts.rangeOf(t.valueOf(sum, l.path).minus(form{factors: sum})).FloatEnds()
		if rises[i] < 0 && !l.hasEnded {
			step = min(step, -rises[i])
		}
	}
	worst := func(worth func(rise float64) float64) float64 {
		t.meter.Spend(4 * len(t.leaves))
		worths := make([]float64, len(t.leaves))
		for i, l := range t.leaves {
			if !l.hasEnded {
				worths[i] = worth(rises[i])
			}
		}
		return t.forks.worst(worths)*(1+floatSlack) + floatSlack
	}
	for rate := 0x1p-40; rate < 0x1p20; rate *= 2 {
		if factor := worst(func(rise float64) float64 { return math.Exp(rate * rise) }); factor < 1 {
			turns = min(turns, (rate*max(first-least, 0)-logOutlasting)/-math.Log(factor))
		}
	}
	fails := worst(func(rise float64) float64 {
		if rise < 0 {
			return 0
		}
		return 1
	})
	if inARow := math.Floor((most-least)/step) + 2; fails < 1 && !math.IsInf(most, 0) {
		turns = min(turns, inARow*(1-logOutlasting/math.Pow(1-fails, inARow)))
	}
	return turns
}

// horizonAt bounds the growth of each state by that of others, and then the gains.
func (t *turn) horizonAt(turns float64) *horizon {
	h := &horizon{symbolic: t.symbolic, sizes: map[*ir.Var]float64{}}
	for range t.numericStates().len() {
		for v := range t.numericStates().all {
			state, size := t.variables[v], 1.0
			for _, start := range t.starts {
				size = max(size, magnitude(start.values[state].rest))
			}
			growth := 1.0
			for _, l := range t.leaves {
				growth = max(growth, h.sizeOf(l.values[state], l.facts, v))
			}
			size += turns * growth
			if size < greatestSize {
				h.sizes[state] = size
			}
		}
	}
	gains := func(p path) (all float64) {
		for _, gain := range p.gains {
			all += h.sizeOf(gain, p.facts, -1)
		}
		return all
	}
	atStart, inTurn := 1.0, 1.0
	for _, start := range t.starts {
		atStart = max(atStart, gains(start))
	}
	for _, l := range t.leaves {
		inTurn = max(inTurn, gains(l.path))
	}
	h.gained = atStart + turns*inTurn
	return h
}

func magnitude(x num.Num) float64 {
	lo, hi := x.FloatEnds()
	return max(-lo, hi)
}

// sizeOf bounds the size of a form. It leaves out the multiple of one state, if that is no greater than the state.
func (h *horizon) sizeOf(f form, known facts, leftOut int) float64 {
	size := magnitude(f.rest)
	for v, factor := range f.factors {
		switch {
		case factor.IsZero(), v == leftOut && magnitude(factor) <= 1:
		case v == leftOut:
			size = math.Inf(1)
		default:
			size += max(magnitude(factor), 1) * h.sizeOfVariable(h.variables[v])
		}
	}
	return min(size, magnitude(known.rangeOf(f)))
}

func (h *horizon) sizeOfVariable(v *ir.Var) float64 {
	if h.totals.Has(v) {
		return h.gained
	}
	if size, isBounded := h.sizes[v]; isBounded {
		return size
	}
	return math.Inf(1)
}

// sizeOfMeasure bounds the size of a measure of any run that ends within the horizon.
func (h *horizon) sizeOfMeasure(e *ir.Expr) float64 {
	return h.sizeOfExpr(ir.Annotated(ir.Clone(analysis.Flatten(e, h.changing))))
}

// sizeOfExpr is a polynomial in the sizes of the variables, and is at least 1.
func (h *horizon) sizeOfExpr(e *ir.Expr) (size float64) {
	const mostPower = 8
	switch {
	case e.Type != nil && e.Type.Is(value.KindBool):
		return 1
	case h.countReads(e) == 0:
		return max(1, magnitude(h.rangeOfFixed(e)))
	case e.Op == ir.OpLocal:
		return h.sizeOfVariable(e.Var)
	case e.Op == ir.OpMul:
		return h.sizeOfExpr(e.Args[0]) * h.sizeOfExpr(e.Args[1])
	case e.Op == ir.OpDiv && h.countReads(e.Args[1]) == 0:
		if inverse, err := num.Int(1).Div(h.rangeOfFixed(e.Args[1])); err == nil {
			return h.sizeOfExpr(e.Args[0]) * max(1, magnitude(inverse))
		}
	case e.Op == ir.OpPow && e.Args[1].Op == ir.OpConst:
		if power, isWhole := e.Args[1].Value.Int(); isWhole && 0 <= power && power <= mostPower {
			return math.Pow(h.sizeOfExpr(e.Args[0]), float64(power))
		}
	case e.Is(ir.OpAdd, ir.OpSub, ir.OpNeg, ir.OpAbs, ir.OpMin, ir.OpMax, ir.OpClamp, ir.OpIf, ir.OpRound):
		for _, arg := range e.Args {
			size += h.sizeOfExpr(arg)
		}
		return size + 1
	}
	return math.Inf(1)
}

// rangeOfFixed returns that of an expression which reads no state.
func (h *horizon) rangeOfFixed(e *ir.Expr) num.Num {
	x := anyNumber
	succeeds(func() {
		d := h.host.Roll(e)()
		x = knownForm(d.Value(0)).rest.Hull(knownForm(d.Last()).rest)
	})
	return x
}

// horizonFinder returns findHorizon, done once.
func horizonFinder(host Host) func(*runner) *horizon {
	var found *horizon
	isTried := false
	return func(r *runner) *horizon {
		if !isTried {
			found, isTried = findHorizon(host, r), true
		}
		return found
	}
}

// allowanceFor returns how far a mean may be from what it comes to if the frontier is worth nothing.
// That counts what runs have earned on their way there, at the rates of the ends that were seen.
func (a *asking) allowanceFor(v *solver, m measure, ws worths) (allowance num.Num, ok bool) {
	h := a.horizon(v.runner)
	if h == nil {
		return allowance, false
	}
	size := h.sizeOfMeasure(m.expr)
	for i := 0; i <= len(v.totals); i++ {
		most := 0.0
		for _, w := range ws {
			if w != nil {
				most = max(most, magnitude(w[i]))
			}
		}
		if i > 0 && most > 0 {
			most *= h.gained
		}
		size += most
	}
	size *= 2
	if !(size < greatestSize) {
		return allowance, false
	}
	if m.isSquared {
		size *= size
	}
	const negligible = 1e-20
	reaching := term{payoffs: make([]bounds, len(ws)), ceiling: 1, aim: proved.Either}
	chance := a.solveOnce(v, reaching, negligible/size, false).atStarts[v.start].Hi
	if math.IsInf(chance, 1) {
		return allowance, false
	}
	most := num.FromFloat(chance).Mul(num.FromFloat(size)).Add(num.FromFloat(beyondHorizon))
	return most.Hull(most.Neg()), true
}
