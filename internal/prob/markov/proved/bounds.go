// Package proved solves Markov chains, MDPs and games in turns, in floating point, with bounds that are sure to hold.
//
// Every reward and payoff is at least 0, so no sum cancels, and a sum of k
// products is within k rounding errors of its true value, however tiny that is.
// A node carries a lower and an upper bound, and each step widens them by that much.
//
// A cycle needs more. Let T be the Bellman operator. If T(x) < x at every node,
// then the plans that T may follow are sure to end, and x is an upper bound. If
// T(x) > x wherever x is above 0, then they are sure to end or to come to where
// it is 0, and x is a lower bound. Such vectors are found by solving the equations
// with a little slack added or taken away: by Newton's method on a few nodes that
// cut every cycle (cutset.go), by Gauss-Seidel sweeps (sweep.go), or by policy
// iteration (policy.go). The method that finds them need not be trusted, as the
// inequalities are checked. They cannot be strict where a plan may stall at no
// cost, which takes a method of its own (stalling.go).
//
// The slack adds up over the steps of a run, so it fails on a chain that mixes
// very slowly. There the error of elimination without subtraction is bounded
// directly (eliminate.go).
//
// Where nothing can be proved, as in a cycle that is never left, the bounds are Unknown.
package proved

import "math"

// Bounds hold a number that is at least 0.
type Bounds struct{ Lo, Hi float64 }

// Unknown holds any such number.
var Unknown = Bounds{0, math.Inf(1)}

const (
	// roundoff is the greatest relative error of one operation.
	roundoff = 0x1p-53
	// Tiny is added to each upper bound, and a lower bound below it becomes 0. That covers underflow, and avoids subnormal numbers, which are slow.
	Tiny = 1e-300
)

// Error returns the relative error of a sum of that many products, whose factors were rounded too.
func Error(terms int) float64 {
	const perProduct = 6
	return float64((terms+perProduct+1)&^1) * roundoff // even, so that 1 + Error is a float
}

// Around returns bounds on a number of which x is the rounding.
func Around(x float64) Bounds { return Bounds{x, x}.Widened(4 * roundoff) }

// Widened returns b with room for a relative error.
func (b Bounds) Widened(relative float64) Bounds {
	lo := b.Lo * (1 - relative)
	if lo < Tiny {
		lo = 0
	}
	return Bounds{lo, b.Hi*(1+relative) + Tiny}
}

// LeastLeak is the least chance of leaving a node that Repeated can divide by.
const LeastLeak = 1e-20

// Repeated returns the worth of a node that leads back to itself until it leaks, given the sum of all else, and the Error of both.
func (b Bounds) Repeated(leak, err float64) Bounds {
	sum := b.Widened(err)
	return Bounds{sum.Lo / leak, sum.Hi / leak}.Widened(err + 2*roundoff)
}

// Plus returns b + weight × x, without widening it. The weight is above 0.
func (b Bounds) Plus(weight float64, x Bounds) Bounds {
	return Bounds{b.Lo + weight*x.Lo, b.Hi + weight*x.Hi}
}

// Shifted returns b + reward, without widening it.
func (b Bounds) Shifted(reward float64) Bounds { return Bounds{b.Lo + reward, b.Hi + reward} }

// PlusEach returns b plus the sum of weights[i] × xs[i], without widening it.
func (b Bounds) PlusEach(weights []float64, xs []Bounds) Bounds {
	xs = xs[:len(weights)]
	var other Bounds // a second sum keeps the processor's adders busy
	i := 0
	for ; i+3 < len(weights); i += 4 {
		w, x := (*[4]float64)(weights[i:]), (*[4]Bounds)(xs[i:])
		b.Lo += w[0]*x[0].Lo + w[1]*x[1].Lo
		b.Hi += w[0]*x[0].Hi + w[1]*x[1].Hi
		other.Lo += w[2]*x[2].Lo + w[3]*x[3].Lo
		other.Hi += w[2]*x[2].Hi + w[3]*x[3].Hi
	}
	for ; i < len(weights); i++ {
		b = b.Plus(weights[i], xs[i])
	}
	return Bounds{b.Lo + other.Lo, b.Hi + other.Hi}
}

// Aim says what a choice node is worth.
type Aim uint8

// The aims.
const (
	Maximize Aim = iota
	Minimize
	Either // any option may be taken, so the bounds cover them all
)

// Opposed returns the aim of a rival.
func (a Aim) Opposed() Aim {
	switch a {
	case Maximize:
		return Minimize
	case Minimize:
		return Maximize
	}
	return Either
}

// None is the worth of a choice with no option yet.
func (a Aim) None() Bounds {
	switch a {
	case Maximize:
		return Bounds{}
	case Minimize:
		return Bounds{math.Inf(1), math.Inf(1)}
	}
	return Bounds{math.Inf(1), 0}
}

// Best returns the worth of a choice between b and other.
func (a Aim) Best(b, other Bounds) Bounds {
	if (other.Lo > b.Lo) == (a == Maximize) {
		b.Lo = other.Lo
	}
	if (other.Hi < b.Hi) == (a == Minimize) {
		b.Hi = other.Hi
	}
	return b
}

// MayBeBest reports whether an option cannot be ruled out, given the bounds on the best one.
func (a Aim) MayBeBest(option, best Bounds) bool {
	if a == Maximize {
		return option.Hi >= best.Lo
	}
	return option.Lo <= best.Hi
}
