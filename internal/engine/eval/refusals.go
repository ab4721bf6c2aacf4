package eval

// What is done about a process that is too large even for bounds.

import (
	"errors"

	"github.com/savant/savant/internal/base/budget"
	"github.com/savant/savant/internal/base/diag"
	"github.com/savant/savant/internal/engine/process"
)

// lastResort runs the exact code of a process whose bounds have passed a limit. That can succeed only where the exact
// engine needs far fewer states, so it gets a share of the limits. If it passes that, it still says which variables are to blame.
func (m *Machine) lastResort(stop *budget.Stop, exact action) {
	const share = 16
	limits := budget.Limits{States: max(m.meter.States/share, fractionTrial.States), Memory: max(m.meter.Memory/share, fractionTrial.Memory)}
	var refusal *diag.Error
	own := m.meter.Try(limits, func() { refusal = try(exact) })
	isOfShare := func(own *budget.Stop) bool { return own.Limit == budget.States || own.Limit == budget.Memory }
	switch {
	case own != nil && isOfShare(own):
		panic(stop)
	case own != nil:
		panic(own)
	case refusal == nil:
		return
	}
	if overflow, ok := errors.AsType[*process.Overflow](refusal); ok && isOfShare(overflow.Stop) {
		refusal = overflow.Refusal(stop)
	}
	panic(refusal)
}

// withTriedRemedies takes out of the refusal of a question about a process the methods that would not answer it.
// Bounds have been tried in floats already, and a sample is tried now, on a small scale.
func (m *Machine) withTriedRemedies(query int, err error) error {
	stop, isRefusal := errors.AsType[*budget.Stop](err)
	if !isRefusal || stop.Cause != nil || stop.Limit == budget.Work || !m.queries[query].usesProcess || m.options.Samples > 0 {
		return err
	}
	if !m.canSample(query) {
		err = diag.WithoutMethod(err, diag.Sample)
	}
	return diag.WithoutMethod(err, diag.Float)
}

// canSample reports whether a few plays come to their end at a pace that would finish the usual sample in time.
func (m *Machine) canSample(query int) bool {
	const plays = 250
	options := m.options
	options.Float, options.Samples, options.Progress, options.Pass = false, plays, nil, nil
	options.Limits.Time = -1
	options.Limits.Work = budget.StepsIn(budget.Default.Time) / (diag.UsualSamples / plays)
	pilot := New(m.program, options)
	pilot.copyVariables(m)
	_, err := pilot.Eval(m.meter.Context(), query)
	return err == nil
}
