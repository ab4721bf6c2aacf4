package optimum

// Which way each total moves the goals and the constraints. That need only hold among the builds that are still of interest,
// so the range of each total is first narrowed to those. To leave that range is as bad as to make a goal worse.

import (
	"slices"

	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/query/optimum/formula"
)

// findTrends reports whether any build may be of interest.
func (s *search) findTrends(goals []formula.Place) bool {
	ranges := s.wholeBox().totals(nil)
	s.trends = make([]formula.Trend, len(ranges))
	for i := range s.constraints {
		s.constraints[i].trends = make([]formula.Trend, len(ranges))
	}
	for total := range ranges {
		for _, trend := range []formula.Trend{formula.Rises, formula.Falls} {
			if s.tape.Totals[total].IsWhole() {
				s.narrow(ranges, total, trend)
			}
			if !s.mayHoldBuild(ranges) {
				return false
			}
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
	return true
}

// narrow cuts as much as holds no build of interest from one end of a total's range: the low end, if it is to rise.
func (s *search) narrow(ranges []formula.Interval, total int, trend formula.Trend) {
	kept := ranges[total]
	for cut := int64(kept.Width() / 2); kept.Width() > 0; cut = min(cut/2, int64(kept.Width()/2)) {
		end, rest := kept, kept
		if trend == formula.Rises {
			end.Hi, rest.Lo = kept.Lo+float64(cut), kept.Lo+float64(cut)+1
		} else {
			end.Lo, rest.Hi = kept.Hi-float64(cut), kept.Hi-float64(cut)-1
		}
		ranges[total] = end
		if !s.mayHoldBuild(ranges) {
			kept = rest
			trends := s.trends
			if i := slices.IndexFunc(s.constraints, s.isBroken); i >= 0 {
				trends = s.constraints[i].trends
			}
			trends[total] |= trend
		}
		if cut == 0 {
			break
		}
	}
	ranges[total] = kept
}

// noteLoser remembers the build that the tape has just been run on, if it is a solution that has been beaten.
func (s *search) noteLoser(build *Build) {
	const mostLosers = 1 << 12
	isCostly := s.memos[s.query] != nil && s.stairs == nil && s.trends != nil
	if isCostly && len(s.losers) < mostLosers && build != nil && build.Condition.Value.IsTrue() && s.ranking.against(build) == num.Less {
		s.losers = append(s.losers, slices.Clone(s.totals))
	}
}

// isOutdone reports whether the build that the tape has just been run on is no better than a loser, which spares a question to the engine.
func (s *search) isOutdone() bool {
	if s.stairs != nil {
		return false
	}
	s.meter.Spend(len(s.losers) / 2)
	return slices.ContainsFunc(s.losers, func(loser []formula.Interval) bool {
		for total, trend := range s.trends {
			excess := s.totals[total].Lo - loser[total].Lo
			if excess > 0 && trend&formula.Rises != 0 || excess < 0 && trend&formula.Falls != 0 {
				return false
			}
		}
		return true
	})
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
