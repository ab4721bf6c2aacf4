package budget

import "errors"

// Try runs work under limits on states, memory and further work that may be tighter than the Meter's own. A zero
// field changes nothing. It returns the Stop that ends the work, if one does and is no abort.
func (m *Meter) Try(tighter Limits, work func()) *Stop {
	own := m.Limits
	if tighter.States > 0 {
		m.States = min(m.States, tighter.States)
	}
	if tighter.Memory > 0 {
		m.Memory = min(m.Memory, tighter.Memory)
	}
	if most := m.Spent() + tighter.Work; tighter.Work > 0 && (m.Work == 0 || most < m.Work) {
		m.Work = most
	}
	m.regrant()
	defer func() {
		m.Limits = own
		m.regrant()
	}()
	return Catch(work)
}

// Catch runs work, and returns the Stop that ends it, if one does and is no abort.
func Catch(work func()) (stop *Stop) {
	defer func() {
		problem := recover()
		err, _ := problem.(error)
		stop, _ = errors.AsType[*Stop](err)
		if problem != nil && (stop == nil || IsAbort(stop)) {
			panic(problem)
		}
	}()
	work()
	return nil
}

// regrant brings the next look in line with a new limit on work.
func (m *Meter) regrant() {
	m.spent = m.Spent()
	m.grant(m.credit)
}
