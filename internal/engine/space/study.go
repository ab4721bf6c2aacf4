package space

// A process's space is explored once for all the measures of a question, and each
// measure is solved only when it is asked for. What they share is the rows, their
// stencils and their order, and the best plan.

import (
	"slices"

	"github.com/savant/savant/internal/base/budget"
	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/lang/ir"
)

// Study answers a Question, some measures at a time. It serves for as long as all that the
// process reads stays the same. What only the measures read may change.
type Study struct {
	asking *asking // nil if the process is not one that this package can follow
	host   Host
	meter  *budget.Meter
	// stop is the limit that the space has passed while its size was being judged. It would pass it again.
	stop *budget.Stop
}

// NewStudy compiles a question, for the values that the host's variables now have.
func NewStudy(host Host, meter *budget.Meter, q Question) *Study {
	return &Study{asking: newAsking(host, q), host: host, meter: meter}
}

// Means returns bounds on the means of some of the question's measures, from one of its starts. Those are counted from 0.
func (s *Study) Means(start int, measures ...int) Answer {
	a := s.asking
	if a == nil || s.stop != nil {
		return Answer{Stop: s.stop}
	}
	if a.which != nil {
		a.start = int32(start)
	}
	a.solveStage = func(v *solver) []num.Num { return a.solve(v, measures) }
	return a.answerWithin(s.host, s.meter)
}

// Bytes returns the memory that is kept between answers.
func (s *Study) Bytes() int64 {
	if s.asking == nil || s.asking.kept == nil {
		return 0
	}
	return s.asking.kept.bytes()
}

// Release frees that memory. A later answer explores the space again.
func (s *Study) Release() {
	if s.asking != nil {
		s.asking.kept, s.asking.solved = nil, nil
	}
}

// Size is a number of states, and of the edges between them.
type Size struct{ States, Edges int64 }

// Exceeds reports whether runs are seen to reach more states, or more edges, than some size. It explores little more than that many.
// It reports false if some state tells apart values of a variable that is not among those given.
func (s *Study) Exceeds(size Size, among ir.VarSet) (exceeds bool) {
	const mostUnreached = 8 // a row may cover columns that no run reaches
	a := s.asking
	if a == nil || len(among) == 0 || len(a.program.distinct.Without(among...)) > 0 {
		return false
	}
	if s.stop != nil {
		return true
	}
	isOvergrown := false
	stop := a.withSpace(s.host, s.meter, func(e *exploration) {
		for ; ; e.grow() {
			states := e.mostStates()
			isLast := e.isComplete || states > mostUnreached*size.States || e.nodes > size.Edges
			exceeds = (isLast || states > size.States) && e.reachesMoreThan(size)
			if exceeds || isLast {
				isOvergrown = !e.isComplete && !e.tryRuns().isCutOff
				return
			}
		}
	})
	if isOvergrown { // far less of it may do, and would have smaller rounding errors
		s.Release()
	}
	if stop != nil && stop.Limit != budget.Work {
		s.stop = stop
	}
	return exceeds || s.stop != nil
}

// mostStates returns the most nodes of any point whose nodes only the process's own states tell apart.
func (s *space) mostStates() (most int64) {
	for _, at := range s.points {
		if at.live&^s.states == 0 {
			most = max(most, s.nodesAt[at.index])
		}
	}
	return most
}

func (s *space) reachesMoreThan(size Size) (isMore bool) {
	counts, edges := make([]int64, len(s.points)), int64(0)
	s.eachReached(func(n node, successors int) bool {
		at := s.rows[n.row].at
		counts[at.index]++
		edges += int64(successors)
		isMore = edges > size.Edges || at.live&^s.states == 0 && counts[at.index] > size.States
		return !isMore
	})
	return isMore
}

// exploration is a space, as far as it has been explored.
type exploration struct {
	*space
	isComplete, isReordered, isForecast bool
	which                               varSet // the variable that picks a start, if there are several
	cases                               int
	solver                              *solver // nil until this much of the space has been solved
}

func (a *asking) newExploration(host Host, meter *budget.Meter) *exploration {
	r := newRunner(host, meter, newFlow(a.program))
	e := &exploration{cases: a.cases}
	if a.which != nil {
		v := slices.Index(r.variables, a.which)
		e.which, r.entry.live = 1<<v, 1<<v
		r.set(v, value.Int(int64(a.cases)))
	}
	by := r.chooseSplit()
	by.inner &^= e.which
	r.arrange(host, by)
	e.begin(r, func() *space { return newSpace(r, by) })
	return e
}

// begin takes a new space, and makes its first rows the starts.
func (e *exploration) begin(r *runner, fresh func() *space) {
	if e.which == 0 {
		e.space = fresh()
		return
	}
	r.restart()
	r.set(e.which.first(), value.Int(1))
	e.space = fresh()
	for k := 2; k <= e.cases; k++ {
		r.set(e.which.first(), value.Int(int64(k)))
		e.want(e.rowAt(e.entry, 0), span{0, 1})
	}
	e.starts = span{0, int32(e.cases)}
}

// grow explores one more stage, unless a forecast shows that the space will pass a limit.
func (e *exploration) grow() {
	if !e.isForecast && e.isWorthAForecast() {
		e.isForecast = true
		if stop := e.forecast(); stop != nil {
			panic(hopeless{stop})
		}
	}
	e.solver = nil
	e.isComplete = e.explore(max(1<<10, 4*e.nodes))
}

// hopeless is the panic for such a forecast. A Stop on time would be taken for one by the clock, which ends the whole question.
type hopeless struct{ stop *budget.Stop }

// reorder explores a complete space once more, if that makes it quicker to solve.
func (e *exploration) reorder() {
	if e.isComplete && !e.isReordered && e.solver == nil && e.paysToReorder() {
		nodes, start := e.nodes, e.start
		e.begin(e.runner, e.reordered)
		e.start, e.isReordered = start, true
		e.isComplete = e.explore(4 * nodes)
	}
}

// withSpace runs work on the space that is kept, or on a new one. If an assumption is refuted, work starts again on another.
// It returns the limit that has ended the work, if one has. The space is kept only if the work comes to its end.
func (a *asking) withSpace(host Host, meter *budget.Meter, work func(*exploration)) (stop *budget.Stop) {
	defer func() {
		switch problem := recover().(type) {
		case nil:
		case hopeless:
			stop = problem.stop
		default:
			panic(problem)
		}
	}()
	e := a.kept
	a.kept = nil
	attempt := func() {
		if e == nil {
			e = a.newExploration(host, meter)
			e.grow()
		}
		e.start = a.start
		work(e)
		a.kept = e
	}
	return meter.Try(budget.Limits{}, func() {
		for isRefuted(attempt) {
			e = nil
		}
	})
}

func isRefuted(work func()) (refutes bool) {
	defer func() {
		problem := recover()
		refutes = problem == refuted{}
		if problem != nil && !refutes {
			panic(problem)
		}
	}()
	work()
	return false
}

// distinctStates returns the variables of which a state holds every value.
func (p *program) distinctStates() (distinct ir.VarSet) {
	f := newFlow(p)
	if f == nil {
		return nil
	}
	for v := range f.states.all {
		distinct = append(distinct, f.variables[v])
	}
	return slices.DeleteFunc(distinct, func(v *ir.Var) bool { return p.saturations[v] != nil })
}
