package budget

// Work that cannot end within its limit is refused as soon as that is plain, and not after the whole wait.
// A forecast rests on estimates and on counted steps, never on the clock, so every machine makes the same one.

import "time"

// Outruns returns the limit that work would pass, by too much for any error of its estimate to save it, or else "".
// The estimate is in nanoseconds on a usual machine.
func (m *Meter) Outruns(nanoseconds float64) Limit {
	const margin = 10
	switch least := nanoseconds / margin; {
	case m.Work > 0 && least > float64(m.Work)*float64(stepTime):
		return Work
	case m.Time > 0 && least > float64(max(m.Time, time.Second)):
		return Time
	}
	return ""
}

// NeedTime stops if work that is estimated at so many nanoseconds Outruns a limit.
func (m *Meter) NeedTime(nanoseconds float64) {
	switch m.Outruns(nanoseconds) {
	case Work:
		Overrun(Work, "would take too much work")
	case Time:
		Overrun(Time, "would take longer than %v", m.Time)
	}
}

// Pace makes the estimate for a loop whose number of passes is known, from the steps that its passes take.
type Pace struct {
	meter        *Meter
	passes, done int64
	since        int64   // the steps that had been spent after the passes that are done
	earlierCost  float64 // of a pass, in the stretch before those
}

// Pace starts following a loop, unless it has too many passes even if each is one step.
func (m *Meter) Pace(passes int64) Pace {
	if passes > stepsPerLook {
		m.NeedTime(float64(stepTime) * float64(passes))
	}
	return Pace{meter: m, passes: passes, since: m.spent}
}

// Reach stops the loop, given the passes that it has made, if those that are left have no hope of ending in time.
func (p *Pace) Reach(done int64) {
	const stretch = 20_000_000 // steps
	if p.meter.spent-p.since > stretch {
		p.judge(done)
	}
}

// judge goes by the cheaper of two stretches in a row, each of many passes, since the first passes may be filling caches.
func (p *Pace) judge(done int64) {
	const leastPasses = 200
	if done-p.done < leastPasses {
		return
	}
	m := p.meter
	cost := float64(stepTime) * float64(m.spent-p.since) / float64(done-p.done)
	m.NeedTime(min(cost, p.earlierCost) * float64(p.passes-done))
	p.done, p.since, p.earlierCost = done, m.spent, cost
}
