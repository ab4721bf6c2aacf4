package eval

import (
	"context"
	"math"

	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/lang/ir"
	"github.com/savant/savant/internal/prob/dist"
)

// Result is the answer to a query.
type Result struct {
	Value     value.Value
	Dist      *dist.Dist // in place of Value, if the query is random
	Histogram *Histogram // beside a Dist whose chances are bounded
	Accuracy  num.Accuracy
	IsProved  bool       // it is in floats, and its bounds allow for their errors
	Samples   int64      // the plays behind a sampled Dist
	Unending  []Unending // the processes behind the answer that may never end
	Range     dist.Range // of all that those plays could have come to
	// IsOpenEnded marks an estimate whose interval cannot allow for every outcome that has not come up.
	IsOpenEnded bool
}

// Eval answers one of the program's queries.
func (m *Machine) Eval(ctx context.Context, query int) (result Result, err error) {
	err = m.EvalTo(ctx, query, &result)
	return result, err
}

// EvalTo is Eval for a sweep, where copying a Result would cost a good part of a cheap cell.
func (m *Machine) EvalTo(ctx context.Context, query int, result *Result) (err error) {
	*result = Result{}
	if err := m.begin(ctx); err != nil {
		return err
	}
	defer func() {
		if err != nil {
			err = m.withTriedRemedies(query, err)
		}
	}()
	defer m.catch(query, &err)
	q := &m.queries[query]
	if q.answer == nil {
		*q = m.compileQuery(m.program.Queries[query].Body)
	}
	if q.formula != nil {
		result.Value = q.formula()
		if result.Value.IsExact() {
			return nil
		}
	}
	*result = m.answerAtAnySize(query)
	if m.usesRounded(m.program.Queries[query].Body) {
		result.Accuracy, result.IsProved = max(result.Accuracy, num.Float), false
	}
	result.IsOpenEnded = result.IsOpenEnded || m.isOpenEnded(m.program.Queries[query].Body)
	if result.Unending == nil {
		result.Unending = m.unendingIn(m.program.Queries[query].Body)
	}
	return nil
}

type compiledQuery struct {
	answer func() Result
	// formula is a shortcut for a query with no chance in it, such as most cells of a sweep are.
	formula     scalar
	usesProcess bool
}

// compileQuery compiles an expression that has no free variables.
func (m *Machine) compileQuery(e *ir.Expr) (q compiledQuery) {
	c, engine := m.newCompiler(m.engineMode()), m.engineAccuracy(e)
	q.usesProcess = e.Needs&ir.NeedsChance != 0 && countProcesses(e) > 0
	var answer func() Result
	if e.Random && engine == num.Sampled {
		take, findRange := c.conditionedSample(e), c.ranged(e)
		answer = func() Result {
			sample := take()
			r := findRange()
			return Result{Dist: m.asShown(sample.Dist), Accuracy: engine, Samples: sample.Size, Range: r, IsOpenEnded: !r.IsClosed() && sample.Last().Kind() == value.KindNumber}
		}
	} else if e.Random {
		roll := c.rolling(e)
		answer = func() Result {
			d := m.asShown(m.wholeDistribution(e, roll))
			return Result{Dist: d, Accuracy: max(engine, accuracyOf(d))}
		}
		answer = c.distributionAtAnySize(e, answer)
	} else {
		compute := c.scalar(e)
		if e.Needs&ir.NeedsChance == 0 {
			compute = cached(m, e.Needs, c.funnelled(e, compute))
			q.formula = compute
		}
		answer = func() Result {
			v := compute()
			if !v.IsExact() {
				return Result{Value: v, Accuracy: max(engine, num.Bounded)}
			}
			return Result{Value: v, Accuracy: engine}
		}
	}
	q.answer = answer
	if e.Needs&ir.NeedsPrecision != 0 && !m.options.Spans {
		q.answer = func() Result { return m.sharpen(answer) }
	}
	return q
}

// engineMode is the mode that a query is compiled in.
func (m *Machine) engineMode() mode {
	if m.options.Samples > 0 {
		return estimating
	}
	return exactly
}

