package eval

// A die with a billion sides, or a binomial of a million trials, has too many
// outcomes to list. What is usually asked of one does not need them: how it
// compares with a number, or its remainder. The plain twin is the whole distribution.

import (
	"slices"

	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/lang/ir"
	"github.com/savant/savant/internal/prob/dist"
)

// A die with no more faces than this is left whole, since that serves every limit in a sweep.
const manyFaces = 1 << 12

// behindCalls returns the code that e runs, if it only names a definition.
func behindCalls(e *ir.Expr) *ir.Expr {
	for e.IsBareCall() && !e.Def.MayRecurse {
		e = e.Def.Body
	}
	return e
}

func isOneDie(e *ir.Expr) bool {
	isOne := e.Op == ir.OpDice && e.Args[0].Op == ir.OpConst && e.Args[0].Value == value.Int(1)
	return (isOne || e.Op == ir.OpUniform) && !slices.ContainsFunc(e.Args, isRandom)
}

// around compiles a roll for no more than whether it is below, at or above a limit that is not random.
func (c compiler) around(e *ir.Expr, whole, limit rolling) rolling {
	e = behindCalls(e)
	if e.Op == ir.OpBinomial && !slices.ContainsFunc(e.Args, isRandom) && !c.m.options.Float {
		return c.binomialAround(e, whole, limit)
	}
	if formula, die := monotoneInDie(e, mostMonotoneSteps); die != nil && !isNarrow(die) {
		return c.dieAround(formula, die, whole, limit)
	}
	return whole
}

// binomialAround compiles a binomial for no more than whether it is below, at or above a limit.
// One of few trials is left whole, since that serves every limit in a sweep.
func (c compiler) binomialAround(e *ir.Expr, whole, limit rolling) rolling {
	const manyTrials, manyBits = 256, 1 << 16
	m, operands := c.m, c.operands(e)
	isProbed := m.options.doubt != nil && e.Needs&ir.NeedsVariable(0) != 0
	return func() *dist.Dist {
		args := evaluate(nil, operands)
		count, _ := args[0].Num()
		fewest, most, isRange := endsOf(args)
		if isRange && (!count.MustBeWhole() || !trimToBinomials(fewest, most)) {
			return whole()
		}
		r, _, ok := readRoll(e, most)
		x, isNumber := limit().Value(0).Num()
		k, fits := x.Round(num.Floor).Int64()
		if !ok || !isNumber || !fits || !r.chance.IsExact() || r.count < manyTrials {
			return whole()
		}
		m.at = e
		boundsWillDo := isProbed && float64(r.count)*float64(r.chance.Bits()) > manyBits
		if !isRange && !boundsWillDo {
			return dist.BinomialAround(m.meter, r.count, r.chance, k)
		}
		low, _, _ := readRoll(e, fewest)
		return dist.BinomialBetween(m.meter, dist.Trials{Count: low.count, Chance: low.chance}, dist.Trials{Count: r.count, Chance: r.chance}, k)
	}
}

// trimToBinomials keeps the bounds on a chance within 0 and 1, as the chance itself must be.
// It reports whether both ends are then the operands of a binomial.
func trimToBinomials(least, greatest []value.Value) bool {
	fewest, startsWhole := least[0].Int()
	_, endsWhole := greatest[0].Int()
	lo, isNumber := least[1].Num()
	hi, _ := greatest[1].Num()
	if !startsWhole || !endsWhole || fewest < 0 || !isNumber || hi.IsNegative() || lo.IsAbove(num.Int(1)) {
		return false
	}
	least[1], greatest[1] = value.Number(lo.Max(num.Int(0))), value.Number(hi.Min(num.Int(1)))
	return true
}

// endsOf returns the least and the greatest of some operands. It takes apart a range of an input, but not the bounds of an irrational number.
func endsOf(operands []value.Value) (least, greatest []value.Value, isRange bool) {
	least, greatest = slices.Clone(operands), slices.Clone(operands)
	for i, v := range operands {
		x, isNumber := v.Num()
		lo, hasLo := x.Lower()
		hi, hasHi := x.Upper()
		const narrowest = 1e-9
		if isNumber && hasLo && hasHi && !x.IsTail() && hi.Sub(lo).Float64() > narrowest*hi.Float64() {
			least[i], greatest[i], isRange = value.Number(lo), value.Number(hi), true
		}
	}
	return least, greatest, isRange
}

