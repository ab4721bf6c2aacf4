package eval

// In drawing mode a roll gives one outcome, at random. Everything else is the
// ordinary code for values, so a model is played just as it reads.

import (
	"math/big"
	"runtime"
	"slices"

	"github.com/savant/savant/internal/base/diag"
	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/engine/batch"
	"github.com/savant/savant/internal/lang/ir"
	"github.com/savant/savant/internal/lang/prim"
)

// drawn compiles an expression in drawing mode. Statistics inside it stay exact.
func (c compiler) drawn(e *ir.Expr) scalar {
	switch {
	case !e.Random:
		return c.in(exactly).scalar(e)
	case e.Op == ir.OpProcess:
		rules := c.turnRules(e)
		play := c.played(e, rules)
		return c.m.orRange(play, c.reach(e, rules, play))
	case e.Op == ir.OpGiven:
		return c.m.orRange(c.plainScalar(e), compiledLate(func() scalar { return c.scalar(e.Args[0]) }))
	case e.Op == ir.OpTimes, ir.NamesFaces(e): // the first stands for a loop, whose own rolls are told
		return c.drawnRoll(e, c.operands(e))
	case e.Op.IsRoll():
		operands, shown := c.shownOperands(e)
		return c.m.told(e, shown, c.drawnRoll(e, operands))
	case ir.RollsItself(e):
		return c.m.told(e, nil, c.plainScalar(e))
	case e.Type.Is(value.KindBool):
		return c.m.asCondition(c.plainScalar(e))
	}
	return c.plainScalar(e)
}

// randomSource gives random numbers.
type randomSource interface {
	Uint64() uint64
	Uint64N(n uint64) uint64
}

func below(rng randomSource, n int64) int64 { return int64(rng.Uint64N(uint64(n))) }

// checkedRoll is what readRoll returns.
type checkedRoll struct {
	roll
	unknown value.Value
	ok      bool
}

func (c compiler) drawnRoll(e *ir.Expr, operands []scalar) scalar {
	m := c.m
	read := func() (r checkedRoll) {
		var room [3]value.Value
		r.roll, r.unknown, r.ok = readRoll(e, evaluate(room[:0], operands))
		return r
	}
	if len(e.Free) == 0 && !slices.ContainsFunc(e.Args, isRandom) {
		fixed := cached(m, e.Needs, func() *checkedRoll { return new(read()) })
		return func() value.Value { return m.makeRoll(e, fixed()) }
	}
	return func() value.Value {
		r := read()
		return m.makeRoll(e, &r)
	}
}

func (m *Machine) makeRoll(e *ir.Expr, r *checkedRoll) value.Value {
	if !r.ok {
		return r.unknown
	}
	m.at = e
	if m.isRanging {
		return m.rangeOf(&r.roll)
	}
	m.rollsMade++
	if r.count > manyDice {
		m.needTimeToRoll(&r.roll)
	}
	return m.outcome(&r.roll)
}

// With no more dice than this in a roll, the pace of the plays soon shows whether a sample can end in time.
const manyDice = 1 << 14

// needTimeToRoll stops if there is no time to make the roll once in each play.
func (m *Machine) needTimeToRoll(r *roll) {
	var nanosecondsEach float64
	switch r.Op {
	case ir.OpDice, ir.OpBinomial, ir.OpTimes:
		nanosecondsEach = 5
	case ir.OpKeepHighest, ir.OpKeepLowest, ir.OpPool:
		nanosecondsEach = 20
	}
	plays := max(m.options.Samples/int64(runtime.GOMAXPROCS(0)), 1)
	m.meter.NeedTime(nanosecondsEach * float64(r.count) * float64(plays))
}

func (m *Machine) outcome(r *roll) value.Value {
	switch r.Op {
	case ir.OpDice, ir.OpKeepHighest, ir.OpKeepLowest:
		return m.throw(r)
	case ir.OpUniform:
		if span := uint64(r.hi-r.lo) + 1; span != 0 {
			return value.Int(r.lo + int64(m.rng.Uint64N(span)))
		}
		return value.Int(int64(m.rng.Uint64()))
	case ir.OpChance:
		return m.trial(r.chance)
	case ir.OpBinomial:
		return m.trials(r)
	case ir.OpPick:
		return r.items[below(m.rng, int64(len(r.items)))]
	case ir.OpTimes:
		if r.Holds != 0 && r.count > 0 {
			return m.drawExtreme(r)
		}
		total := value.Int(0)
		for range r.count {
			total = m.plus(r.Expr, total, m.drawOnce(r))
		}
		return total
	case ir.OpWeightedPick, ir.OpWeightedHand:
		return m.sampleWeighted(r)
	case ir.OpPool:
		return m.throwPool(r)
	case ir.OpHand, ir.OpDeal:
		return m.shuffleAndDeal(r)
	case ir.OpExplode, ir.OpReroll, ir.OpRerollForever:
		return m.drawAgain(r)
	}
	return m.drawOnce(r)
}

