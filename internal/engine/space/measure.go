package space

// At each end, a measure is a number plus multiples of the totals. The solver
// takes only what is never below 0, so a measure is split into terms that are
// added and terms that are subtracted.

import (
	"math"
	"slices"

	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/lang/ir"
	"github.com/savant/savant/internal/prob/markov/proved"
)

// measure is a compiled Measure.
type measure struct {
	expr                *ir.Expr
	mean                func() (num.Num, bool) // in the loaded state
	totals              []*value.Value         // their slots, or nil for one that it does not read
	isChance, isSquared bool
}

func compileMeasure(host Host, m Measure, totals ir.VarSet) measure {
	compiled := measure{expr: m.Expr, isChance: m.IsChance, isSquared: m.IsSquared, totals: make([]*value.Value, len(totals))}
	for i, v := range totals {
		if m.Expr.Free.Has(v) {
			compiled.totals[i] = host.Slot(v)
		}
	}
	fits := func(v value.Value) bool {
		return v.Kind() == value.KindBool || v.Kind() == value.KindNumber && !m.IsChance && !v.HoldsTail()
	}
	if !m.Expr.Random {
		get := host.Value(m.Expr)
		compiled.mean = func() (num.Num, bool) {
			v := get()
			x, _ := v.Num()
			return x, fits(v)
		}
		return compiled
	}
	roll := host.Roll(m.Expr)
	compiled.mean = func() (num.Num, bool) {
		d := roll()
		if !fits(d.Value(0)) || !fits(d.Value(d.Len()-1)) {
			return num.Num{}, false
		}
		return d.Mean()
	}
	return compiled
}

// worth is what a measure comes to at one end: a number, and then what one more of each total adds. It is nil if that is not known.
type worth []num.Num

func (m measure) worth() (w worth) {
	defer func() {
		for _, slot := range m.totals {
			if slot != nil {
				*slot = value.Int(0)
			}
		}
	}()
	isKnown := true
	ok := succeeds(func() {
		base, ok := m.mean()
		w, isKnown = append(make(worth, 0, 1+len(m.totals)), base), ok
		for _, slot := range m.totals {
			if slot == nil {
				w = append(w, num.Int(0))
				continue
			}
			*slot = value.Int(1)
			more, ok := m.mean()
			*slot = value.Int(0)
			w, isKnown = append(w, more.Sub(base)), isKnown && ok
		}
	})
	if !ok || !isKnown {
		return nil
	}
	return w
}

func isSame(a, b num.Num) bool { return a.IsExact() && a.Cmp(b) == 0 }

// worths is a measure's worth at each end.
type worths []worth

func (v *solver) worthsOf(m measure) worths {
	const valuesPerNumber = 3
	v.needRoom(v.held + int64(v.ends*(2+len(m.totals))*valuesPerNumber))
	ws := make(worths, v.ends)
	v.eachEnd(func(end int) {
		v.meter.Spend(20)
		ws[end] = m.worth()
	})
	return ws
}

func (ws worths) equal(other worths) bool {
	return slices.EqualFunc(ws, other, func(a, b worth) bool { return slices.EqualFunc(a, b, isSame) })
}

// rate returns what a total is worth, if that is the same at every end.
func (ws worths) rate(total int) (rate float64, isConstant bool) {
	var first worth
	for _, w := range ws {
		if first == nil {
			first = w
		} else if w != nil && w[1+total].Cmp(first[1+total]) != 0 {
			return 0, false
		}
	}
	if first == nil {
		return 0, true
	}
	return closeFloat(first[1+total])
}

// part returns bounds on each end's i-th number times sign, less shift, where that is above 0. isAny says that it ever may be.
func (ws worths) part(i int, sign, shift num.Num) (part []bounds, isAny bool) {
	part = make([]bounds, len(ws))
	for end, w := range ws {
		part[end] = proved.Unknown
		if w == nil {
			continue
		}
		if x, ok := closeFloat(w[i].Mul(sign).Sub(shift)); ok && x > 0 {
			part[end], isAny = proved.Around(x), true
		} else if ok {
			part[end] = bounds{}
		} else {
			isAny = true
		}
	}
	return part, isAny
}

// signs are those of a term, and of the two channels of a total.
var signs = [2]float64{1, -1}

func numberOf(sign float64) num.Num { return num.Int(int64(sign)) }

func (s *space) isUsed(channel int) bool {
	return len(s.gains[channel])+len(s.links.gains[channel]) > 0
}

// rates returns what each channel adds to the part of a measure with that sign, by the totals whose worth is constant.
func (v *solver) rates(ws worths, sign float64) (rates []float64) {
	for channel := range v.channels() {
		rate, isConstant := ws.rate(channel / 2)
		rate *= sign * signs[channel%2]
		if isConstant && rate > 0 && v.isUsed(channel) {
			if rates == nil {
				rates = make([]float64, v.channels())
			}
			rates[channel] = rate
		}
	}
	return rates
}

// terms returns those that add up to the part of a measure with that sign.
func (v *solver) terms(ws worths, sign float64) (terms []term) {
	payoffs, pays := ws.part(0, numberOf(sign), num.Int(0))
	// The first is needed even if it is 0, as it shows whether anything unknown can be reached.
	if rates := v.rates(ws, sign); pays || rates != nil || sign > 0 {
		terms = append(terms, term{payoffs: payoffs, rates: rates})
	}
	for channel := range v.channels() {
		if _, isConstant := ws.rate(channel / 2); isConstant || !v.isUsed(channel) {
			continue
		}
		if weights, weighs := ws.part(1+channel/2, numberOf(sign*signs[channel%2]), num.Int(0)); weighs {
			t := term{payoffs: make([]bounds, len(ws)), by: &term{payoffs: weights}, rates: make([]float64, v.channels())}
			t.rates[channel] = 1
			terms = append(terms, t)
		}
	}
	return terms
}

// objective is what the choices aim at: sign × (the term + shift).
type objective struct {
	term
	sign   float64
	shift  num.Num
	losses []float64 // by channel, if the rewards have both signs; the term then leaves these out
}

// objectiveOf reports false if the rewards of an objective depend on the end.
// Every plan that counts is sure to end, so a constant may be taken off all the payoffs.
func (v *solver) objectiveOf(ws worths, minimize bool) (o objective, ok bool) {
	for total := range v.totals {
		if _, isConstant := ws.rate(total); !isConstant {
			return o, false
		}
	}
	gains, losses := v.rates(ws, 1), v.rates(ws, -1)
	o.sign, o.rates = 1, gains
	switch {
	case losses != nil && gains == nil:
		o.sign, o.rates = -1, losses
	case losses != nil:
		o.losses = losses
	}
	if minimize == (o.sign > 0) {
		o.aim = proved.Minimize
	}
	for _, w := range ws {
		if w != nil {
			lowest, _ := w[0].Mul(numberOf(o.sign)).Lower()
			o.shift = o.shift.Min(lowest)
		}
	}
	o.payoffs, _ = ws.part(0, numberOf(o.sign), o.shift)
	o.ceiling = math.Inf(1) // a plan must be sure to end, which nothing shows beyond the frontier
	return o, true
}
