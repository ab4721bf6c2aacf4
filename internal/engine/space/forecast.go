package space

// A space that is far too large is told by random plays, as a population is by recapture. If few
// of the states that some plays come to are met by a second play, many more must be unseen. The
// estimate is Chao's (1987), which is a lower bound whatever the chances of the states are. It is
// taken for each point and each stage of a play apart, since all plays begin alike.

import (
	"fmt"
	"math/bits"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/savant/savant/internal/base/budget"
)

// A tally counts one of these.
const (
	ofNodes = iota
	ofRows
	ofSteps // each of which is run for all its outcomes
	tallyKinds
)

// census is what the plays have seen.
type census struct {
	*space
	random    *rand.Rand
	plays     int
	keys      tuples // a tally, and some codes
	sightings []sighting
	tallies   map[int64]*tally
}

// sighting is what is known of one key.
type sighting struct{ plays, lastPlay int }

// tally is the keys of one kind, at one point and one stage.
type tally struct {
	at              *point
	kind            int
	seen            float64
	once, twice     float64 // the keys that just so many plays have met
	met             float64 // by each play, added up
	plays, lastPlay int
	fewestOutcomes  int
}

// estimate returns how many keys there are at least. Plays that meet tend to stay
// together, so it allows for a few such meetings that have by chance not been seen.
func (t *tally) estimate() float64 {
	const unseenMeetings = 3
	return t.seen + t.once*t.once/(2*(t.twice+unseenMeetings*t.met/float64(t.plays)))
}

// isWorthAForecast reports whether a space has shown enough size to pay for one.
func (s *space) isWorthAForecast() bool {
	const shareOfMemory, manyOutcomes = 32, 10_000
	isLarge := func(roll []outcome) bool { return len(roll) > manyOutcomes }
	return s.bytes() > s.meter.Memory/shareOfMemory || slices.ContainsFunc(s.rolls, isLarge)
}

// forecast returns the limit that the space is sure to pass, or nil.
// An estimate grows with the square of the plays until they begin to meet, so until then they are doubled.
func (s *space) forecast() *budget.Stop {
	const firstSteps, mostSteps = 1 << 18, 1 << 22
	c := &census{space: s, random: newRandom(), tallies: map[int64]*tally{}}
	end := s.meter.Spent() + budget.StepsIn(3*time.Second)
	for steps := firstSteps; ; steps *= 2 {
		c.playFor(steps)
		stop := c.verdict()
		if stop != nil || steps == mostSteps || s.meter.Spent() > end || !c.hasStrangers() {
			return stop
		}
	}
}

// playFor makes short plays for about that many steps, and then long ones for as many.
func (c *census) playFor(most int) {
	const workPerStep = 100
	for _, length := range []int{128, 2048} {
		until := c.meter.Spent() + workPerStep*int64(most)
		for steps := 0; steps < most && c.meter.Spent() < until; steps++ {
			c.plays++
			succeeds(func() { steps += c.play(c.plays, length) })
		}
	}
}

// hasStrangers reports whether many plays have come to some point and stage, and no two of them have met there.
func (c *census) hasStrangers() bool {
	const many = 64
	for _, t := range c.tallies {
		if t.plays > many && t.once == t.seen {
			return true
		}
	}
	return false
}

// verdict returns the limit that the estimates pass, or nil.
func (c *census) verdict() *budget.Stop {
	const margin, stepsPerOutcome = 1.5, 8
	s := c.space
	var nodes, rows, bytes, work float64
	links := s.usualLinks()
	for i, counts := range c.estimates() {
		if s.points[i].live&^s.states == 0 {
			nodes = max(nodes, counts[ofNodes])
		}
		rows += counts[ofRows]
		bytes += counts[ofRows] * (bytesPerRow + bytesPerLink*links[i])
		work += counts[ofSteps] * stepsPerOutcome
	}
	m := s.meter
	switch {
	case nodes > margin*packedPerState*float64(m.States), rows > margin*mostStepsPerState*float64(m.States):
		return foreseen(budget.States, "has more than %d states", m.States)
	case bytes > margin*float64(m.Memory):
		return foreseen(budget.Memory, "needs more than %d MB", m.Memory>>20)
	case m.Time > 0 && work > margin*float64(budget.StepsIn(m.StageTime())):
		return foreseen(budget.Time, "would take longer than %v", m.Time)
	}
	return nil
}