const mostMonotoneSteps = 16

// monotoneInDie returns e with its definitions written out, and the one die that
// it only rises or only falls with. The die is nil if e is not of that kind.
func monotoneInDie(e *ir.Expr, steps int) (formula, die *ir.Expr) {
	e = behindCalls(e)
	if isOneDie(e) {
		die = new(*e)
		return die, die
	}
	i := e.SoleRandom()
	if i < 0 || steps == 0 {
		return nil, nil
	}
	switch e.Op {
	case ir.OpNeg, ir.OpAdd, ir.OpSub, ir.OpMul, ir.OpMin, ir.OpMax:
	case ir.OpDiv, ir.OpRound, ir.OpClamp:
		if i > 0 {
			return nil, nil
		}
	default:
		return nil, nil
	}
	inner, die := monotoneInDie(e.Args[i], steps-1)
	return e.WithArg(i, inner), die
}

// isNarrow reports whether the die is written with few faces.
func isNarrow(die *ir.Expr) bool {
	return !slices.ContainsFunc(die.Args, func(end *ir.Expr) bool {
		n, isWhole := end.ConstInt()
		return !isWhole || n < -manyFaces/2 || n > manyFaces/2
	})
}

// wideDie compiles the operands of one die. The result is false unless it has many faces.
func (c compiler) wideDie(die *ir.Expr) func() (lo, hi int64, isWide bool) {
	operands := c.operands(die)
	return func() (lo, hi int64, isWide bool) {
		var room [2]value.Value
		r, _, ok := readRoll(die, evaluate(room[:0], operands))
		return r.lo, r.hi, ok && uint64(r.hi-r.lo) >= manyFaces
	}
}

// dieAround finds by bisection the runs of faces on which a monotone formula is below, at and above a limit.
func (c compiler) dieAround(formula, die *ir.Expr, whole, limit rolling) rolling {
	m, ends, face := c.m, c.wideDie(die), c.newSlot()
	c.holes[die] = face
	compute := c.scalar(formula)
	delete(c.holes, die)
	return func() *dist.Dist {
		lo, hi, isWide := ends()
		if !isWide {
			return whole()
		}
		bound, isDecided := limit().Value(0).Num()
		at := func(n int64) (value.Value, num.Order) {
			*face = value.Int(n)
			v := compute()
			x, isNumber := v.Num()
			order := x.Compare(bound)
			isDecided = isDecided && isNumber && order&(order-1) == 0
			return v, order
		}
		mixer := dist.NewMixer(m.meter)
		for isDecided {
			v, order := at(lo)
			last := lastWhere(lo, hi, func(n int64) bool { _, here := at(n); return here == order })
			mixer.AddValue(facesFrom(lo, last), v)
			lo = last + 1
			if last == hi && isDecided {
				return m.inEngine(mixer.Dist())
			}
		}
		return whole()
	}
}

// lastWhere returns the last number up to hi for which holds is true. It must be true from lo up to there.
func lastWhere(lo, hi int64, holds func(int64) bool) int64 {
	for lo < hi {
		if middle := hi - int64(uint64(hi-lo)/2); holds(middle) {
			lo = middle
		} else {
			hi = middle - 1
		}
	}
	return lo
}

func facesFrom(lo, hi int64) dist.Weight { return dist.W(uint64(hi - lo)).Add(dist.W(1)) }

// remainderOfDie compiles `die mod n`. The faces run through all the remainders some times, and through the first few once more.
func (c compiler) remainderOfDie(e *ir.Expr) rolling {
	whole, die := c.pushforward(e), behindCalls(e.Args[0])
	if isNarrow(die) {
		return whole
	}
	m, ends, divisor := c.m, c.wideDie(die), c.operand(e, 1)
	return func() *dist.Dist {
		lo, hi, isWide := ends()
		n, isWhole := divisor().Int()
		if !isWide || !isWhole || n <= 0 || uint64(n) > uint64(hi-lo) {
			return whole()
		}
		m.at = e
		m.meter.NeedOutcomes(float64(n))
		mixer := dist.NewMixer(m.meter)
		for i := range n {
			first := lo + i
			mixer.AddValue(dist.W(uint64(hi-first)/uint64(n)).Add(dist.W(1)), value.Int((first%n+n)%n))
		}
		return m.inEngine(mixer.Dist())
	}
}
