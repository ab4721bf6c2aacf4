package eval

// The statistics of a program that are about the same call of a process share one explored
// space, if none of them needs states that the others do not. It lasts until an input that the
// process reads has changed, so it also serves a sweep along an input that only a question reads.

import (
	"fmt"
	"math"
	"slices"

	"github.com/savant/savant/internal/base/budget"
	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/engine/process"
	"github.com/savant/savant/internal/engine/space"
	"github.com/savant/savant/internal/lang/ir"
)

// study keeps a space.Study up to date.
type study struct {
	inside   compiler
	question space.Question
	places   map[*ir.Expr][]int // if it is shared: which measures each statistic has
	lastTurn func() int64
	starts   *starts // the same for all the cases of a sweep
	start    int     // the present case, if this is such a study

	latest *space.Study
	valid  bool
	args   []value.Value // that latest was made for
}

// A roll with no end is followed this far inside a turn.
const boundingDepth = 256

func (m *Machine) newStudy(e *ir.Expr, measures []space.Measure) *study {
	s := &study{inside: m.newCompiler(exactly)}
	s.question = space.Question{Process: e, Measures: measures, Digits: max(m.options.Printed, answerDigits)}
	use := process.NewUse(host{s.inside}, e)
	s.lastTurn = func() int64 { return use.Turns(math.MaxInt32) }
	m.watch(e.Needs&^ir.NeedsDepth, &s.valid)
	m.studies = append(m.studies, s)
	return s
}

// opener compiles the handing of a run's arguments to a study.
func (c compiler) opener(s *study, run *onlyRun) func() *study {
	load, params := run.loader(c, s.inside), s.inside.layout(run.params)
	return func() *study {
		load()
		args := params.store(nil)
		if !s.valid || !slices.EqualFunc(args, s.args, value.Same) {
			s.latest, s.args, s.valid = nil, args, true
		}
		return s
	}
}

// use runs some work on the study. The others keep their spaces only while those take little memory.
func (s *study) use(work func(*space.Study)) {
	const share = 4
	m, room := s.inside.m, s.inside.m.meter.Memory/share
	for _, other := range m.studies {
		switch {
		case other == s || other.latest == nil:
		case other.valid && other.latest.Bytes() <= room:
			room -= other.latest.Bytes()
		default:
			other.latest.Release()
		}
	}
	defer m.setDepth(m.depth)
	defer func() { m.at = s.question.Process }() // a limit is passed by the process, and not by its latest roll
	m.setDepth(boundingDepth)
	if s.latest == nil {
		q := s.question
		q.Process = s.cutShort(q.Process)
		s.latest = space.NewStudy(host{s.inside}, m.meter, q)
	}
	work(s.latest)
}

// cutShort returns a process that ends as soon as it has taken more turns than its question can tell apart. A plan must not see that end.
func (s *study) cutShort(e *ir.Expr) *ir.Expr {
	last := s.lastTurn()
	if last == process.Endless || len(e.Args) > ir.ProcessObjectives {
		return e
	}
	cut, until := new(*e), e.Args[ir.ProcessUntil]
	isLate := e.NewCompare(num.Greater, e.NewRead(e.Process.Turns), e.NewInt(last))
	cut.Args = slices.Clone(e.Args)
	cut.Args[ir.ProcessUntil] = ir.Annotated(until.NewNode(ir.OpOr, ir.Bool, isLate, ir.Clone(until)))
	return cut
}

// meansOf bounds the measures of one statistic.
func (s *study) meansOf(statistic *ir.Expr) (answer space.Answer) {
	places := s.places[statistic]
	for i := 0; s.places == nil && i < len(s.question.Measures); i++ {
		places = append(places, i)
	}
	s.use(func(study *space.Study) { answer = study.Means(s.start, places...) })
	return answer
}

// outgrows forecasts whether the exact chain of a use would pass some limits. It goes by what runs
// are seen to reach, and leaves a margin for the ways in which the two engines lay out a turn.
func (s *study) outgrows(limits budget.Limits, use *ir.Expr, scope process.Scope) (outgrows bool) {
	const margin, bytesPerEdge, stepsPerEdge = 2, 32, 4
	edges := min(limits.Memory/bytesPerEdge, limits.Work/stepsPerEdge)
	size := space.Size{States: margin * int64(limits.States), Edges: margin * edges}
	if held := process.HeldStates(use, scope); len(held) > 0 {
		s.use(func(study *space.Study) { outgrows = study.Exceeds(size, held) })
	}
	return outgrows
}

// sharedStudy returns nil unless other statistics can share a study with this one.
func (m *Machine) sharedStudy(statistic *ir.Expr, run *onlyRun) *study {
	if i := slices.IndexFunc(m.studies, func(s *study) bool { return s.places[statistic] != nil }); i >= 0 {
		return m.studies[i]
	}
	if !run.mayShare() {
		return nil
	}
	e, scope := new(*run.process), fmt.Sprint(process.ScopeOf(run.process))
	e.Process = new(*e.Process)
	e.Process.Demands = make([]ir.Demand, len(e.Process.Demands))
	var measures []space.Measure
	places := map[*ir.Expr][]int{}
	join := func(node *ir.Expr) {
		if !node.Is(ir.OpProb, ir.OpMean) || places[node] != nil {
			return
		}
		other := findRun(node.Args[0])
		if other == nil || !other.isSameCall(run) || !other.mayShare() || fmt.Sprint(process.ScopeOf(other.process)) != scope {
			return
		}
		for _, measure := range other.measuresOf(node) {
			places[node], measures = append(places[node], len(measures)), append(measures, measure)
		}
		e.Needs |= other.process.Needs
		for i, demand := range other.process.Process.Demands {
			all := &e.Process.Demands[i]
			all.Needs, all.IfOpen, all.Tests = all.Needs|demand.Needs, all.IfOpen|demand.IfOpen, append(all.Tests, demand.Tests...)
		}
	}
	join(statistic)
	for _, query := range m.program.Queries {
		ir.WalkCalls(query.Body, join)
	}
	if len(places) < 2 {
		return nil
	}
	s := m.newStudy(e, measures)
	s.places = places
	return s
}

// mayShare reports whether a run reads nothing around it, and wants no more of any total than its mean.
func (r *onlyRun) mayShare() bool {
	if len(r.free) > 0 || r.process.Process.Cutoffs != nil {
		return false
	}
	totals := process.Totals(r.process)
	for i, v := range r.fields() {
		if demand := r.process.Process.Demands[i]; totals.Has(v) && (demand.Needs&^ir.ReadsMean != 0 || demand.Tests != nil) {
			return false
		}
	}
	return true
}

func (r *onlyRun) isSameCall(other *onlyRun) bool {
	return r.process.Process.Shared == other.process.Process.Shared && slices.EqualFunc(r.args, other.args, ir.SameCode)
}
