package process

import (
	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/lang/ir"
)

// Use is one use of a process: how its fields are read.
type Use struct {
	reads      []ir.Reading
	thresholds [][]func() value.Value // by field
	cutoffs    []func() value.Value
	share      func() value.Value // if all that it wants is a quantile of one field
}

// NewUse compiles the use that an ir.OpProcess stands for.
func NewUse(host Host, e *ir.Expr) *Use {
	u := &Use{reads: e.Process.Reads, thresholds: make([][]func() value.Value, len(e.Process.Reads))}
	for i, read := range u.reads {
		if read.Share != nil {
			u.share = host.Value(read.Share)
		}
		for _, threshold := range read.Thresholds {
			u.thresholds[i] = append(u.thresholds[i], host.Value(threshold))
		}
	}
	for _, cutoff := range e.Process.Cutoffs {
		u.cutoffs = append(u.cutoffs, host.Value(cutoff))
	}
	return u
}

// Turns returns the most turns of a run that counts, or Endless if there is no such limit below most.
func (u *Use) Turns(most int) int64 {
	turns := int64(-1)
	for _, cutoff := range u.cutoffs {
		x, ok := numberAhead(cutoff)
		n, fits := x.Round(num.Floor).Int64()
		if !ok || !fits || n > int64(most) {
			return Endless
		}
		turns = max(turns, n, 0)
	}
	if turns < 0 {
		return Endless
	}
	return turns
}

// numberAhead works out a number sooner than the model would, and reports false if that fails.
func numberAhead(compute func() value.Value) (x num.Num, ok bool) {
	ahead(func() { x, ok = compute().Num() })
	return x, ok
}
