package resolve

import (
	"strings"

	"github.com/savant/savant/internal/base/diag"
	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/base/seqs"
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/lang/ir"
	"github.com/savant/savant/internal/lang/prim"
	"github.com/savant/savant/internal/lang/syntax"
)

// stepsPerNode is the work of resolving one node, for the meter.
const stepsPerNode = 50

// value resolves a node that must have a value.
func (s *scope) value(node syntax.Node) (resolved *ir.Expr) {
	s.meter.Spend(stepsPerNode)
	if s.current != nil {
		defer s.replaceOnMistake(node, &resolved)
		s.passCaret(node.Where())
	}
	if s.hasEnoughErrors() {
		panic(knockOn{})
	}
	switch node := node.(type) {
	case *syntax.Bad:
		s.lookInto(node)
		panic(knockOn{})
	case *syntax.Name:
		return s.name(node)
	case *syntax.Number:
		return number(node.Span, node.Digits, node.Percent)
	case *syntax.Dice:
		return s.dice(node.Span, node)
	case *syntax.Text:
		return ir.Const(node.Span, value.Text(node.Value))
	case *syntax.Template:
		return ir.New(ir.OpText, node.Span, ir.Text, s.values(node.Parts)...)
	case *syntax.Paren:
		return s.value(node.Inner)
	case *syntax.Unary:
		return s.unary(node)
	case *syntax.Binary:
		return s.binary(node)
	case *syntax.Comparison:
		return s.comparison(node)
	case *syntax.Range:
		return s.rangeOf(node)
	case *syntax.List:
		items := s.values(node.Items)
		return s.fold(ir.New(ir.OpList, node.Span, ir.ListOf(eitherOf(items)), items...))
	case *syntax.Comprehension:
		return s.comprehension(node, node.Clauses)
	case *syntax.Record:
		return s.record(node)
	case *syntax.Index:
		return s.index(node.Span, s.value(node.Of), s.value(node.Index))
	case *syntax.Field:
		if e := s.definition(node); e != nil {
			return s.bare(node.Span, e)
		}
		return s.field(node.Span, s.value(node.Of), node.Name)
	case *syntax.Call:
		return s.call(node)
	case *syntax.If, *syntax.Case:
		return s.branchingValue(s.branching(node))
	case *syntax.Block:
		defer s.nested()()
		return s.block(node)
	}
	panic(notAValue(node))
}

func (s *scope) values(nodes []syntax.Node) []*ir.Expr {
	return seqs.Map(nodes, s.value)
}

func (s *scope) name(node *syntax.Name) *ir.Expr {
	s.refuseSecret(node)
	if l := s.visible[node.Name]; l != nil {
		return readVariable(node.Span, l)
	}
	if e := s.definition(node); e != nil {
		return s.bare(node.Span, e)
	}
	if node.Name == "true" || node.Name == "false" {
		return ir.Const(node.Span, value.Bool(node.Name == "true"))
	}
	if roll, ok := syntax.DiceName(node.Name); ok {
		return s.dice(node.Span, roll)
	}
	var usage string
	if function, ok := builtins[node.Name]; ok {
		usage = function.usage(node.Name)
	} else if function := library().names[node.Name]; function != nil {
		usage = usageOf(function.def)
	} else {
		panic(s.unknownName(node))
	}
	panic(diag.Errorf(node.Span, "`%s` is not defined, except as a built-in function", node.Name).
		WithHint("to call that, write `%s`", usage).Suggest(node.Name, s.module.order))
}

func readVariable(at diag.Span, l *local) *ir.Expr {
	switch {
	case l.Repeatable:
		fail(diag.Errorf(at, "`%s` is a roll that can be repeated, so it has no one value", l.Name).
			WithHint("write `%s()` to roll it", l.Name).WithReplacement(at, l.Name+"()"))
	case !l.set:
		fail(diag.Errorf(at, "`%s` may have no value here", l.Name).WithNote(l.Span, "this line does not always run").
			WithHint("give `%s` a starting value before the `if` or the loop", l.Name))
	}
	return ir.Local(at, l.Var)
}

// bare resolves a mention of a definition with no brackets after it.
func (s *scope) bare(at diag.Span, e *entry) *ir.Expr {
	if e.def.Kind == ir.DefFunction {
		err := diag.Errorf(at, "`%s` is a function, so it must be called", e.def.Name).WithHint("write `%s`", usageOf(e.def))
		if len(e.def.Params) == 0 {
			err.WithReplacement(at, at.Source()+"()")
		}
		fail(err)
	}
	return s.mention(ir.OpName, at, e, nil)
}

func number(at diag.Span, digits string, percent bool) *ir.Expr {
	if percent {
		digits += "%"
	}
	x, err := num.Parse(digits)
	if err != nil {
		failAt(at, err)
	}
	return ir.Const(at, value.Number(x))
}

func (s *scope) rangeOf(node *syntax.Range) *ir.Expr {
	step := ir.Const(node.Span, value.Int(1))
	if node.Step != nil {
		step = s.number(node.Step)
	}
	return ir.New(ir.OpRange, node.Span, ir.ListOf(ir.Number), s.number(node.From), s.number(node.To), step)
}

func (s *scope) comprehension(node *syntax.Comprehension, clauses []*syntax.Clause) *ir.Expr {
	clause := clauses[0]
	list := s.want(s.value(clause.In), value.KindList)
	defer s.nested()()
	vars := s.loopVariables(clause.Names, list)
	condition := ir.Const(node.Span, value.Bool(true))
	if clause.Condition != nil {
		condition = s.condition(clause.Condition)
	}
	if len(clauses) > 1 {
		inner := s.comprehension(node, clauses[1:])
		return &ir.Expr{Op: ir.OpEachJoin, Span: node.Span, Type: inner.Type, Vars: vars, Args: []*ir.Expr{list, condition, inner}}
	}
	item := s.value(node.Item)
	return &ir.Expr{Op: ir.OpEach, Span: node.Span, Type: ir.ListOf(item.Type), Vars: vars, Args: []*ir.Expr{list, condition, item}}
}

