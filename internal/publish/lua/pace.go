package lua

import "math"

// pace sees early that a table cannot be finished within its limit. It counts
// the engine's steps and reads no clock, so it decides alike on every machine.
type pace struct {
	limit   int64             // steps for all cases; 0 for no limit
	total   int               // cases
	try     func(n int) int64 // works out the nth case, drops the answer, and returns its steps
	sampled bool
}

// isHopeless reports whether the cases after those done would take far too much work. The first cases may be the
// dearest, or be filling caches, so their pace only raises the question, and cases from all over the rest settle it.
func (p *pace) isHopeless(done int, spent int64) bool {
	const (
		margin                 = 1.5
		warmUpsInLimit         = 30
		casesPerSample         = 20
		fewestSamples, samples = 4, 16
	)
	if p.limit == 0 || spent > p.limit {
		return p.limit > 0
	}
	left := p.total - done
	isTooSlow := func(steps int64, cases int) bool {
		return float64(steps)*float64(left) > margin*float64(p.limit)*float64(cases)
	}
	count := min(left/casesPerSample, samples)
	if p.sampled || min(count, done) < fewestSamples || spent < p.limit/warmUpsInLimit || !isTooSlow(spent, done) {
		return false
	}
	p.sampled = true
	var steps int64
	for i := range count {
		// Steps of the golden ratio do not fall in with the period of any key.
		_, share := math.Modf(float64(i+1) * math.Phi)
		steps += p.try(done + int(share*float64(left)))
		if isTooSlow(steps, count) {
			return true
		}
	}
	return false
}
