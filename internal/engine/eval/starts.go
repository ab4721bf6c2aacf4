package eval

// An input that only sets the starting state does not change the space. So a sweep along
// such inputs has one space with a start for each of its cases, and solves that once.

import (
	"slices"

	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/engine/space"
	"github.com/savant/savant/internal/lang/analysis"
	"github.com/savant/savant/internal/lang/ir"
)

// axis is the values that a variable will be given.
type axis struct {
	variable int
	length   int
	at       func(int) value.Value
}

// Foresee says which values the i-th variable will be given in turn. A variable that is foreseen later changes faster.
func (m *Machine) Foresee(i, length int, at func(int) value.Value) {
	if length > 1 && ir.NeedsVariable(i) != ir.NeedsVariable(i+1) {
		m.axes = append(m.axes, axis{i, length, at})
	}
}

const mostStarts = 4096

// starts is a study whose starting values are looked up by the number of a case.
type starts struct {
	*study
	axes   []axis
	needs  ir.Needs // of those
	parts  []startPart
	helper *Machine // works out the starting values of each case

	isSound bool // of the lists, and the study has not failed
}

// startPart is a part of the starting values, and the list of what it comes to in each case.
type startPart struct {
	part scalar
	list *ir.Expr
}

// startsOf returns nil unless the fastest axes that a study's process needs only set its starting state.
func (m *Machine) startsOf(base *study, run *onlyRun) *starts {
	// Whether a fraction is within reach is judged by the size of the space, which must then be the case's own.
	if m.axes == nil || m.options.Printed == 0 || len(run.free) > 0 {
		return nil
	}
	if base.starts == nil {
		base.starts = m.newStarts(base, run)
	}
	return base.starts
}

func (m *Machine) newStarts(base *study, run *onlyRun) *starts {
	args := analysis.Values{}
	for i, v := range run.params {
		args[v] = run.args[i]
	}
	e := base.question.Process.Map(func(code *ir.Expr) *ir.Expr { return ir.Clone(analysis.Substitute(code, args)) })
	needs := ir.Annotated(e).Needs
	start, later := e.Args[ir.ProcessStart], ir.Needs(0)
	for _, code := range slices.Concat(e.Args[ir.ProcessUntil:], e.Process.Steering()) {
		later |= code.Needs
	}
	s, cases := &starts{helper: New(m.program, m.options)}, 1
	for _, a := range slices.Backward(m.axes) {
		need := ir.NeedsVariable(a.variable)
		if later&need != 0 || start.Needs&need != 0 && a.length > mostStarts/cases {
			break
		}
		if start.Needs&need != 0 {
			s.axes, s.needs, cases = append(s.axes, a), s.needs|need, cases*a.length
		}
	}
	// A state that keeps its starting value would give each case a space of its own.
	staysAsItStarts := func(line *ir.Expr) bool {
		return line.Needs&s.needs != 0 && !ir.Assigned(line).Meets(ir.Assigned(e.Args[ir.ProcessTurn]))
	}
	if s.axes == nil || slices.ContainsFunc(start.Args, staysAsItStarts) {
		return nil
	}
	s.helper.meter, s.helper.prims.Meter = m.meter, m.meter
	which := e.NewVar(ir.Number)
	start = s.lookedUp(start, which)
	start.Args = slices.Insert(start.Args, 0, e.NewAssign(which, e.NewRead(which)))
	e.Args[ir.ProcessStart] = start
	if ir.Annotated(e).Needs&s.needs != 0 {
		return nil
	}
	e.Needs = needs &^ s.needs
	s.study = m.newStudy(e, base.question.Measures)
	s.places, s.question.Case, s.question.Cases = base.places, which, cases
	return s
}

// lookedUp returns a copy of e in which the certain parts that follow the axes are items of lists.
func (s *starts) lookedUp(e *ir.Expr, which *ir.Var) *ir.Expr {
	if e.Needs&s.needs == 0 || e.Random || len(e.Free) > 0 || e.Op.IsStatement() {
		return e.Map(func(arg *ir.Expr) *ir.Expr { return s.lookedUp(arg, which) })
	}
	list := e.NewEmptyList()
	s.parts = append(s.parts, startPart{s.helper.newCompiler(exactly).scalar(e), list})
	return e.NewNode(ir.OpIndex, e.Type, list, e.NewRead(which))
}

// meansByStart compiles the means of a statistic in the present case of a sweep. They are nil if its cases cannot share a space.
func (c compiler) meansByStart(statistic *ir.Expr, run *onlyRun, base *study) func() space.Answer {
	m, s := c.m, c.m.startsOf(base, run)
	return func() (answer space.Answer) {
		if s == nil {
			return answer
		}
		if !s.valid {
			s.valid, s.latest, s.isSound = true, nil, false
			_ = try(func() { s.isSound = s.fillLists(m) })
		}
		if !s.isSound || !s.findStart(m) {
			return answer
		}
		answer = s.meansOf(statistic)
		if answer.Stop != nil {
			s.latest, s.isSound = nil, false
			return space.Answer{}
		}
		return answer
	}
}

// findStart reports whether the present case is one of those foreseen.
func (s *starts) findStart(m *Machine) bool {
	s.start = 0
	for _, a := range slices.Backward(s.axes) {
		now, i := m.variables[a.variable], 0
		for i < a.length && !value.Same(a.at(i), now.value) {
			i++
		}
		if i == a.length || !now.isSet {
			return false
		}
		s.start = s.start*a.length + i
	}
	return true
}

// fillLists reports whether every starting value is an exact number or truth.
func (s *starts) fillLists(m *Machine) bool {
	s.helper.copyVariables(m)
	lists := make([][]value.Value, len(s.parts))
	for which := range s.question.Cases {
		for _, a := range s.axes {
			s.helper.Set(a.variable, a.at(which%a.length))
			which /= a.length
		}
		for i, l := range s.parts {
			v := l.part()
			if _, isNumeric := v.Num(); !isNumeric || !v.IsExact() {
				return false
			}
			lists[i] = append(lists[i], v)
		}
	}
	for i, l := range s.parts {
		l.list.Value = value.List(lists[i])
	}
	return true
}
