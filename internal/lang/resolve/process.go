package resolve

import (
	"slices"
	"strings"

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

	s.attempt(func() { s.refuseSecondLine(decl) })
	process.Players = s.players(decl.Players)
	found := &turn{decl: decl, players: process.Players}
	s.turn = found
	statements := ir.New(ir.OpSeq, decl.Turn.Span, nil, s.statements(decl.Turn)...)
	s.turn = nil
	s.forgetFrom(lasting)

	e := ir.New(ir.OpProcess, decl.Name.Span, finalState(process), start, s.condition(decl.Until), statements)
	e.Process = process
	if s.caret != nil {
		s.caret.processes[e.Type.Shape] = s.current
	}
	s.attempt(func() { s.current.labels = s.processLabels(decl) })
	for _, objective := range decl.Objectives {
		e.Args = append(e.Args, s.number(objective.Value))
		process.Minimize = append(process.Minimize, objective.Minimize)
	}
	if !s.current.failed { // or else a choice or an objective may have been skipped
		s.attempt(func() { checkObjectives(decl, found.choices > 0) })
	}
	return e
}

// checkObjectives checks that the choices of a process have something to go by, and that a game has just one objective.
func checkObjectives(decl *syntax.Process, hasChoices bool) {
	name := decl.Name.Name
	switch {
	case decl.Players != nil && !hasChoices:
		fail(diag.Errorf(decl.Players.Span, "`%s` has players, but neither has a choice to make", name).
			WithHint("add a line such as `%s chooses move in [\"swing\", \"cast\"]` to its turn, or remove `players`", decl.Players.Names[0].Where().Source()))
	case decl.Players != nil && len(decl.Objectives) > 1:
		fail(secondObjective(decl.Objectives[1].Span, decl))
	case hasChoices && len(decl.Objectives) == 0:
		fail(diag.Errorf(decl.Name.Span, "`%s` has a choice, but nothing to choose it by", name).
			WithHint("add a line such as `maximize foe <= 0` or `minimize turns`"))
	case !hasChoices && len(decl.Objectives) > 0:
		fail(diag.Errorf(decl.Objectives[0].Value.Where(), "`%s` has an objective, but no choice to make", name).
			WithHint("add `choose` to its turn, or remove the objective and ask for `mean(%s.…)`", name))
	}
}

func secondObjective(at diag.Span, game *syntax.Process) *diag.Error {
	return diag.Errorf(at, "a game has only one objective: the first of its `players` aims at it, and the second against it").
		WithNote(game.Objectives[0].Span, "the first is here").
		WithHint("remove this one, or weigh both in one number, as in `maximize won - lost`")
}

// refuseSecondLine refuses a second `maximize` or `minimize`, which a reader would take for an opponent's aim.
// The upgrade moves its objectives to the end of the first line.
func (s *scope) refuseSecondLine(decl *syntax.Process) {
	objectives := decl.Objectives
	second := slices.IndexFunc(objectives, func(o *syntax.Objective) bool { return o.Keyword != objectives[0].Keyword })
	if second < 0 {
		return
	}
	keyword := objectives[second].Keyword
	if decl.Players != nil {
		fail(secondObjective(keyword, decl))
	}
	joined, removals := "", []diag.Edit{}
	for i, objective := range objectives[second:] {
		joined += ", " + aimedAs(objective, objectives[0].Minimize)
		if after := second + i + 1; after == len(objectives) || objectives[after].Keyword != objective.Keyword {
			removals = append(removals, wholeLine(objective.Keyword.To(objective.Span)).Replace(""))
		}
	}
	err := diag.Errorf(keyword, "a process has only one `maximize` or `minimize` line").
		WithNote(objectives[0].Keyword, "the first is here").
		WithHint("if this is an opponent's aim, remove it and declare `players \"me\", \"rival\"`; if it breaks ties, add `%s` to the first line", syntax.OneLine(joined))
	s.outdated(err, "Join the objectives in one line", append([]diag.Edit{objectives[second-1].Append(joined)}, removals...)...)
}

// aimedAs returns the text of an objective for a line that minimizes, or one that maximizes.
func aimedAs(objective *syntax.Objective, minimize bool) string {
	if objective.Minimize == minimize {
		return objective.Source()
	}
	text := objective.Value.Where().Source()
	format := strings.TrimPrefix(objective.Source(), text)
	if !syntax.IsName(text) {
		text = "(" + text + ")"
	}
	return "-" + text + format
}

// wholeLine widens a part of a process over its trailing comma, and over its line if it has that to itself.
func wholeLine(part diag.Span) diag.Span {
	text := part.File.Text
	rest := strings.TrimPrefix(strings.TrimLeft(text[part.End:], " \t"), ",")
	rest = strings.TrimLeft(rest, " \t\r")
	part.End = len(text) - len(rest)
	before := strings.TrimRight(text[:part.Start], " \t")
	if strings.HasPrefix(rest, "\n") && strings.HasSuffix(before, "\n") {
		part.Start, part.End = len(before), part.End+1
	}
	return part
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
