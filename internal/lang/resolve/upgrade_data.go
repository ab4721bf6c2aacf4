package resolve

// The first release read JSON as it read CSV. It flattened inner objects into
// columns, joined arrays into texts, and took strings such as "1/10" for numbers.
// In a table with a key that was not a number, a number in brackets was a position.

import (
	"fmt"
	"slices"
	"strings"

	"github.com/savant/savant/internal/base/diag"
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/lang/ir"
	"github.com/savant/savant/internal/table/read"
)

// column is a field of a data table's rows, or of a record inside them.
type column struct {
	shape *value.Shape
	name  string
}

// formerType is what the first release made of a column whose type has changed.
type formerType int

const (
	joinedText formerType = iota + 1
	someNumbers
	allNumbers
	allBools
)

// noteColumn records what a column used to be, if there is an upgrade, and reports whether that was another type.
func (u *upgrader) noteColumn(shape *value.Shape, name string, slots []slot) bool {
	if u == nil {
		return false
	}
	var lists, numbers, bools, words int
	for _, s := range slots {
		kind := s.cell.Datum().Kind
		_, isNumber := s.cell.Value()
		switch {
		case kind == read.List:
			lists++
		case kind != read.Text || s.cell.Text == "":
		case isNumber:
			numbers++
		case s.cell.Text == "true" || s.cell.Text == "false":
			bools++
		default:
			words++
		}
	}
	key := column{shape, name}
	switch {
	case lists > 0:
		u.former[key] = joinedText
	case numbers > 0 && bools+words == 0:
		u.former[key] = allNumbers
	case numbers > 0:
		u.former[key] = someNumbers
	case bools > 0 && words == 0:
		u.former[key] = allBools
	}
	return u.former[key] != 0
}

// innerFields returns the paths to the fields inside a row's records that the first release called by this name.
func innerFields(row *ir.Type, name string) (paths [][]string) {
	var search func(record *ir.Type, path []string)
	search = func(record *ir.Type, path []string) {
		for i, field := range record.Shape.Names {
			inner := append(slices.Clip(path), field)
			if typ := record.Fields[i]; typ != nil && typ.Shape != nil {
				search(typ, inner)
			} else if len(inner) > 1 && (strings.EqualFold(name, field) || strings.EqualFold(name, strings.Join(inner, "_"))) {
				paths = append(paths, inner)
			}
		}
	}
	search(row, nil)
	return paths
}

// upgradeData adds the edits for an expression's uses of data. Its parent is nil at the top.
func (u *upgrader) upgradeData(e, parent *ir.Expr) {
	for _, arg := range e.Args {
		u.upgradeData(arg, e)
	}
	switch {
	case e.Op == ir.OpField:
		u.keepType(e, parent, u.columnRead(e))
	case e.Op == ir.OpName && e.Def.Kind == ir.DefData && e.Def.Body != nil:
		u.keepLookups(e, parent)
	}
}

// columnRead returns the column that a field comes from. Where the record's type is not known, as in a function, the field's name tells.
func (u *upgrader) columnRead(e *ir.Expr) column {
	name := strings.ToLower(e.Value.Text())
	if record := e.Args[0].Type; record != nil {
		return column{record.Shape, name}
	}
	root := e.Args[0]
	for root.Op == ir.OpField && root.Args[0].Op == ir.OpField && !u.isColumn(root.Value.Text()) {
		root = root.Args[0]
	}
	if isInner := root.Op == ir.OpField && u.isColumn(root.Value.Text()); isInner || u.recordFields[name] {
		return column{}
	}
	for _, row := range u.rows {
		if row.Shape.Position(name) >= 0 {
			return column{row.Shape, name}
		}
	}
	for _, row := range u.rows {
		if paths := innerFields(row, name); len(paths) == 1 {
			written := e.Span
			written.Start = written.End - len(e.Value.Text())
			u.add(pathTitle(paths[0]), written.Replace(strings.Join(paths[0], ".")))
			record := row
			for _, field := range paths[0][:len(paths[0])-1] {
				record = record.Fields[record.Shape.Position(field)]
			}
			return column{record.Shape, paths[0][len(paths[0])-1]}
		}
	}
	return column{}
}

