package resolve

import (
	"github.com/savant/savant/internal/base/diag"
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/lang/ir"
	"github.com/savant/savant/internal/lang/syntax"
)

func (s *scope) process(def *ir.Def, decl *syntax.Process) *ir.Expr {
	s.declare("a parameter of the process", def.Params...)
	process := &ir.Process{Turns: &ir.Var{Name: "turns", Span: decl.Name.Span, Type: ir.Number}}
	start := ir.New(ir.OpSeq, decl.Span, nil)
	for _, state := range decl.States {
		v := &ir.Var{Name: state.Name.Name, Span: state.Name.Span}
		if l := s.visible[v.Name]; l != nil && l.fixed == "" || v.Name == process.Turns.Name {
			fail(diag.Errorf(v.Span, "the process already has `%s`", v.Name).WithHint("choose another name for this state"))
		}
		from := s.value(state.Start)
		v.Type = from.Type.Loose()
		s.declare("", v)
		process.States = append(process.States, v)
		start.Args = append(start.Args, ir.Assign(state.Span, v, from))
	}
	s.declare("counted by the process", process.Turns)
	lasting := len(s.locals)

	choices := 0
	s.choices = &choices
	turn := ir.New(ir.OpSeq, decl.Turn.Span, nil, s.statements(decl.Turn)...)
	s.choices = nil
	s.forgetFrom(lasting)

	e := ir.New(ir.OpProcess, decl.Name.Span, finalState(process), start, s.condition(decl.Until), turn)
	e.Process = process
	s.module.find(decl.Name.Name).labels = s.processLabels(decl)
	for _, objective := range decl.Objectives {
		e.Args = append(e.Args, s.number(objective.Value))
		process.Minimize = append(process.Minimize, objective.Minimize)
	}
	switch {
	case choices > 0 && len(decl.Objectives) == 0:
		fail(diag.Errorf(decl.Name.Span, "`%s` has a choice, but nothing to choose it by", def.Name).
			WithHint("add a line such as `maximize foe <= 0` or `minimize turns`"))
	case choices == 0 && len(decl.Objectives) > 0:
		fail(diag.Errorf(decl.Objectives[0].Value.Where(), "`%s` has an objective, but no choice to make", def.Name).
			WithHint("add `choose` to its turn, or remove the objective and ask for `mean(%s.…)`", def.Name))
	}
	return e
}

// finalState returns the type of a process's outcome: its states, then its turns.
func finalState(process *ir.Process) *ir.Type {
	typ := &ir.Type{Kind: value.KindRecord}
	var names []string
	for _, v := range process.Fields() {
		names = append(names, v.Name)
		typ.Fields = append(typ.Fields, v.Type)
	}
	typ.Shape = value.NewShape(names...)
	return typ
}

func (s *scope) choose(node *syntax.Choose) *ir.Expr {
	if s.choices == nil {
		fail(diag.Errorf(node.Span, "`choose` can stand only among the statements of a process's turn").
			WithHint("for an item at random, write `pick(list)`"))
	}
	*s.choices++
	options := s.want(s.value(node.In), value.KindList)
	v := s.assignable(node.Name, options.Type.Items())
	legal := ir.Const(node.Span, value.Bool(true))
	if node.Condition != nil {
		legal = s.condition(node.Condition)
	}
	return &ir.Expr{Op: ir.OpChoose, Span: node.Span, Var: v, Args: []*ir.Expr{options, legal}}
}
