package process

// Rules such as `turns < 3`, `max(0, 5 - turns)` or `maximize cost <= budget`
// read a total that has no end. But they cannot tell its values apart beyond
// some point, so the nodes keep just one of those. `turns mod 3` needs one for
// each remainder. That is what makes such a chain finite.

import (
	"math"
	"slices"

	"github.com/savant/savant/internal/base/diag"
	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/lang/ir"
)

// test is a reading of a variable through a subject, which moves only one way as the variable rises.
type test struct {
	subject *ir.Expr // nil for a remainder
	bound   *ir.Expr // what it is compared with, or the divisor; nil if the subject's own value is read

	value, boundValue func() value.Value
}

// readings collects the ways in which a variable is read.
type readings struct {
	*layout
	of      *ir.Var
	isTurns bool
	tests   []test
	other   *ir.Expr // some reading that is no test
	calls   int      // looked into so far, which recursion would make endless
}

func (r *readings) find(e *ir.Expr) {
	switch {
	case !e.Free.Has(r.of):
	case e.Op == ir.OpLocal:
		r.other = e
	case e.Op == ir.OpCompare && (r.compares(e.Args[0], e.Args[1]) || r.compares(e.Args[1], e.Args[0])):
	case e.Op == ir.OpIn && r.compares(e.Args[0], e.Args[1]):
	case e.Op == ir.OpInRange && r.isKnown(e.Args[3]) && r.compares(e.Args[0], e.Args[1]) && r.compares(e.Args[0], e.Args[2]):
	case (e.Op == ir.OpMin || e.Op == ir.OpMax || e.Op == ir.OpClamp) && r.isMonotone(e):
		r.tests = append(r.tests, test{subject: e})
	case e.Op == ir.OpMod && r.isTurns && r.isShifted(e.Args[0]) && r.isKnown(e.Args[1]):
		r.tests = append(r.tests, test{bound: e.Args[1]})
	case e.Def != nil && r.looksInto(e):
	default:
		for _, arg := range e.Args {
			r.find(arg)
		}
	}
}

// looksInto finds the readings in the body of a call, with the arguments put in, if that is what the call does.
func (r *readings) looksInto(call *ir.Expr) bool {
	const mostCalls = 64
	params, body := call.Def.Params, call.Def.Body
	if r.calls++; r.calls > mostCalls || body.Op == ir.OpProcess || len(ir.Bound(body).Within(params)) > 0 {
		return false
	}
	var putIn func(e *ir.Expr) *ir.Expr
	putIn = func(e *ir.Expr) *ir.Expr {
		if i := slices.Index(params, e.Var); i >= 0 {
			return ir.Clone(call.Args[i])
		}
		return e.Map(putIn)
	}
	body = putIn(body)
	ir.Annotate(body)
	r.find(body)
	return true
}

// compares records a test, if this is one.
func (r *readings) compares(subject, bound *ir.Expr) bool {
	isTest := r.isMonotone(subject) && r.isKnown(bound)
	if isTest {
		r.tests = append(r.tests, test{subject: subject, bound: bound})
	}
	return isTest
}

// isKnown reports whether e can be worked out before the process starts.
func (r *readings) isKnown(e *ir.Expr) bool {
	return !e.Random && len(e.Free.Without(r.params...)) == 0
}

// varying returns the position of e's one operand that is not known, or -1.
func (r *readings) varying(e *ir.Expr) int {
	varies := func(arg *ir.Expr) bool { return !r.isKnown(arg) }
	if i := slices.IndexFunc(e.Args, varies); !slices.ContainsFunc(e.Args[i+1:], varies) {
		return i
	}
	return -1
}

func (r *readings) isShifted(e *ir.Expr) bool {
	if i := r.varying(e); i >= 0 && (e.Op == ir.OpAdd || e.Op == ir.OpSub) {
		return r.isShifted(e.Args[i])
	}
	return e.Op == ir.OpLocal && e.Var == r.of
}

func (r *readings) isMonotone(e *ir.Expr) bool {
	switch i := r.varying(e); e.Op {
	case ir.OpAdd, ir.OpSub, ir.OpMul, ir.OpNeg, ir.OpMin, ir.OpMax:
		return i >= 0 && r.isMonotone(e.Args[i])
	case ir.OpDiv, ir.OpRound, ir.OpClamp:
		return i == 0 && r.isMonotone(e.Args[0])
	}
	return e.Op == ir.OpLocal && e.Var == r.of
}

