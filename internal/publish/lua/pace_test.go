package lua

import (
	"context"
	"errors"
	"testing"
	"time"

	"github.com/savant/savant/internal/base/budget"
)

func TestOnlyAHopelessTableIsGivenUpEarly(t *testing.T) {
	const total = 4000
	for _, c := range []struct {
		name               string
		limit, first, rest int64 // first is the cost of each of the first 50 cases
		isHopeless         bool
	}{
		{"seven times the limit", 60_000, 100, 100, true},
		{"the same after a quick start", 60_000, 1, 100, true},
		{"just within the limit", 60_000, 14, 14, false},
		{"half the limit, with a slow start", 60_000, 500, 1, false},
		{"no limit", 0, 100, 100, false},
	} {
		var all, spent int64
		work := func(n int) int64 {
			steps := c.rest
			if n < 50 {
				steps = c.first
			}
			all += steps
			return steps
		}
		p, done := pace{limit: c.limit, total: total, try: work}, 0
		for ; done < total && !p.isHopeless(done, spent); done++ {
			spent += work(done)
		}
		if gaveUp := done < total; gaveUp != c.isHopeless || gaveUp && all > c.limit/10 {
			t.Errorf("%s: stopped after %d cases and %d steps", c.name, done, all)
		}
	}
}

const siege = `
input wall: 1..200 = 30
process siege { state left = wall; until left <= 0; turn { left -= d6 } }
show turns = mean(siege.turns)
show double = 2 * wall
`

func TestWorkDecidesWhatIsLeftOut(t *testing.T) {
	var request Request
	request.Limits = budget.Limits{Work: 10_000, Time: -1}
	if module := export(t, parse(siege), request); len(module.LeftOut) != 1 || module.LeftOut[0].Name != "turns" {
		t.Errorf("left out: %v", module.LeftOut)
	}
}

func TestTimeOnlyAborts(t *testing.T) {
	var request Request
	request.Model = parse(siege)
	request.Limits.Time = time.Nanosecond
	module, err := Export(t.Context(), request)
	if stop, ok := errors.AsType[*budget.Stop](err); !ok || stop.Limit != budget.Time {
		t.Errorf("got %v and %v", module, err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	request.Limits.Time = 0
	request.Progress = func(string, int64, int64) { cancel() }
	if module, err := Export(ctx, request); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v and %v", module, err)
	}
}
