package optimum

// The builds that are still in the running, and the questions to the engine that put them there.

import (
	"encoding/binary"
	"errors"
	"math"
	"slices"

	"github.com/savant/savant/internal/base/budget"
	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/engine/eval"
	"github.com/savant/savant/internal/lang/prim"
	"github.com/savant/savant/internal/query/optimum/formula"
)

type ranking struct {
	top, mostTies int
	builds        []*Build // those that are or may be solutions; some may have been beaten since
	leaders       []*Build // the top solutions, best first
	seen          map[string]*Build
	failed        *Build // the best of those whose condition fails to be worked out
	// isFull says that there are too many ties with the last of the leaders, so that only better builds are taken.
	isFull bool
	// need is less than, or equal to, the score of any build that would be taken.
	need float64
}

func newRanking(top, mostTies int, need float64) *ranking {
	return &ranking{top: top, mostTies: mostTies, seen: map[string]*Build{}, need: need}
}

func (r *ranking) leader() *Build {
	if len(r.leaders) == 0 {
		return nil
	}
	return r.leaders[0]
}

// against returns the orders in which a build may stand to the last of the leaders.
func (r *ranking) against(build *Build) num.Order {
	if len(r.leaders) < r.top {
		return num.Greater
	}
	return build.score.Compare(r.leaders[r.top-1].score)
}

func (r *ranking) takes(build *Build) bool {
	order := r.against(build)
	return order == num.Greater || order != num.Less && !r.isFull
}

// contenders drops the builds that have been beaten, and returns the rest.
func (r *ranking) contenders() []*Build {
	r.builds = slices.DeleteFunc(r.builds, func(build *Build) bool { return r.against(build) == num.Less })
	return r.builds
}

// add takes a build. Scores are multiples of the grain, unless that is 0.
func (r *ranking) add(build *Build, grain float64) {
	r.builds = append(r.builds, build)
	if build.Condition.Value.IsTrue() && r.against(build) == num.Greater {
		place, _ := slices.BinarySearchFunc(r.leaders, build, func(known, build *Build) int { return build.score.Cmp(known.score) })
		r.leaders = slices.Insert(r.leaders, place, build)
		r.leaders = r.leaders[:min(len(r.leaders), r.top)]
	}
	if len(r.leaders) < r.top {
		return
	}
	if most := r.top + r.mostTies; len(r.builds) > most {
		r.isFull = len(r.contenders()) > most
	}
	last := r.leaders[r.top-1].score
	r.need = max(r.need, formula.Enclosing(last).Lo)
	if r.isFull {
		r.need = max(r.need, justAbove(last, grain))
	}
}

// justAbove returns as large a float as it can that no greater score is below.
func justAbove(score num.Num, grain float64) float64 {
	around := formula.Enclosing(score)
	switch {
	case around.Width() < grain/1024:
		return around.Lo + grain*0.99
	case around.Width() == 0:
		return math.Nextafter(around.Lo, math.Inf(1))
	}
	return around.Lo
}

// raiseFailure ends the search if a condition has failed at a build that might have been among the best.
func (r *ranking) raiseFailure() {
	if r.failed != nil && r.against(r.failed) != num.Less {
		panic(r.failed)
	}
}

// admits tries a build, and reports whether it is in the running.
func (s *search) admits(choices []int) bool {
	s.evaluateAt(choices)
	if slices.ContainsFunc(s.constraints, s.isBroken) || s.tape.Range(s.goal()).Hi < s.need() {
		return false
	}
	var key []byte
	for _, choice := range choices {
		key = binary.AppendUvarint(key, uint64(choice))
	}
	if known, isSeen := s.ranking.seen[string(key)]; isSeen {
		return known != nil && s.ranking.against(known) != num.Less
	}
	if s.isOutdone() {
		return false
	}
	build := s.workOut(choices)
	s.noteLoser(build)
	switch {
	case build != nil && s.stairs != nil:
		if s.stairs.takes(build) {
			s.stairs.add(build, s.tape.Grain(s.goal()))
		}
		return false // there is nothing that it stands for on a frontier
	case build == nil || !s.ranking.takes(build):
		return false
	case build.Err == nil:
		s.ranking.add(build, s.tape.Grain(s.goal()))
		if s.ranking.leader() == build {
			s.tape.Favour()
		}
	case s.ranking.failed == nil || build.score.Cmp(s.ranking.failed.score) > 0:
		// The search ends in its error unless better builds are found, so only those matter now.
		s.ranking.failed, s.ranking.need = build, max(s.ranking.need, justAbove(build.score, s.tape.Grain(s.goal())))
	}
	s.ranking.seen[string(key)] = build
	return true
}

