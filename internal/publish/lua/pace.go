package lua

import (
	"math"
	"time"
)

// pace sees early that a table cannot be finished within its time limit.
type pace struct {
	limit   time.Duration // not positive for no limit
	total   int           // cases
	elapsed func() time.Duration
	try     func(n int) // works out the nth case, and drops the answer
	sampled bool
}

// isHopeless reports whether the cases after those done would take far too long. The first cases may be the
// dearest, or be filling caches, so their pace only raises the question, and cases from all over the rest settle it.
func (p *pace) isHopeless(done int) bool {
	const (
		margin                 = 1.5
		warmUpsInLimit         = 30
		casesPerSample         = 20
		fewestSamples, samples = 4, 16
	)
	left := p.total - done
	count := min(left/casesPerSample, samples)
	if p.limit <= 0 || p.sampled || count < fewestSamples {
		return false
	}
	isTooSlow := func(spent time.Duration, cases int) bool {
		return float64(spent)*float64(left) > margin*float64(p.limit)*float64(cases)
	}
	start := p.elapsed()
	if done < fewestSamples || start < p.limit/warmUpsInLimit || !isTooSlow(start, done) {
		return false
	}
	p.sampled = true
	for i := range count {
		// Steps of the golden ratio do not fall in with the period of any key.
		_, share := math.Modf(float64(i+1) * math.Phi)
		if p.try(done + int(share*float64(left))); isTooSlow(p.elapsed()-start, count) {
			return true
		}
	}
	return false
}
