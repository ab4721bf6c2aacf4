package optimum

// Which way each total moves the goals and the constraints. That need only hold among the builds that are still of interest,
// so the range of each total is first narrowed to those. To leave that range is as bad as to make a goal worse.

import (
	"slices"

	"github.com/savant/savant/internal/query/optimum/formula"
)

func (s *search) findTrends(goals []formula.Place) {
	ranges := s.wholeBox().totals(nil)
	s.trends = make([]formula.Trend, len(ranges))
	for i := range s.constraints {
		s.constraints[i].trends = make([]formula.Trend, len(ranges))
	}
	for total := range ranges {
		if s.tape.Totals[total].IsWhole() {
			s.narrow(ranges, total)
		}
	}
	s.tape.Evaluate(ranges)
	for _, goal := range goals {
		s.tape.AddTrends(goal, s.trends)
	}
	for _, c := range s.constraints {
		if s.tape.Range(c.place).Lo < 0 {
			s.tape.AddTrends(c.place, c.trends)
		}
	}
}

// narrow cuts from each end of a total's range as much as holds no build of interest.
func (s *search) narrow(ranges []formula.Interval, total int) {
	const mostCuts = 12
	cutOff := func(part formula.Interval, trend formula.Trend) bool {
		whole := ranges[total]
		ranges[total] = part
		mayHold := s.mayHoldBuild(ranges)
		ranges[total] = whole
		if mayHold {
			return false
		}
		if i := slices.IndexFunc(s.constraints, s.isBroken); i >= 0 {
			s.constraints[i].trends[total] |= trend
		} else {
			s.trends[total] |= trend
		}
		return true
	}
	r := &ranges[total]
	for range mostCuts {
		for cut := int64(r.Width() / 2); r.Width() > 0; cut /= 2 {
			low, high := formula.Interval{Lo: r.Lo, Hi: r.Lo + float64(cut)}, formula.Interval{Lo: r.Hi - float64(cut), Hi: r.Hi}
			if cutOff(low, formula.Rises) {
				r.Lo = low.Hi + 1
				break
			}
			if cutOff(high, formula.Falls) {
				r.Hi = high.Lo - 1
				break
			}
			if cut == 0 {
				return
			}
		}
	}
}

// rules is what the constraints ask of the candidates of one group.
// One that reads no other group is settled: candidates that break it are dropped, and it plays no part in dominance.
type rules struct {
	settled, open []constraint
	others        []formula.Interval // what the other groups may add to each total
	trends        []formula.Trend
}

func (s *search) rulesFor(g *group) *rules {
	const shortCode = 4
	r := &rules{trends: slices.Clone(s.trends)}
	for _, c := range s.constraints {
		isElsewhere := func(unknown int) bool { return !g.has(unknown) }
		if !slices.ContainsFunc(c.unknowns, isElsewhere) && s.tape.IsFormula(c.place) {
			r.settled = append(r.settled, c)
			continue
		}
		if len(c.code) <= shortCode && slices.ContainsFunc(c.unknowns, g.has) {
			r.open = append(r.open, c)
		}
		for total, trend := range c.trends {
			r.trends[total] |= trend
		}
	}
	rest := box{parts: []*part{{ranges: make([]formula.Interval, len(s.totals))}}}
	for _, other := range s.groups {
		if !g.has(other.unknowns[0]) {
			rest.parts = append(rest.parts, other.part(upTo(len(other.items))))
		}
	}
	r.others = rest.totals(nil)
	return r
}

// meetsRules reports whether a candidate with these contributions may serve, and whether it surely meets the settled constraints.
func (s *search) meetsRules(r *rules, own []float64) (mayHold, isSettled bool) {
	for total, others := range r.others {
		s.totals[total] = formula.Interval{Lo: own[total] + others.Lo, Hi: own[total] + others.Hi}
	}
	isSettled = true
	for kind, constraints := range [][]constraint{r.settled, r.open} {
		for _, c := range constraints {
			s.meter.Spend(len(c.code))
			s.tape.EvaluateOnly(c.code, s.totals)
			if s.isBroken(c) {
				return false, false
			}
			isSettled = isSettled && (kind > 0 || s.tape.Range(c.place).Lo >= 0)
		}
	}
	return true, isSettled
}

// isBroken goes by the latest run of the tape.
func (s *search) isBroken(c constraint) bool { return s.tape.Range(c.place).Hi < 0 }
