package api

import (
	"time"

	"github.com/savant/savant/internal/base/budget"
)

// Limits are the most that one request may use.
type Limits struct {
	Answer  budget.Limits
	Reading budget.FileLimits
	Cells   int   // of a table
	Cases   int   // that a search tries
	Upload  int64 // bytes of the request itself
}

// DefaultLimits are tighter than the command line's: a page must stay usable, on a phone too.
var DefaultLimits = Limits{
	Answer: budget.Limits{
		Time:      30 * time.Second,
		Outcomes:  1_000_000,
		States:    2_000_000,
		Digits:    200_000,
		Memory:    256 << 20,
		Recursion: 1000,
	},
	Cells:  200_000,
	Cases:  20_000_000,
	Upload: 32 << 20,
}

// RequestTime is how long a request may work. It is longer than one answer may take, so that the answer's own message comes first.
func (l Limits) RequestTime() time.Duration {
	const forEver = 100 * 365 * 24 * time.Hour
	if l.Answer.Time < 0 || l.Answer.Time > forEver {
		return forEver
	}
	return l.Answer.Time + 10*time.Second
}

// EngineMemory is how many bytes an engine may hold in all. An answer needs several distributions at once.
func (l Limits) EngineMemory() int64 {
	const least, most = 16 << 20, 1 << 60
	return 4 * min(max(l.Answer.Memory, least), most)
}
