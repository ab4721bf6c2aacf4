package process

import (
	"slices"

	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/lang/analysis"
	"github.com/savant/savant/internal/lang/ir"
)

// Use is one use of a process: how its fields are read.
type Use struct {
	demands []ir.Demand
	tests   []*analysis.Tests // by field
	cutoffs []*analysis.Tests
	share   func() value.Value // if all that it wants is a quantile of one field
}

// NewUse compiles the use that an ir.OpProcess stands for.
func NewUse(host Host, e *ir.Expr) *Use {
	u := &Use{demands: e.Process.Demands}
	for _, demand := range u.demands {
		u.tests = append(u.tests, analysis.Compile(host, demand.Tests))
		if demand.Share != nil {
			u.share = host.Value(demand.Share)
		}
	}
	for _, cutoff := range e.Process.Cutoffs {
		u.cutoffs = append(u.cutoffs, analysis.Compile(host, []*ir.Expr{cutoff}))
	}
	return u
}

// Turns returns the most turns that have to be followed, or Endless if there is no such limit below most.
// A run that takes more gives the same answer as one that never ends.
func (u *Use) Turns(most int) int64 {
	turns, field := u.Cutoff(most), len(u.demands)-1
	if u.demands[field].Needs == 0 && !slices.ContainsFunc(u.demands[:field], ir.Demand.IsRead) {
		last, _ := lastTurn(u.tests[field], most)
		turns = min(turns, last)
	}
	return turns
}

// Cutoff is Turns by the conditions of the question alone. A play that is told in full stops only there.
func (u *Use) Cutoff(most int) int64 {
	turns := int64(Endless)
	for _, cutoff := range u.cutoffs {
		if last, results := lastTurn(cutoff, most); results != nil && results[0].IsFalse() {
			turns = min(turns, last)
		}
	}
	return turns
}

// lastTurn returns the last turn that some tests can tell from endless turns, and their results after it.
func lastTurn(tests *analysis.Tests, most int) (last int64, results []value.Value) {
	late := tests.Partition().High
	first, fits := late.First().Max(num.Int(1)).Int64()
	if !late.IsConstant() || !fits || first-1 > int64(most) {
		return Endless, nil
	}
	results = tests.At(value.Int(first))
	if results == nil || !slices.EqualFunc(results, tests.At(value.Infinity(1)), value.Same) {
		return Endless, nil
	}
	return first - 1, results
}
