package resolve

import (
	"errors"
	"io/fs"
	"maps"
	"slices"
	"strings"

	"github.com/savant/savant/internal/base/diag"
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/lang/ir"
	"github.com/savant/savant/internal/lang/syntax"
	"github.com/savant/savant/internal/table/read"
)

// WithData returns the model with the data tables that the settings replace.
// The choices of its inputs follow. Other settings are ignored.
func (m *Model) WithData(settings []Setting) (*Model, error) {
	replaced := map[string]string{}
	maps.Copy(replaced, m.replaced)
	for _, setting := range settings {
		if m.replacesFile(setting) {
			replaced[setting.Name] = setting.Value
		}
	}
	if maps.Equal(replaced, m.replaced) {
		return m, nil
	}
	l := m.source.newLoader(replaced)
	if slices.Contains(m.Files, m.root.path) {
		l.files = []string{m.root.path}
	}
	return l.model(m.Name, m.root.location, m.Text)
}

// replacesFile reports whether the setting gives a data table another file, and not a list written out.
func (m *Model) replacesFile(setting Setting) bool {
	e := m.root.find(setting.Name)
	return e != nil && e.def.Kind == ir.DefData && !strings.HasPrefix(strings.TrimSpace(setting.Value), "[")
}

// data reads a data table, or the file that replaces it.
func (l *loader) data(e *entry, decl *syntax.Data) *ir.Expr {
	at, blame := e.module.sibling(decl.Path.Value), decl.Path.Span
	if e.replacedBy != "" {
		at, blame = location{}.sibling(e.replacedBy), diag.Span{}
	}
	content, err := l.read(at)
	switch {
	case errors.Is(err, fs.ErrNotExist) && l.source.Files == nil:
		fail(diag.Errorf(blame, "no file can be read here").WithHint("write the rows as a list of records"))
	case errors.Is(err, fs.ErrNotExist) && e.replacedBy == "":
		fail(diag.Errorf(blame, "there is no file %s", at.path).WithHint("a path in a model starts from the model's own folder"))
	case err != nil:
		failAt(blame, unreadable(at, err))
	}
	records, err := read.ReadData(at.path, content, read.Options{Limits: l.source.Reading.Limits})
	if err != nil {
		records, err = read.ReadData(at.path, content, l.source.Reading)
		l.noteEncoding(at, content)
	}
	if err != nil {
		failAt(blame, err)
	}
	return l.table(decl, records)
}

func (l *loader) table(decl *syntax.Data, records *read.Records) *ir.Expr {
	shape := value.RowShape(fieldNames(records.Header)...)
	row, fields := l.fillFields(shape, "", len(records.Rows), func(i int, cells []*read.Cell) (string, diag.Span) {
		for j := range cells {
			cells[j] = &records.Rows[i][j]
		}
		return cells[0].Text, cells[0].Span
	})
	table := &ir.Expr{Op: ir.OpConst, Span: decl.Path.Span, Type: ir.ListOf(row), Value: value.Rows(shape, fields)}
	l.upgrade.noteRows(row)
	switch {
	case len(fields) == 0:
		table.Type.Item = nil
	case l.lenient:
		// The model was not written for these cells, so it is checked only against their columns.
		clear(row.Fields[1:])
	default:
		for _, fields := range fields {
			row.Choices = append(row.Choices, fields[0])
		}
	}
	return table
}