func (p *Process) compileTest(t *test) {
	if t.subject != nil {
		t.value = p.host.Value(t.subject)
	}
	if t.bound != nil {
		t.boundValue = p.host.Value(t.bound)
	}
}

// ahead works out an expression sooner than the model would, and perhaps where it
// never would. So a mistake in it is left for the model to meet.
func ahead(work func()) {
	defer func() {
		cause := recover()
		if mistake, isMistake := cause.(*diag.Error); cause != nil && (!isMistake || mistake.Cause != nil) {
			panic(cause)
		}
	}()
	work()
}

// horizon says which values of a variable are alike: from `from` on, those a whole number of periods apart.
type horizon struct {
	from   num.Num
	period int64
	falls  bool
}

// horizonOf returns nil if the tests do not make any values alike.
func (p *Process) horizonOf(v *variable, falls bool) *horizon {
	if len(v.tests) == 0 {
		return nil
	}
	h, holds := &horizon{period: 1, falls: falls}, true
	for _, t := range v.tests {
		ahead(func() {
			if t.subject == nil {
				holds = h.repeatBy(t.boundValue()) && holds
			} else {
				holds = h.movePast(t, v.slot) && holds
			}
		})
	}
	if !holds {
		return nil
	}
	return h
}

// repeatBy lengthens the period for a remainder. Whole numbers have the same remainder by n/d when they are n apart.
func (h *horizon) repeatBy(divisor value.Value) bool {
	const longest = 1 << 20
	x, isNumber := divisor.Num()
	n, _, small := x.Abs().Small()
	if !isNumber || !small || n > longest || h.period > longest {
		return false
	}
	_, more, _ := num.Frac(h.period, max(n, 1)).Small()
	h.period *= more
	return true
}

// movePast moves the horizon to where a test comes out as it does for a huge value, if there is such a place.
func (h *horizon) movePast(t test, slot *value.Value) bool {
	direction := num.Int(1)
	if h.falls {
		direction = num.Int(-1)
	}
	subjectAt := func(distance num.Num) num.Num {
		*slot = value.Number(distance.Mul(direction))
		x, _ := t.value().Num()
		return x
	}
	final := subjectAt(num.FromFloat(math.MaxFloat64))
	bounds := []value.Value{value.Number(final)}
	if t.bound != nil {
		if bounds[0] = t.boundValue(); bounds[0].Kind() == value.KindList {
			bounds = bounds[0].Items()
		}
	}
	isFinal := func(distance int64) bool {
		x := subjectAt(num.Int(distance))
		return !slices.ContainsFunc(bounds, func(v value.Value) bool {
			bound, isNumber := v.Num()
			order := x.Compare(bound)
			return !isNumber || order != final.Compare(bound) || order&(order-1) != 0
		})
	}
	from, _ := h.from.Abs().Int64()
	near, far := from-1, from
	for ; !isFinal(far); near, far = far, 2*far+1 {
		if far > math.MaxInt64/4 {
			return false
		}
	}
	for near+1 < far {
		if middle := near + (far-near)/2; isFinal(middle) {
			far = middle
		} else {
			near = middle
		}
	}
	h.from = num.Int(far).Mul(direction)
	return true
}

// isBeyond reports whether v is among the values that are alike.
func (h *horizon) isBeyond(v value.Value) bool {
	if n, isWhole := v.Int(); isWhole {
		if from, fits := h.from.Int64(); fits {
			return n == from || h.falls == (n < from)
		}
	}
	x, ok := v.Num()
	if h.falls {
		return ok && x.Compare(h.from)&num.Greater == 0
	}
	return ok && x.Compare(h.from)&num.Less == 0
}

// standIn returns the value that the nodes keep for v.
func (h *horizon) standIn(v value.Value) value.Value {
	if !h.isBeyond(v) {
		return v
	}
	if x, _ := v.Num(); h.period > 1 {
		phase, _ := x.Sub(h.from).Mod(num.Int(h.period))
		return value.Number(h.from.Add(phase))
	}
	return value.Number(h.from)
}
