package resolve

import (
	"errors"
	"io/fs"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/savant/savant/internal/base/diag"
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
	l.oldKeys = map[string]string{}
	for name, file := range replaced {
		if rows := m.root.find(name).def.Body.Value.Items(); len(rows) > 0 {
			l.oldKeys[file] = rows[0].Shape().Names[0]
		}
	}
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

// startData reads the data files, and has each made into a table in the background.
func (l *loader) startData() {
	for _, m := range l.modules {
		for _, name := range m.order {
			e := m.names[name]
			decl, isData := e.decl.(*syntax.Data)
			if !isData || e.module != m {
				continue
			}
			e.table = sync.OnceValue(l.readData(e, decl))
			if l.upgrade == nil && l.caret == nil {
				go func() {
					defer func() { _ = recover() }() // the next call panics again
					e.table()
				}()
			}
		}
	}
}

// readData reads a table's file, or the one that replaces it, and returns the work that is left.
func (l *loader) readData(e *entry, decl *syntax.Data) func() *ir.Expr {
	at, blame := e.module.sibling(decl.Path.Value), decl.Path.Span
	if e.replacedBy != "" {
		at, blame = location{}.sibling(e.replacedBy), diag.Span{}
	}
	content, err := l.read(at)
	return func() *ir.Expr {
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
		return tableMaker{l.upgrade, l.lenient}.table(keyedBy(decl, l.oldKeys[e.replacedBy], records), records)
	}
}

// keyedBy gives a declaration that names no key the one that its table has had, if the records have that column in any place.
func keyedBy(decl *syntax.Data, key string, records *read.Records) *syntax.Data {
	if decl.Key != nil || key == "" || !slices.Contains(fieldNames(records.Header), key) {
		return decl
	}
	keyed := *decl
	keyed.Key = []*syntax.Name{{Name: key}}
	return &keyed
}
