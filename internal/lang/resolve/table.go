package resolve

// A row's first field is its key. So a key that `data` names is moved to the
// front, and a key of several fields is a text that is added there. A label is
// a text that is added at the end, and is made different for every row.

import (
	"fmt"
	"slices"
	"strings"

	"github.com/savant/savant/internal/base/diag"
	"github.com/savant/savant/internal/base/seqs"
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/lang/ir"
	"github.com/savant/savant/internal/lang/prim"
	"github.com/savant/savant/internal/lang/syntax"
	"github.com/savant/savant/internal/table/read"
)

// tableMaker turns a data file's records into a constant. Without an upgrade, several may run at once.
type tableMaker struct {
	upgrade *upgrader
	lenient bool
}

func (t tableMaker) table(decl *syntax.Data, records *read.Records) *ir.Expr {
	header := fieldNames(records.Header)
	shape := rowShape(decl, header)
	places := seqs.Map(header, shape.Position)
	key, label := positions(decl.Key, shape), positions(decl.Label, shape)
	naming := []int{0}
	if label != nil {
		naming = label
	} else if key != nil {
		naming = key
	}

	texts := make([]string, len(naming))
	row, fields := t.fillFields(shape, "", len(records.Rows), func(i int, cells []*read.Cell) (string, diag.Span) {
		for j, place := range places {
			cells[place] = &records.Rows[i][j]
		}
		for j, place := range naming {
			texts[j] = cells[place].Text
		}
		return value.JoinName(texts), records.Rows[i][0].Span
	})
	if len(key) > 1 {
		for _, fields := range fields {
			fields[0] = value.Text(nameFrom(fields, key))
		}
	}
	if label != nil {
		giveLabels(fields, label)
	}

	table := &ir.Expr{Op: ir.OpConst, Span: decl.Path.Span, Type: ir.ListOf(row), Value: value.Rows(shape, fields)}
	t.upgrade.noteRows(row)
	switch {
	case len(fields) == 0:
		table.Type.Item = nil
	case t.lenient:
		// The model was not written for these cells, so it is checked only against their columns.
		clear(row.Fields[1:])
	default:
		for _, fields := range fields {
			row.Choices = append(row.Choices, fields[0])
		}
	}
	return table
}

func rowShape(decl *syntax.Data, header []string) *value.Shape {
	unused := func(name string) string {
		if slices.Contains(header, name) {
			return "_" + name // no header starts so
		}
		return name
	}
	names := slices.Clone(header)
	switch key := positions(decl.Key, value.RowShape(header...)); {
	case len(key) == 1:
		names = slices.Insert(slices.Delete(names, key[0], key[0]+1), 0, header[key[0]])
	case len(key) > 1:
		names = slices.Insert(names, 0, unused("key"))
	}
	if decl.Label == nil {
		return value.RowShape(names...)
	}
	positions(decl.Label, value.RowShape(header...))
	shape := value.RowShape(append(names, unused("label"))...)
	shape.Label = len(names)
	return shape
}

// positions finds the fields that `key` or `label` names.
func positions(names []*syntax.Name, shape *value.Shape) (found []int) {
	for _, name := range names {
		i := shape.Position(name.Name)
		if i < 0 {
			fail(prim.NoField(name.Span, name.Name, shape))
		}
		found = append(found, i)
	}
	return found
}

func nameFrom(fields []value.Value, positions []int) string {
	parts := make([]value.Value, len(positions))
	for i, position := range positions {
		parts[i] = fields[position]
	}
	return value.NameOf(parts)
}

// giveLabels fills in each row's last field. Where a label would also name another row, the key is added to it, and failing that a count.
func giveLabels(rows [][]value.Value, positions []int) {
	labels, keys := make([]string, len(rows)), make([]string, len(rows))
	uses := make(map[string]int, 2*len(rows))
	for i, fields := range rows {
		labels[i], keys[i] = nameFrom(fields, positions), fields[0].String()
		uses[labels[i]]++
		if keys[i] != labels[i] {
			uses[keys[i]]++
		}
	}
	given := map[string]int{}
	for i, fields := range rows {
		label := labels[i]
		if (label == "" || uses[label] > 1) && label != keys[i] {
			label = strings.TrimSpace(label + " #" + keys[i])
		}
		given[label]++
		if given[label] > 1 {
			label = fmt.Sprintf("%s #%d", label, given[label])
		}
		fields[len(fields)-1] = value.Text(label)
	}
}
