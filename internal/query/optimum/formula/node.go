// Package formula finds the structure of a question over many unknowns, and bounds it over whole sets of their values.
//
// The program is run once on symbols (trace.go), which unrolls its loops and opens its calls, so that only its meaning is left:
//
//   - Whatever depends on one unknown becomes a table, with a cell for each of that unknown's values (table.go).
//   - Sums are kept in a normal form, and the tables in a sum add up to a total: a number to which each unknown makes its own
//     contribution. Whatever depends on one short total becomes a table too.
//   - A mean or a chance becomes a formula where the rules of expectation allow (chance.go).
//   - Anything else is opaque: all that is known of it is what it depends on.
//
// The result is a [Tape] of operations on totals. Given a range for each total, it gives a range for each result (interval.go),
// a linear bound (relax.go), and the direction in which each total moves it (slope.go).
//
// A tape never answers a question. It may say less than is true, as it does wherever the model might fail, but never more.
package formula

import (
	"fmt"
	"slices"
	"strings"

	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/base/value"
)

// op is what a node, or an instruction of a tape, computes. A condition is the number 0 or 1.
type op uint8

const (
	opConst op = iota
	opTable    // a cell for each value of an unknown or of a total
	opList     // a list or, with a shape, a record
	opSum      // constant + Σ weight × operand
	opMul
	opMin
	opMax
	opAtLeast // whether the operand is 0 or more
	opAbove   // whether it is more than 0
	opFloor
	opIf // condition, then, else; and on a tape the difference of the two arms, which is its slope in the condition
	opInverse
	opSqrt
	opLn
	opExp
	opRoll   // lies between its first two operands, and tends to rise with every operand
	opMean   // of its operand, over the rolls in that
	opOpaque // lies between its first two operands, and depends on the rest in some unknown way
	opTotal  // on a tape only
	opFails  // on a tape only: 0 if its operand is, and otherwise anything
)

// node is a symbolic value. Equal nodes are one node, but for rolls and what is opaque.
type node struct {
	op   op
	id   int
	args []*node

	value    value.Value   // of an opConst
	constant num.Num       // of an opSum
	weights  []num.Num     // of an opSum
	over     source        // of an opTable
	cells    []value.Value // of an opTable
	guards   []*node       // of an opList: the condition on which each item is there
	shape    *value.Shape  // of an opList
	odds     *odds         // of a roll, if they are known
	opposite *node         // of a condition, once it has been asked for

	rolls       []*node // those that it depends on, in order of id
	isNumber    bool    // it is a number or a condition, unless it fails
	isCondition bool
	denominator int64 // it is a multiple of one over this; 0 if no such number is known
}

// graph makes nodes.
type graph struct {
	sizes  []int // how many values each unknown has
	count  int
	nodes  map[string]*node
	leaves map[uint64][]*node // constants and tables, by hash
	totals map[string]*Total
	forms  map[*node]*linearForm
	means  map[*node]*node
}

// failed stands for a value that the model fails to work out, or that no formula can use.
var failed = value.Unknown("this fails")

var zero, one, minusOne, half = num.Int(0), num.Int(1), num.Int(-1), num.Frac(1, 2)

// fresh gives a node its id, and the rolls of its operands.
func (g *graph) fresh(n *node) *node {
	g.count++
	n.id = g.count
	for _, arg := range slices.Concat(n.args, n.guards) {
		n.rolls = append(n.rolls, arg.rolls...)
	}
	slices.SortFunc(n.rolls, byID)
	n.rolls = slices.Compact(n.rolls)
	return n
}

func byID(a, b *node) int { return a.id - b.id }

// shared returns the one node that is equal to n.
func (g *graph) shared(n *node) *node {
	var key strings.Builder
	fmt.Fprint(&key, n.op, n.constant, n.weights)
	for _, arg := range n.args {
		fmt.Fprint(&key, " ", arg.id)
	}
	known := g.nodes[key.String()]
	if known == nil {
		known = g.fresh(n)
		g.nodes[key.String()] = known
	}
	known.isCondition = known.isCondition || n.isCondition
	return known
}

func (g *graph) constant(v value.Value) *node { return g.table(source{}, []value.Value{v}) }
func (g *graph) number(x num.Num) *node       { return g.constant(value.Number(x)) }
func (g *graph) truth(holds bool) *node       { return g.constant(value.Bool(holds)) }

// exact returns the number that n is, if it is a constant and exact.
func (n *node) exact() (num.Num, bool) {
	if n.op != opConst {
		return num.Num{}, false
	}
	x, isNumber := numberIn(n.value)
	return x, isNumber && x.IsExact()
}

// numberIn returns a value as a number that has two ends.
func numberIn(v value.Value) (num.Num, bool) {
	v = v.Key()
	x, isNumber := v.Num()
	if !isNumber || v.Kind() == value.KindMaybe {
		return zero, false
	}
	_, hasLower := x.Lower()
	_, hasUpper := x.Upper()
	return x, hasLower && hasUpper
}

// Denominators beyond this are of no use, as floats could not tell their multiples apart.
const mostDenominator = 1 << 30

func denominatorOf(x num.Num) int64 {
	if _, d, isSmall := x.Small(); isSmall && d <= mostDenominator {
		return d
	}
	return 0
}

func gcd(a, b int64) int64 {
	for b != 0 {
		a, b = b, a%b
	}
	return max(a, -a)
}

// commonDenominator is that of a sum, given those of its terms.
func commonDenominator(a, b int64) int64 {
	if a == 0 || b == 0 {
		return 0
	}
	return productDenominator(a/gcd(a, b), b)
}

func productDenominator(a, b int64) int64 {
	if a*b > mostDenominator {
		return 0
	}
	return a * b
}

// list returns a list or a record. Without guards, every item is there.
func (g *graph) list(shape *value.Shape, items, guards []*node) *node {
	n := &node{op: opList, shape: shape}
	var values []value.Value
	for i, item := range items {
		guard := g.truth(true)
		if guards != nil {
			guard = guards[i]
		}
		if guard.is(false) {
			continue
		}
		n.args, n.guards = append(n.args, item), append(n.guards, guard)
		if item.op == opConst && guard.is(true) {
			values = append(values, item.value)
		}
	}
	switch {
	case len(values) < len(n.args):
		return g.fresh(n)
	case shape != nil:
		return g.constant(value.Record(shape, values))
	}
	return g.constant(value.List(values))
}

// is reports whether n is that constant condition.
func (n *node) is(holds bool) bool { return n.op == opConst && n.value == value.Bool(holds) }

// isWhole reports whether n is a list or a record that has all of its items.
func (n *node) isWhole() bool {
	return n.op == opList && !slices.ContainsFunc(n.guards, func(guard *node) bool { return !guard.is(true) })
}

// opaque returns a value of which nothing is known but that it is a function of its parts.
func (g *graph) opaque(parts ...*node) *node {
	anything := g.constant(failed)
	return g.fresh(&node{op: opOpaque, args: append([]*node{anything, anything}, parts...)})
}

// between returns a number that lies between two others, and is a function of its parts.
func (g *graph) between(lo, hi *node, parts ...*node) *node {
	return g.fresh(&node{op: opOpaque, args: append([]*node{lo, hi}, parts...), isNumber: true})
}
