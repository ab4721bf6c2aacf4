package faces

import (
	"cmp"
	"slices"

	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/base/seqs"
	"github.com/savant/savant/internal/lang/ir"
)

// emptyPass is the pass of a loop over faces in which every count is 0.
type emptyPass struct {
	*body
	loop *ir.Expr
}

// markLoopsThatIgnoreZeros marks the loops that need no possible faces.
func (b *body) markLoopsThatIgnoreZeros() {
	for e := range ir.Nodes(b.def.Body) {
		if len(e.Vars) > 1 && needsFaces(e.Args[0]) {
			e.Args[0].IgnoresZeros = b.ignoresZeros(e)
		}
	}
}

// ignoresZeros reports whether a loop over faces plainly does nothing for a face that no die shows.
func (b *body) ignoresZeros(loop *ir.Expr) bool {
	p := emptyPass{b, loop}
	if loop.Op == ir.OpFor {
		return p.doesNothing(loop.Args[1])
	}
	user := b.parents[loop]
	if p.is(0, loop.Args[1]) {
		return true
	}
	if user == nil || loop.Op != ir.OpEach {
		return false
	}
	switch item := loop.Args[2]; user.Op {
	case ir.OpSum, ir.OpCount, ir.OpAny:
		return p.is(0, item)
	case ir.OpAll, ir.OpProduct:
		return p.is(1, item)
	case ir.OpLargest:
		return item.Op == ir.OpLocal && p.is(0, item)
	}
	return false
}

func (p emptyPass) doesNothing(e *ir.Expr) bool {
	switch e.Op {
	case ir.OpSeq:
		return seqs.All(e.Args, p.doesNothing)
	case ir.OpWhen:
		return (p.is(0, e.Args[0]) || p.doesNothing(e.Args[1])) && (p.is(1, e.Args[0]) || p.doesNothing(e.Args[2]))
	case ir.OpAssign:
		return p.isSetOnce(e.Var) || p.keeps(e.Var, e.Args[0]) // the first is the pass's own
	}
	return false
}

// keeps reports whether e is the value that v has already.
func (p emptyPass) keeps(v *ir.Var, e *ir.Expr) bool {
	switch e.Op {
	case ir.OpLocal:
		return e.Var == v
	case ir.OpAdd, ir.OpSub:
		return p.keeps(v, e.Args[0]) && p.is(0, e.Args[1])
	case ir.OpMax:
		return p.keeps(v, e.Args[0]) && p.is(0, e.Args[1]) && p.risesFromZero(v)
	case ir.OpIf:
		return (p.is(0, e.Args[0]) || p.keeps(v, e.Args[1])) && (p.is(1, e.Args[0]) || p.keeps(v, e.Args[2]))
	}
	return false
}

func (p emptyPass) risesFromZero(v *ir.Var) bool {
	return p.lists[v] == nil && !slices.Contains(p.def.Params, v) && !slices.ContainsFunc(p.values[v], func(e *ir.Expr) bool {
		starts, rises := e.Op == ir.OpConst && p.is(0, e), e.Op == ir.OpMax && e.Args[0].IsRead(v)
		return !starts && !rises
	})
}

func (p emptyPass) is(want int64, e *ir.Expr) bool {
	n, known := p.value(e)
	return known && n == want
}

// value returns the whole number that e must be in this pass, with 1 for true and 0 for false.
func (p emptyPass) value(e *ir.Expr) (n int64, known bool) {
	switch e.Op {
	case ir.OpConst:
		if e.Value.IsTrue() {
			return 1, true
		}
		return e.Value.Int()
	case ir.OpLocal:
		return 0, slices.Contains(p.loop.Vars[1:], e.Var) && len(p.values[e.Var]) == 0
	case ir.OpMul, ir.OpAnd:
		return 0, p.is(0, e.Args[0]) || p.is(0, e.Args[1])
	case ir.OpAdd, ir.OpSub, ir.OpMin, ir.OpMax, ir.OpOr:
		return 0, p.is(0, e.Args[0]) && p.is(0, e.Args[1])
	case ir.OpDiv, ir.OpMod, ir.OpRound, ir.OpAbs:
		return 0, p.is(0, e.Args[0])
	case ir.OpIf:
		return 0, (p.is(0, e.Args[0]) || p.is(0, e.Args[1])) && (p.is(1, e.Args[0]) || p.is(0, e.Args[2]))
	case ir.OpCompare:
		a, knowsA := p.value(e.Args[0])
		b, knowsB := p.value(e.Args[1])
		if e.Holds&num.OrderOf(cmp.Compare(a, b)) != 0 {
			n = 1
		}
		return n, knowsA && knowsB
	}
	return 0, false
}
