package markov

import (
	"slices"

	"github.com/savant/savant/internal/base/budget"
	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/prob/dist"
	"github.com/savant/savant/internal/prob/markov/linear"
)

// Query says what is wanted of a chain, beyond the chance of each end.
type Query struct {
	Asks []Ask
	// Deadline, if positive, ends the chain at the node that it enters when the Clock reaches it.
	Deadline int64
	// Label, if set, numbers the ends as they are reported. Ends with the same number are merged.
	Label func(end Node) int32
	// MostLayers, if positive, stops the work at that many combinations of listed values.
	MostLayers int
	// Rough solves even an exact graph in floats.
	Rough bool
	// Joint says that the Asks list no values, and want their moments together.
	Joint bool
	// Feeds may be set in a Joint query.
	Feeds []Feed
}

// Feed says that an edge also adds to one counter a multiple of what another was before it.
// The multiple is the edge's gain of a third. A counter that is fed may not feed.
type Feed struct{ From, To, Rate int }

// Ask is a question about one counter. Its first values are listed one by one,
// and the rest is a tail. Means cost far less than values.
type Ask struct {
	Counter int
	Steps   int64     // how far values are listed, in the counter's smallest gains
	Past    []num.Num // or just past these values instead, if that is within the limit on depth
	Lumped  bool      // those of Past, which are then in order, are listed, and the values between two of them are one outcome
	Whole   bool      // or all of them, if their number is finite
	Within  *num.Num  // but no further than this from the least, if it is set
	Moments int       // 1 to give the tail its mean, 2 its variance as well
}

// Outcome is one way in which the chain ends.
type Outcome struct {
	End      int32 // the end's node or label, or Never
	Weight   dist.Weight
	Counters []num.Num // one for each Ask, exact or a tail; nil for Never
	// For a Joint query, Counters are means. Each row of Covariances ends at the diagonal, and is 0 where an Ask has one moment.
	Covariances [][]num.Num
}

// Solve returns every outcome, with weights in proportion to their chances. Any choices must have been planned.
func (g *Graph) Solve(m *budget.Meter, q Query) []Outcome {
	g.analyse(m)
	counters := g.prepare(m, q)
	if slices.ContainsFunc(counters, func(c counter) bool { return c.potential != nil }) {
		g = g.level(m, counters)
	}
	if q.Rough {
		f := newFlow(m, g, newFloats(m, g, linear.Forward), q, counters)
		f.pour()
		return f.finish()
	}
	math := newExact(m, g, linear.Forward)
	f := newFlow(m, g, math, q, counters)
	if s := newStepper(f, math, f.firstLayer()); s != nil {
		s.run(f.firstLayer())
	} else {
		f.pour()
	}
	return f.finish()
}

// counter is an Ask made ready. Counters are followed by their distance: their levelled gains so far.
type counter struct {
	Ask
	*trend
	endless bool    // it is listed however far it goes
	limit   num.Num // otherwise, the distance at which it joins the tail
	byClock bool    // it goes both ways, so it joins the tail when the first counter, the clock, does
	lumps   []*lump // by gap between the thresholds
}

// prepare returns the counters of the Asks, after those that only feed them, and first a clock if the layers need one for their order.
func (g *Graph) prepare(m *budget.Meter, q Query) []counter {
	plain := &trend{sign: num.Int(1)}
	clock := counter{Ask: Ask{Counter: Clock}, trend: plain, endless: q.Deadline > 0}
	var counters []counter
	for _, feed := range q.Feeds {
		if isAsked := func(ask Ask) bool { return ask.Counter == feed.From }; !slices.ContainsFunc(q.Asks, isAsked) && placeAmong(counters, feed.From) < 0 {
			counters = append(counters, counter{Ask: Ask{Counter: feed.From, Moments: 1}, trend: plain})
		}
	}
	for _, ask := range q.Asks {
		if q.Joint {
			counters = append(counters, counter{Ask: ask, trend: plain})
			continue
		}
		c := counter{Ask: ask, trend: g.trendOf(m, ask.Counter)}
		if q.Deadline > 0 && (c.potential != nil || !c.steady) {
			c.trend = plain // a run that is cut short gains less than levelling assumes
		}
		switch listed := ask.Steps > 0 || ask.Whole; {
		case q.Deadline > 0 && (ask.Whole || ask.Counter == Clock || listed && !c.steady):
			c.endless = true
		case c.steady:
			c.endless = q.Deadline == 0 && c.finite && ask.Whole
			c.limit = c.reach(m)
		case listed:
			c.byClock, clock.limit = true, clock.limit.Max(num.Int(max(ask.Steps, 1)))
		}
		if c.endless {
			c.Moments = 0
		}
		counters = append(counters, c)
	}
	if clock.endless || !clock.limit.IsZero() {
		counters = slices.Insert(counters, 0, clock)
	}
	return counters
}

// reach returns how far a steady counter is listed.
func (c *counter) reach(m *budget.Meter) num.Num {
	stride := c.stride
	if stride.IsZero() {
		stride = num.Int(1)
	}
	var past num.Num
	for _, x := range c.Past {
		past = past.Max(x.Mul(c.sign).Sub(c.base).Add(stride))
	}
	if len(c.Past) == 0 || past.Cmp(stride.Mul(num.Int(max(int64(m.Depth), c.Steps)))) > 0 {
		past = stride.Mul(num.Int(c.Steps))
	}
	if c.Within != nil {
		return past.Min(*c.Within)
	}
	return past
}

// value turns a distance into the counter's value.
func (c *counter) value(distance num.Num) num.Num { return distance.Add(c.base).Mul(c.sign) }