// loopVariables declares the names that take each item of a list, or each item's parts.
func (s *scope) loopVariables(names []*syntax.Name, list *ir.Expr) []*ir.Var {
	typ := list.Type.Items()
	if list.Op == ir.OpFaces && len(names) != 1+len(list.Args) {
		fail(diag.Errorf(names[0].To(names[len(names)-1].Span), "this loop needs %d names: the face, and a count for each pool", 1+len(list.Args)).
			WithHint("write `for face, n in faces(p)`, or `for face, n, m in faces(p, q)`"))
	}
	if len(names) > 1 {
		if typ != nil && !typ.Is(value.KindList) {
			fail(diag.Errorf(names[0].To(names[len(names)-1].Span), "each item is %s, which cannot be split over %d names", typ.Kind, len(names)).
				WithHint("use one name"))
		}
		typ = typ.Items().Loose()
	}
	vars := make([]*ir.Var, len(names))
	for i, name := range names {
		vars[i] = &ir.Var{Name: name.Name, Span: name.Span, Type: typ}
		if list.Op == ir.OpFaces && i > 0 {
			vars[i].Type = ir.Number
		}
	}
	s.declare("a loop's variable", vars...)
	return vars
}

func (s *scope) record(node *syntax.Record) *ir.Expr {
	fields := s.values(node.Values)
	typ := &ir.Type{Kind: value.KindRecord}
	var names []string
	seen := map[string]bool{}
	for i, name := range node.Names {
		if seen[name.Name] {
			fail(diag.Errorf(name.Span, "the field `%s` is given twice", name.Name).WithHint("remove one"))
		}
		seen[name.Name] = true
		names = append(names, name.Name)
		typ.Fields = append(typ.Fields, fields[i].Type)
	}
	typ.Shape = value.NewShape(names...)
	return s.fold(&ir.Expr{Op: ir.OpRecord, Span: node.Span, Type: typ, Shape: typ.Shape, Args: fields})
}

func (s *scope) index(at diag.Span, list, index *ir.Expr) *ir.Expr {
	if list.Type.Is(value.KindRecord) && index.Op != ir.OpConst && index.Type.Is(value.KindText) {
		fail(diag.Errorf(at, "a record's fields cannot be looked up by a text").
			WithHint("make it a list of records, as in `[{name: \"axe\", damage: 7}, …]`, and write `%s[%s].damage`", list.Span.Source(), index.Span.Source()))
	}
	if list.Type.Is(value.KindRecord) {
		err := diag.Errorf(at, "a record has fields, not numbered items")
		if name := index.Value.Text(); syntax.IsName(name) {
			fail(err.WithReplacement(at, list.Span.Source()+"."+name))
		}
		fail(err.WithHint("write `%s.field`", list.Span.Source()))
	}
	item := s.want(list, value.KindList).Type.Items()
	// Among keys of mixed kinds, a text also finds the number that it spells.
	if item.IsRow() && item.Fields[0] != nil && item.Shape.Label == 0 && index.Type.Is(value.KindText) {
		checkChoice(index, item, "no row has the key %s")
	}
	return ir.New(ir.OpIndex, at, item, list, index)
}

func (s *scope) field(at diag.Span, record *ir.Expr, name *syntax.Name) *ir.Expr {
	e := ir.New(ir.OpField, at, nil, record)
	e.Value = value.Text(name.Name)
	switch typ := record.Type; {
	case typ == nil:
	case typ.Kind == value.KindList:
		fail(diag.Errorf(name.Span, "`%s` is a list, so it has no field `%s`", record.Span.Source(), name.Name).
			WithHint("take one item first, or write `[item.%s for item in %s]`", name.Name, record.Span.Source()))
	case typ.Kind != value.KindRecord:
		fail(diag.Errorf(name.Span, "`%s` is %s, so it has no field `%s`", record.Span.Source(), typ.Kind, name.Name))
	case typ.Shape != nil:
		i := typ.Shape.Position(name.Name)
		if i < 0 {
			return s.innerField(at, record, name)
		}
		e.Type, e.Value = typ.Fields[i], value.Text(typ.Shape.Names[i])
		if i == 0 && typ.IsRow() && e.Type.Is(value.KindText) {
			e.Type = &ir.Type{Kind: value.KindText, Choices: typ.Choices}
		}
	}
	return e
}

// innerField refuses a field that a record lacks. If a record inside it has the field, it says so.
func (s *scope) innerField(at diag.Span, record *ir.Expr, name *syntax.Name) *ir.Expr {
	err := prim.NoField(name.Span, name.Name, record.Type.Shape)
	paths := innerFields(record.Type, name.Name)
	if len(paths) == 0 {
		fail(err)
	}
	var spellings []string
	for _, path := range paths {
		spellings = append(spellings, strings.Join(path, "."))
	}
	err.Fixes = nil
	err.WithHint("write `%s`", strings.Join(spellings, "` or `"))
	if len(paths) > 1 || !record.Type.IsRow() {
		for _, spelling := range spellings {
			err.WithReplacement(name.Span, spelling)
		}
		fail(err)
	}
	s.outdated(err, pathTitle(paths[0]), name.Replace(spellings[0]))
	for _, field := range paths[0] {
		record = s.field(at, record, &syntax.Name{Span: name.Span, Name: field})
	}
	return record
}
