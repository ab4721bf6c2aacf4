package dist

import (
	"math"

	"github.com/savant/savant/internal/base/budget"
)

// Costs are rough times in nanoseconds. They choose between methods and pace
// the Meter, and never affect a result.
const (
	stepCost    = 10  // one step of the Meter
	callCost    = 15  // a call into math/big, besides the work on its digits
	numberCost  = 150 // one operation on outcomes that fit no lattice, and merging its result
	setupCost   = 300 // the allocations of one operation on distributions
	outcomeSize = 56  // bytes for each outcome, besides the digits of its weight
)

// productCost estimates multiplying numbers of x and y words and adding the product to a sum.
func productCost(x, y float64) float64 {
	const karatsubaFrom, karatsubaPower = 40, 0.585
	short, long := min(x, y), max(x, y)
	if short > karatsubaFrom {
		short = karatsubaFrom * math.Pow(short/karatsubaFrom, karatsubaPower)
	}
	return 2*callCost + long*(short+0.5)
}

// productSteps is the cost of a × b in steps of the Meter.
func productSteps(a, b Weight) int {
	if (a.isWord() || a.IsFloat()) && (b.isWord() || b.IsFloat()) {
		return 1
	}
	return steps(productCost(float64(a.words()), float64(b.words())))
}

func steps(cost float64) int { return 1 + int(min(cost/stepCost, math.MaxInt32)) }

// needTable stops unless there may be that many outcomes with weights of that many bits.
func needTable(m *budget.Meter, outcomes, bits float64) {
	m.NeedOutcomes(outcomes)
	m.NeedBits(bits)
	m.NeedBytes(outcomes * (outcomeSize + bits/8))
}