// usualLinks returns, by point, how many links its explored rows have on average.
func (s *space) usualLinks() []float64 {
	links, rows := make([]float64, len(s.points)), make([]float64, len(s.points))
	for _, r := range s.rows {
		if i := r.at.index; r.explored.len() > 0 {
			rows[i]++
			links[i] += (float64(r.links.len()) - links[i]) / rows[i]
		}
	}
	return links
}

func foreseen(limit budget.Limit, format string, args ...any) *budget.Stop {
	excess := fmt.Sprintf(format, args...)
	return &budget.Stop{Limit: limit, Message: "this " + excess, Excess: excess}
}

// estimates returns, for each point, the greatest estimate of any stage. That of the steps counts their outcomes.
func (c *census) estimates() [][tallyKinds]float64 {
	all := make([][tallyKinds]float64, len(c.points))
	for _, t := range c.tallies {
		count, most := t.estimate(), &all[t.at.index][t.kind]
		if t.kind == ofSteps {
			count *= float64(t.fewestOutcomes)
		}
		*most = max(*most, count)
	}
	return all
}

// play makes one play, with choices at random, and returns its steps.
func (c *census) play(play, mostSteps int) (steps int) {
	c.loadRow(c.start)
	isInStep := false // that began with a roll, and may roll on with no row between
	for at := c.entry; at.kind < ending && steps < mostSteps; steps++ {
		outcomes := c.outcomes(at)
		if len(outcomes) == 0 {
			break
		}
		c.restart()
		isInStep = isInStep && at.follows
		if !at.isPlain() && !isInStep {
			c.meet(at, bits.Len(uint(steps)), play, len(outcomes))
			isInStep = true
		}
		at = c.follow(at, c.draw(c.random, at, outcomes))
		for v := range c.written.all {
			c.loaded[v] = *c.slots[v]
		}
		c.meter.Spend(20)
	}
	return steps
}

// meet records that a play has come to a point, with the values in the slots.
func (c *census) meet(at *point, stage, play, outcomes int) {
	keyed := [tallyKinds]varSet{ofNodes: at.live, ofRows: at.live &^ c.inner, ofSteps: at.live &^ c.inner}
	if at.isInner {
		keyed[ofSteps] = at.keyed | at.live&c.inner
	}
	for kind, vars := range keyed {
		name := (int64(at.index)*bits.UintSize+int64(stage))*tallyKinds + int64(kind)
		t := c.tallies[name]
		if t == nil {
			t = &tally{at: at, kind: kind, fewestOutcomes: outcomes}
			c.tallies[name] = t
		}
		if t.lastPlay != play {
			t.plays, t.lastPlay = t.plays+1, play
		}
		t.fewestOutcomes = min(t.fewestOutcomes, outcomes)
		c.key = c.encode(append(c.key[:0], name), vars)
		id, isNew := c.keys.add(c.key)
		if isNew {
			c.sightings = append(c.sightings, sighting{})
		}
		if seen := &c.sightings[id]; seen.lastPlay != play {
			seen.plays, seen.lastPlay = seen.plays+1, play
			t.count(seen.plays)
		}
	}
}

// count records a key that has now been met by that many plays.
func (t *tally) count(plays int) {
	t.met++
	switch plays {
	case 1:
		t.seen, t.once = t.seen+1, t.once+1
	case 2:
		t.once, t.twice = t.once-1, t.twice+1
	case 3:
		t.twice--
	}
}

// draw takes one of a point's outcomes by its chance, or any option.
func (r *runner) draw(random *rand.Rand, at *point, outcomes []outcome) outcome {
	const fewOutcomes = 256
	switch {
	case at.kind == choosing:
		return outcomes[random.IntN(len(outcomes))]
	case len(outcomes) <= fewOutcomes:
		return outcomes[pick(random, len(outcomes), func(i int) float64 { return outcomes[i].chance })]
	}
	if at.drawn != &outcomes[0] {
		at.drawn, at.cumulative = &outcomes[0], at.cumulative[:0]
		sum := 0.0
		for _, o := range outcomes {
			sum += o.chance
			at.cumulative = append(at.cumulative, sum)
		}
		r.meter.Spend(len(outcomes) / 8)
	}
	i, _ := slices.BinarySearch(at.cumulative, random.Float64())
	return outcomes[min(i, len(outcomes)-1)]
}
