package eval

import (
	"github.com/savant/savant/internal/base/diag"
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/lang/ir"
	"github.com/savant/savant/internal/prob/dist"
)

// rejected is the outcome of `e given c` where c is false.
type rejected struct{}

func (rejected) Hash() uint64         { return 0 }
func (rejected) Cmp(value.Opaque) int { return 0 }
func (rejected) String() string       { return "ruled out" }

// findGiven returns the `given` that a statistic's argument or a query ends in, or nil.
func findGiven(e *ir.Expr) *ir.Expr {
	for e.Op == ir.OpBlock {
		e = e.Last()
	}
	if e.Op != ir.OpGiven {
		return nil
	}
	return e
}

// conditioned returns roll, the distribution of e, without the outcomes that a `given` rules out.
func (m *Machine) conditioned(e *ir.Expr, roll rolling) rolling {
	given := findGiven(e)
	if given == nil {
		return roll
	}
	return func() *dist.Dist {
		d := dist.Filter(m.meter, roll(), func(v value.Value) bool { return v.Opaque() != rejected{} })
		if d == nil {
			panic(m.impossible(given))
		}
		return d
	}
}

func (m *Machine) impossible(given *ir.Expr) *diag.Error {
	if m.options.Samples > 0 || m.options.Float {
		return diag.Errorf(given.Args[1].Span, "this condition never holds, or too seldom for samples and floats to show").
			WithHint("take more samples, or compute exactly")
	}
	return diag.Errorf(given.Args[1].Span, "this condition never holds, so nothing follows from it").
		WithHint("test it first, as in `if prob(%s) > 0`", given.Args[1].Span.Source())
}