// trial is true with the chance p. If p is an interval, it is undecided with the chance of its width.
func (m *Machine) trial(p num.Num) value.Value {
	if p.IsExact() {
		return value.Bool(happens(m.rng, p))
	}
	lo, hi := chanceBounds(p)
	if !happens(m.rng, hi) {
		return value.Bool(false)
	}
	if happens(m.rng, must(lo.Div(hi))) {
		return value.Bool(true)
	}
	return value.Maybe(value.BoundedChance)
}

// trials draws a binomial.
func (m *Machine) trials(r *roll) value.Value {
	var successes, undecided int64
	for range r.count {
		m.meter.Spend(1)
		if outcome := m.trial(r.chance); outcome.IsTrue() {
			successes++
		} else if !outcome.IsFalse() {
			undecided++
		}
	}
	return value.Either(value.BoundedChance, value.Int(successes), value.Int(successes+undecided))
}

// happens is true with exactly the chance p.
func happens(rng randomSource, p num.Num) bool {
	if n, d, small := p.Small(); small {
		return below(rng, d) < n
	}
	// The binary digits of a uniform number are drawn until they part from those of p.
	exact := p.Rat()
	rest, digits := new(big.Int).Set(exact.Num()), new(big.Int)
	for {
		digits.QuoRem(rest.Lsh(rest, 32), exact.Denom(), rest)
		if drawn := int64(rng.Uint64() >> 32); drawn != digits.Int64() {
			return drawn < digits.Int64()
		}
	}
}

// throwInto fills faces with some of a roll's dice. A sample's stream gives several dice for each number that it draws.
func (m *Machine) throwInto(faces []int64, dice batch.Dice) {
	m.meter.Spend(len(faces))
	if stream, isStream := m.rng.(*batch.Stream); isStream {
		stream.Throw(dice, faces)
		return
	}
	for i := range faces {
		faces[i] = 1 + int64(m.rng.Uint64N(dice.Sides))
	}
}

// throw rolls plain dice, and adds up those that are kept.
func (m *Machine) throw(r *roll) value.Value {
	var total num.Num
	dice := batch.NewDice(r.count, r.hi)
	if r.Op == ir.OpDice {
		var room [batch.MostPerWord]int64
		perWord := int64(dice.PerWord)
		for left := r.count; left > 0; left -= perWord {
			faces := room[:min(left, perWord)]
			m.throwInto(faces, dice)
			for _, face := range faces {
				total = total.Add(num.Int(face))
			}
		}
		return value.Number(total)
	}
	m.meter.NeedOutcomes(float64(r.count))
	m.meter.Spend(int(r.count) * 3)
	faces := make([]int64, r.count)
	m.throwInto(faces, dice)
	slices.Sort(faces)
	if r.Op == ir.OpKeepHighest {
		slices.Reverse(faces)
	}
	for _, face := range faces[:r.kept] {
		total = total.Add(num.Int(face))
	}
	return value.Number(total)
}

func (m *Machine) drawOnce(r *roll) value.Value {
	m.meter.Spend(2)
	return m.scalarFunction(r.die.def, drawing).call(r.Expr, r.die.args.Items())
}

func (m *Machine) drawExtreme(r *roll) value.Value {
	step, best := r.fold(), m.plus(r.Expr, value.Int(0), m.drawOnce(r))
	for range r.count - 1 {
		if next := m.drawOnce(r); !value.Same(next, best) {
			best = m.apply(step, best, next)
		}
	}
	return best
}

func (m *Machine) plus(e *ir.Expr, total, v value.Value) value.Value {
	if total.Absorbs() || v.Absorbs() {
		return m.apply(e.NewNumber(ir.OpAdd, e, e), total, v)
	}
	sum, _ := total.Num()
	return value.Number(sum.Add(must(prim.Number(e, v))))
}

// drawAgain rolls a die for as long as it shows certain faces. An exploding die adds up its rolls; a reroll keeps the last.
func (m *Machine) drawAgain(r *roll) value.Value {
	faces, total := r.items, value.Int(0)
	for faces == nil {
		x, unknown, ok := m.explodingDie(r)
		switch {
		case ok:
			faces = x.faces
		case unknown.Reason() != value.Endless || m.depth >= endlessDepth:
			return unknown
		default:
			m.setDepth(2*m.depth + 16)
		}
	}
	for again := int64(0); ; again++ {
		face := m.drawOnce(r)
		if r.Op == ir.OpExplode {
			total = m.plus(r.Args[0], total, face)
		} else {
			total = face
		}
		switch listed := value.Contains(faces, face); {
		case again == r.count || listed.IsFalse():
			return total
		case !listed.IsTrue():
			return value.Unknown(listed.Reason())
		case again >= int64(m.meter.Depth):
			panic(diag.Errorf(r.Span, "this die has been rolled again %d times, so it may never stop", again).WithHint("leave at least one face out"))
		}
	}
}