// engineAccuracy is the best that e can have in the Machine's engine. What rolls nothing is exact in any.
func (m *Machine) engineAccuracy(e *ir.Expr) num.Accuracy {
	switch {
	case e.Needs&ir.NeedsChance == 0:
		return num.Exact
	case m.options.Samples > 0:
		return num.Sampled
	case m.options.Float:
		return num.Float
	}
	return num.Exact
}

// sharpen asks again with closer bounds on irrational numbers, if those leave the answer in doubt.
func (m *Machine) sharpen(answer func() Result) Result {
	result := answer()
	if !m.inDoubt(result) {
		return result
	}
	setBits := func(bits int) {
		m.prims.Bits = bits
		m.forget(ir.NeedsPrecision)
	}
	defer setBits(m.prims.Bits)
	// A logarithm cannot be interrupted, and past mostBits it takes seconds.
	const retries, growth, mostBits = 2, 4, 1 << 15
	for i := 0; i < retries && m.prims.Bits*growth <= mostBits && m.inDoubt(result); i++ {
		setBits(m.prims.Bits * growth)
		result = answer()
	}
	return result
}

func (m *Machine) inDoubt(result Result) bool {
	switch {
	case result.Accuracy != num.Bounded:
		return false
	case result.Dist != nil:
		for i := range result.Dist.Len() {
			if result.Dist.Value(i).Reason() != "" {
				return true
			}
		}
		return false
	case result.Value.Kind() == value.KindNumber:
		x, _ := result.Value.Num()
		return relativeWidth(x) > m.tolerance()
	}
	return result.Value.Reason() != ""
}

// tolerance is the relative width of an interval that has all the digits wanted.
func (m *Machine) tolerance() float64 { return math.Pow10(-min(m.options.Digits+1, 300)) }

// relativeWidth is 0 only for an exact number. An interval around 0 has no digits
// to get right, so there the width is taken relative to a tiny number.
func relativeWidth(x num.Num) float64 {
	lo, hasLo := x.Lower()
	hi, hasHi := x.Upper()
	switch {
	case x.IsExact():
		return 0
	case !hasLo || !hasHi:
		return math.Inf(1)
	}
	ratio, _ := hi.Sub(lo).Div(lo.Abs().Max(hi.Abs()).Max(num.Frac(1, 1e18)))
	return max(ratio.Float64(), math.SmallestNonzeroFloat64)
}

// accuracyOf tells whether each outcome of a trimmed distribution has its true
// chance. One tail does no harm: "at least N" is then an outcome like any other.
func accuracyOf(d *dist.Dist) num.Accuracy {
	tails := 0
	for i := range d.Len() {
		v := d.Value(i)
		if v.IsExact() {
			continue
		}
		x, _ := v.Num()
		if ends := x.Tail(); tails > 0 || !x.IsTail() || ends.HasLo == ends.HasHi {
			return num.Bounded
		}
		tails++
	}
	return num.Exact
}

const (
	tailChance      = 1e-6
	mostListedDepth = 1 << 12 // nobody reads further
)

// wholeDistribution returns the distribution of a query, followed until little is left in its tail.
func (m *Machine) wholeDistribution(e *ir.Expr, roll rolling) *dist.Dist {
	roll = m.withOneNever(m.conditioned(e, roll))
	if e.Needs&ir.NeedsDepth == 0 {
		return roll()
	}
	var d *dist.Dist
	m.deepen(tailChance, mostListedDepth, func() float64 {
		d = roll()
		return undecidedChance(d)
	})
	return d.Trimmed(m.meter)
}

// undecidedChance is 0 only if every outcome is decided.
func undecidedChance(d *dist.Dist) float64 {
	chance := d.Undecided()
	for i := range d.Len() {
		if v := d.Value(i); v.Reason() != "" && !v.HoldsTail() && v.Kind() < value.KindMaybe {
			chance = chance.Add(d.Probability(i)) // a tail has left open which of some values this is
		}
	}
	if chance.IsZero() {
		return 0
	}
	return max(chance.Float64(), math.SmallestNonzeroFloat64)
}
