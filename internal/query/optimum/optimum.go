// Package optimum finds the best of more combinations than could ever be tried, and proves that they are.
//
// Package formula turns the question into a function of totals, to which each unknown contributes on its own. Then:
//
//  1. A short search and a climb find a good build. Whatever cannot match it is of no further interest.
//  2. A value that another is at least as good as in every total is set aside, and unknowns are joined into groups
//     for as long as that sets most of their combinations aside too (group.go).
//  3. Branch and bound goes through what is left (branch.go, bound.go).
//  4. What was set aside is tried in place of what stood for it, which finds the ties and the runners-up (group.go).
//
// Floats only ever rule builds out. Each build that is kept has been worked out by the engine (ranking.go).
// The work is counted and is done on one core, so that the answer is the same on every machine.
package optimum

import (
	"context"
	"math"
	"slices"

	"github.com/savant/savant/internal/base/budget"
	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/engine/eval"
	"github.com/savant/savant/internal/lang/ir"
	"github.com/savant/savant/internal/query/optimum/formula"
)

// Problem is a search for the best builds.
type Problem struct {
	// Program has a condition and an objective for its queries. With a cost as a third, the best build at each cost is wanted.
	Program  *ir.Program
	Unknowns [][]value.Value // the values of each of its variables
	Maximize bool
	Top      int // how many of the best are wanted, besides those that tie with them
	MostTies int
	Options  eval.Options  // for each question to the engine
	Limits   budget.Limits // on the time and the work of the whole search
	// IsRacing makes each question to the engine count for the same work, as it would in a search of every combination.
	IsRacing bool
}

// Build is a value for each unknown, and what the engine makes of them.
type Build struct {
	Choices                    []int // positions among the unknowns' values
	Condition, Objective, Cost eval.Result
	Err                        error

	score num.Num // the goal in hand, turned so that more is better
}

// Outcome is what a search has found.
type Outcome struct {
	// Builds holds those that were asked for, and may hold others. They are in the order of their choices.
	Builds []*Build
	// Failed is a build at which the model fails, where that matters.
	Failed      *Build
	HasMoreTies bool
	// Stopped is the limit that came first, if one did. No build that is missing is then better than Bound, which may be infinite.
	Stopped *budget.Stop
	Bound   float64
}

// The queries of a program.
const (
	conditionQuery = iota
	objectiveQuery
	costQuery
)

// StepsPerCase is about the work of trying one combination of a plain formula.
const StepsPerCase = 30

type search struct {
	Problem
	ctx      context.Context
	tape     *formula.Tape
	meter    *budget.Meter
	machine  *eval.Machine
	screener *eval.Machine       // one that may round, or nil
	choices  []int               // of the build that the machines are asked about
	memos    []map[string]answer // for each query; nil for one that is cheap

	query       int // the one whose best is sought
	constraints []constraint
	ranking     *ranking
	stairs      *staircase // takes the place of the ranking, for a frontier

	trends []formula.Trend      // of each total, in the goals
	losers [][]formula.Interval // the totals of solutions that are out of the running, if the goal is costly
	groups []*group
	tree   tree
	totals []formula.Interval // room for those of one build
}

// constraint holds where the number at a place is 0 or more.
type constraint struct {
	place formula.Place
	price float64 // its Lagrange multiplier, as last found

	code     []formula.Place // all that it reads
	unknowns []int
	trends   []formula.Trend
}