// evaluateAt runs the tape on one build.
func (s *search) evaluateAt(choices []int) {
	s.meter.Spend(s.tape.Len() + len(choices)*len(s.totals)/4)
	for i, total := range s.tape.Totals {
		sum := 0.0
		for unknown, column := range total.Columns {
			if column != nil {
				sum += column[choices[unknown]]
			}
		}
		s.totals[i] = formula.Point(sum)
	}
	s.tape.Evaluate(s.totals)
}

// workOut asks the engine about the build that the tape has just been run on. It returns nil if that is no solution,
// and a build with an error if only its condition fails. Any other failure ends the search.
func (s *search) workOut(choices []int) *Build {
	s.choices = choices
	condition := s.ask(conditionQuery)
	if condition.err == nil && condition.Value.IsFalse() {
		return nil // and the objective need not make sense
	}
	build := &Build{Choices: slices.Clone(choices), Condition: condition.Result, Err: condition.err}
	results := []*eval.Result{objectiveQuery: &build.Objective, costQuery: &build.Cost}
	for query := objectiveQuery; query < len(s.Program.Queries); query++ {
		goal := s.ask(query)
		if goal.err == nil {
			_, goal.err = prim.Number(s.Program.Queries[query].Body, goal.Value)
		}
		if goal.err != nil && build.Err == nil {
			build.Err = goal.err
		}
		if goal.err != nil {
			panic(build)
		}
		*results[query] = goal.Result
	}
	build.score = s.scoreOf(build)
	return build
}

func (s *search) scoreOf(build *Build) num.Num {
	switch {
	case s.query == costQuery:
		return numberIn(build.Cost).Neg()
	case s.Maximize:
		return numberIn(build.Objective)
	}
	return numberIn(build.Objective).Neg()
}

func numberIn(result eval.Result) num.Num {
	x, _ := result.Value.Key().Num()
	return x
}

type answer struct {
	eval.Result
	err error
}

// ask remembers the answer to a costly query, by the numbers that settle it.
func (s *search) ask(query int) answer {
	const mostRemembered = 1 << 18
	memo := s.memos[query]
	var key []byte
	if memo != nil {
		key = floatsKey(nil, s.tape.AppendKey(nil, s.placeOf(query)))
		s.meter.Spend(s.tape.Len())
	}
	if known, isKnown := memo[string(key)]; isKnown {
		return known
	}
	found, isEnough := s.screen(query)
	if !isEnough {
		found = s.evaluate(s.machine, query)
	}
	if memo != nil && len(memo) < mostRemembered {
		memo[string(key)] = found
	}
	return found
}

// screen asks for a costly objective to a few digits, which is quicker and is enough to rule most builds out.
func (s *search) screen(query int) (found answer, isEnough bool) {
	if s.screener == nil || query != objectiveQuery {
		return found, false
	}
	found = s.evaluate(s.screener, query)
	if found.err != nil || found.Value.Kind() != value.KindNumber {
		return found, false
	}
	score := formula.Enclosing(s.scoreOf(&Build{Objective: found.Result}))
	return found, found.Accuracy == num.Exact || found.Accuracy == num.Bounded && score.Hi < s.ranking.need
}

func (s *search) evaluate(m *eval.Machine, query int) answer {
	for unknown, choice := range s.choices {
		m.Set(unknown, s.Unknowns[unknown][choice])
	}
	result, err := m.Eval(s.ctx, query)
	if budget.IsAbort(err) {
		stop, isStop := errors.AsType[*budget.Stop](err)
		if !isStop {
			stop = &budget.Stop{Message: err.Error(), Cause: err}
		}
		panic(stop)
	}
	s.meter.Spend(StepsPerCase)
	if !s.IsRacing {
		s.meter.Spend(4*s.tape.Len() + int(m.Spent()))
	}
	return answer{result, err}
}

func floatsKey(key []byte, floats []float64) []byte {
	for _, x := range floats {
		key = binary.LittleEndian.AppendUint64(key, math.Float64bits(x))
	}
	return key
}
