package resolve

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"
	"unicode"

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
	records, err := read.ReadRecords(at.path, content, read.Options{Unnoted: true, Limits: l.source.Reading.Limits})
	if err != nil {
		settled := l.source.Reading
		settled.Unnoted = true
		records, err = read.ReadRecords(at.path, content, settled)
	}
	if err != nil {
		failAt(blame, err)
	}
	rows := make([][]value.Value, len(records.Rows))
	for i, cells := range records.Rows {
		for _, cell := range cells {
			rows[i] = append(rows[i], cellValue(records, cell))
		}
	}
	table := ir.Const(decl.Path.Span, value.Rows(fieldNames(records.Header), rows))
	if l.lenient {
		// The model was not written for these cells, so it is checked only against their columns.
		table.Type = table.Type.Loose()
		if row := table.Type.Item; row != nil {
			clear(row.Fields[1:])
		}
	}
	return table
}

func cellValue(records *read.Records, cell read.Cell) value.Value {
	if x, ok := records.Number(cell); ok {
		return value.Number(x)
	}
	if isTrue := strings.EqualFold(cell.Text, "true"); isTrue || strings.EqualFold(cell.Text, "false") {
		return value.Bool(isTrue)
	}
	return value.Text(cell.Text)
}

// fieldNames turns headers such as "Max HP" into names such as max_hp.
func fieldNames(header []read.Cell) []string {
	var names []string
	for i, cell := range header {
		words := strings.FieldsFunc(strings.ToLower(cell.Text), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
		name := strings.Join(words, "_")
		switch {
		case name == "":
			name = fmt.Sprintf("column_%d", i+1)
		case unicode.IsDigit([]rune(name)[0]):
			name = "column_" + name
		}
		if slices.Contains(names, name) {
			fail(diag.Errorf(cell.Span, "two columns are both named `%s`", name).WithHint("give each column its own header"))
		}
		names = append(names, name)
	}
	return names
}