// Search returns an error only if it could not begin.
func Search(ctx context.Context, problem Problem) (*Outcome, error) {
	isLeast := []bool{!problem.Maximize, true}
	tape, err := formula.Trace(ctx, problem.Program, problem.Unknowns, isLeast, problem.Options)
	if err != nil {
		return nil, err
	}
	s := &search{
		Problem: problem, ctx: ctx, tape: tape,
		meter:   budget.NewMeter(ctx, problem.Limits, problem.Options.Progress),
		totals:  make([]formula.Interval, len(tape.Totals)),
		ranking: newRanking(1, 0, math.Inf(-1)),
	}
	problem.Options.Progress = nil
	s.machine = eval.New(problem.Program, problem.Options)
	s.memos = make([]map[string]answer, len(problem.Program.Queries))
	for query := range s.memos {
		if !tape.IsFormula(s.placeOf(query)) {
			s.memos[query] = map[string]answer{}
		}
	}
	if s.memos[objectiveQuery] != nil && len(s.memos) == costQuery && !problem.Options.Float {
		const screenedDigits = 8
		problem.Options.Printed = screenedDigits
		s.screener = eval.New(problem.Program, problem.Options)
	}
	for _, place := range tape.Constraints {
		code, unknowns := tape.Behind(place)
		s.constraints = append(s.constraints, constraint{place: place, code: code, unknowns: unknowns})
	}
	outcome := &Outcome{}
	s.run(outcome)
	outcome.Builds, outcome.HasMoreTies = s.ranking.builds, s.ranking.isFull
	if s.stairs != nil {
		outcome.Builds = s.stairs.builds()
	}
	slices.SortFunc(outcome.Builds, func(a, b *Build) int { return slices.Compare(a.Choices, b.Choices) })
	return outcome, nil
}

func (s *search) placeOf(query int) formula.Place {
	if query == conditionQuery {
		return s.tape.Condition
	}
	return s.tape.Goals[query-1]
}

func (s *search) goal() formula.Place { return s.placeOf(s.query) }

// run is where a limit, or a build at which the model fails, ends the search.
func (s *search) run(outcome *Outcome) {
	defer func() {
		switch problem := recover().(type) {
		case nil:
		case *Build:
			outcome.Failed = problem
		case *budget.Stop:
			outcome.Stopped, outcome.Bound = problem, s.bound()
		default:
			panic(problem)
		}
	}()
	if len(s.Program.Queries) > costQuery {
		s.frontier()
		return
	}
	leaves := s.best(objectiveQuery, s.Top, s.MostTies)
	for _, leaf := range leaves {
		if s.admits(leaf.choices) {
			s.restore(leaf)
		}
	}
}

// bound returns the best that the objective of a missing build can be.
func (s *search) bound() float64 {
	bound := s.tree.ceiling
	if grain := s.tape.Grain(s.goal()); grain > 0 {
		bound = min(bound, math.Floor(bound/grain+0.5)*grain)
	}
	if len(s.Program.Queries) > costQuery {
		bound = math.Inf(1)
	}
	if !s.Maximize {
		return -bound
	}
	return bound
}

// best ranks the builds by a query, leaving out those that others stand for. It returns those that stand for others.
func (s *search) best(query, top, mostTies int) []leaf {
	s.query, s.ranking, s.tree.ceiling = query, newRanking(top, mostTies, math.Inf(-1)), math.Inf(1)
	s.groups, s.trends, s.losers = s.separateGroups(), nil, nil
	const scoutingBoxes = 40
	s.branch(scoutingBoxes)
	const briefClimb = 3_000_000
	s.climb(briefClimb)
	var leaves []leaf
	if s.reduce(s.goal()) {
		if len(s.groups) > 1 && s.memos[query] != nil { // then the search may never finish, and has little to steer by
			s.climb(s.Limits.Work / 8)
		}
		leaves = s.branch(math.MaxInt)
	}
	s.ranking.raiseFailure()
	return leaves
}

// climb changes one unknown of the best build at a time, for as long as that improves it and some work lasts.
func (s *search) climb(work int64) {
	const mostRounds, mostTried = 8, 1024
	end := s.meter.Spent() + work
	for range mostRounds {
		start := s.ranking.leader()
		if start == nil {
			return
		}
		for unknown, values := range s.Unknowns {
			choices := slices.Clone(s.ranking.leader().Choices)
			for i := 0; i < len(values) && s.meter.Spent() < end; i += 1 + len(values)/mostTried {
				choices[unknown] = i
				s.admits(choices)
			}
		}
		if s.ranking.leader() == start {
			return
		}
	}
}
