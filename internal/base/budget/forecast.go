package budget

// Work that cannot end in time is refused as soon as that is plain, and not after the whole wait.

import "time"

// NeedTime stops if work that is estimated at so many nanoseconds is too far beyond the limit for any error of the estimate to save it.
func (m *Meter) NeedTime(nanoseconds float64) {
	const margin = 10
	if m.Time > 0 && nanoseconds > margin*float64(max(m.Time, time.Second)) {
		Exceed(Time, "this would take longer than %v", m.Time)
	}
}

// Pace follows a loop whose number of passes is known.
type Pace struct {
	meter        *Meter
	passes, done int64
	since        time.Duration // when the passes after those done began
	wasTooSlow   bool
}

// Pace starts following a loop, unless it has too many passes even if each is one step.
func (m *Meter) Pace(passes int64) Pace {
	const nanosecondsPerStep = 10
	if passes > stepsPerLook {
		m.NeedTime(nanosecondsPerStep * float64(passes))
	}
	return Pace{meter: m, passes: passes, since: m.elapsed}
}

// Reach stops the loop, given the passes that it has made, if at its present speed it has no hope of ending in time.
func (p *Pace) Reach(done int64) {
	if p.meter.elapsed-p.since > time.Second {
		p.judge(done)
	}
}

// judge wants two slow stretches in a row, each of many passes, since the first passes may be filling caches.
func (p *Pace) judge(done int64) {
	const leastPasses, margin = 200, 4
	m := p.meter
	if done-p.done < leastPasses {
		return
	}
	left := float64(m.elapsed-p.since) / float64(done-p.done) * float64(p.passes-done)
	isTooSlow := m.Time > 0 && left > margin*float64(m.Time)
	if isTooSlow && p.wasTooSlow {
		Exceed(Time, "this would take longer than %v", m.Time)
	}
	p.done, p.since, p.wasTooSlow = done, m.elapsed, isTooSlow
}