// isColumn reports whether some data table has a column of that name.
func (u *upgrader) isColumn(name string) bool {
	return slices.ContainsFunc(u.rows, func(row *ir.Type) bool { return row.Shape.Position(name) >= 0 })
}

func pathTitle(path []string) string { return "Write `" + strings.Join(path, ".") + "`" }

// keepType converts a field to the type that it had, where its use depends on that.
func (u *upgrader) keepType(e, parent *ir.Expr, c column) {
	if parent == nil {
		parent = &ir.Expr{Op: ir.OpBlock}
	}
	isBeside := func(kind value.Kind) bool {
		return parent.Is(ir.OpCompare, ir.OpAdd) &&
			slices.ContainsFunc(parent.Args, func(other *ir.Expr) bool { return other != e && other.Type.Is(kind) })
	}
	isArithmetic := (parent.Op.IsArithmetic() || parent.Op == ir.OpNot) && !isBeside(value.KindText)
	switch former := u.former[c]; {
	case former == joinedText && (parent.Is(ir.OpSplit, ir.OpText) || isBeside(value.KindText)):
		u.fixes = append(u.fixes, joinFix(e.Span))
	case parent.Op == ir.OpToNumber || isBeside(value.KindText):
	case former == allNumbers, former == someNumbers && (isArithmetic || isBeside(value.KindNumber)):
		u.fixes = append(u.fixes, toNumberFix(e.Span))
	case former == allBools:
		u.add("Compare the text with \"true\"", e.Span.Prepend("("), e.Span.Append(` == "true")`))
	}
}

func joinFix(list diag.Span) diag.Fix {
	return diag.Fix{Title: "Join the list into a text", Edits: []diag.Edit{list.Prepend("join("), list.Append(`, ", ")`)}, Upgrades: true}
}

func toNumberFix(text diag.Span) diag.Fix {
	return diag.Fix{Title: "Read the text as a number", Edits: []diag.Edit{text.Prepend("to_number("), text.Append(")")}, Upgrades: true}
}

// keepLookups makes a number in brackets after a table find the row that it did.
func (u *upgrader) keepLookups(table, parent *ir.Expr) {
	rows := table.Def.Body.Value
	if len(rows.Items()) == 0 || parent != nil && !mayIndexByNumber(parent, table) {
		return
	}
	shape := rows.Items()[0].Shape()
	hasWordKey := slices.ContainsFunc(rows.Items(), func(row value.Value) bool { return row.Key().Kind() != value.KindNumber })
	switch wereNumbers := u.former[column{shape, shape.Names[0]}] == allNumbers; {
	case wereNumbers && parent != nil && parent.Op == ir.OpIndex:
		key := parent.Args[1].Span
		u.add("Look the key up as a text", key.Prepend(`"{`), key.Append(`}"`))
	case !wereNumbers && rows.HasNumberKeys() && hasWordKey:
		u.add(fmt.Sprintf("Count the rows of `%s` by position", table.Def.Name), table.Span.Prepend("[row for row in "), table.Span.Append("]"))
	}
}

// mayIndexByNumber reports whether parent indexes the table by what may be a number, or passes it on to code that might.
func mayIndexByNumber(parent, table *ir.Expr) bool {
	switch parent.Op {
	case ir.OpIndex:
		return !comparedAs(parent.Args[1].Type).Is(value.KindText)
	case ir.OpCall, ir.OpAssign, ir.OpIf, ir.OpBlock, ir.OpList, ir.OpRecord, ir.OpSetItem, ir.OpSetField:
		return true
	}
	return parent.Op == ir.OpEach && parent.Last() == table
}
