package resolve

// An upgrade carries a model of the first release over to today's meanings. The
// model is resolved as usual, but where a meaning has changed, the resolver
// records the edit that keeps the old one, and goes on. No edit applies to its
// own result, so a second upgrade changes nothing.

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/savant/savant/internal/base/diag"
	"github.com/savant/savant/internal/lang/ir"
	"github.com/savant/savant/internal/lang/syntax"
	"github.com/savant/savant/internal/table/charset"
)

// Upgrade is what it takes for a model to mean what it did in the first release.
type Upgrade struct {
	Main    string            // the path of the model's own file
	Text    string            // its text, upgraded
	Files   map[string]string // by path, the new text of each file that has changed or was not in UTF-8
	Changes []diag.Note       // what was changed, at its place in the old text
	// Mistakes are the model's other errors, or nil. What they keep from being resolved has not been upgraded.
	Mistakes error
}

// upgrader collects the edits while a model is resolved.
type upgrader struct {
	fixes    []diag.Fix
	bodies   []*ir.Expr             // of every definition and check
	clashing []*entry               // the declarations whose defaults once replaced those of other models
	mentions map[*entry][]mentioned // the definitions that each input's declaration names
	recoded  map[string]string      // the text of each file that is not in UTF-8

	rows         []*ir.Type // of each data table
	former       map[column]formerType
	recordFields map[string]bool // the fields of the records that the model writes out
}

type mentioned struct {
	at diag.Span
	*entry
}

// Upgrade carries over the model with that path, and the user's files that it reads.
func (s Source) Upgrade(name string) (*Upgrade, error) {
	l := s.newUpgrader()
	at, text, err := l.findModel(location{}, name)
	if err != nil {
		return nil, err
	}
	return l.upgraded(name, at, text), nil
}

// UpgradeText is Upgrade for a model that is given as text.
func (s Source) UpgradeText(name, text string) *Upgrade {
	return s.newUpgrader().upgraded(name, locationOf(name), text)
}

func (s Source) newUpgrader() *loader {
	l := s.newLoader(nil)
	l.upgrade = &upgrader{
		mentions: map[*entry][]mentioned{}, recoded: map[string]string{},
		former: map[column]formerType{}, recordFields: map[string]bool{},
	}
	return l
}

func (l *loader) upgraded(name string, at location, text string) *Upgrade {
	_, mistakes := l.model(name, at, text)
	u := l.upgrade
	for _, body := range u.bodies {
		u.upgradeData(body, nil)
	}
	for _, leader := range u.clashing {
		u.declareAgain(l.byPlace[at], leader)
	}

	result := &Upgrade{Main: at.path, Files: u.recoded, Mistakes: mistakes}
	for _, m := range l.modules {
		var edits []diag.Edit
		for _, fix := range u.fixes {
			if place := fix.Edits[0].Span; place.File == m.file.Source && !m.builtin {
				edits = append(edits, fix.Edits...)
				result.Changes = append(result.Changes, diag.Note{Span: place, Message: fix.Title})
			}
		}
		if edits != nil {
			result.Files[m.path] = m.file.Source.Apply(edits)
		}
	}
	result.Text = cmp.Or(result.Files[at.path], text)
	return result
}

func (u *upgrader) add(title string, edits ...diag.Edit) {
	u.fixes = append(u.fixes, diag.Fix{Title: title, Edits: edits, Upgrades: true})
}

// note keeps a resolved body for the upgrade, if there is one.
func (u *upgrader) note(body *ir.Expr) {
	if u == nil {
		return
	}
	u.bodies = append(u.bodies, body)
	for e := range ir.Nodes(body) {
		u.noteFields(e.Type)
	}
}

func (u *upgrader) noteFields(t *ir.Type) {
	if t.Items() != nil {
		u.noteFields(t.Item)
	}
	if t != nil && t.Shape != nil && !t.Shape.AnyCase {
		for i, name := range t.Shape.Names {
			u.recordFields[name] = true
			u.noteFields(t.Fields[i])
		}
	}
}

// noteRows keeps the type of a data table's rows for the upgrade, if there is one.
func (u *upgrader) noteRows(row *ir.Type) {
	if u != nil {
		u.rows = append(u.rows, row)
	}
}

// noteEncoding keeps a file's text for the upgrade, if there is one and the file can be read only in the encoding that was named.
func (l *loader) noteEncoding(at location, content []byte) {
	if l.upgrade == nil {
		return
	}
	_, unnamed := charset.Decode(at.path, content, "")
	text, named := charset.Decode(at.path, content, l.source.Reading.Encoding)
	if unnamed != nil && named == nil {
		l.upgrade.recoded[at.path] = text
	}
}

// upgradeUsedChecks resolves the checks of the used models, which only an upgrade looks at.
func (l *loader) upgradeUsedChecks(root *module) {
	for _, m := range l.modules {
		for _, decl := range m.file.Decls {
			if check, ok := decl.(*syntax.Check); ok && l.upgrade != nil && m != root && !m.builtin {
				trial := l.source.newResolver() // the root may have narrowed what they test for, so their mistakes do not count
				trial.upgrade, trial.lenient = l.upgrade, true
				trial.attempt(func() { trial.check(m, check) })
			}
		}
	}
}

// outdated refuses what the first release accepted, and offers the edits that keep its meaning. An upgrade makes them instead.
func (r *resolver) outdated(err *diag.Error, title string, edits ...diag.Edit) {
	if r.upgrade != nil {
		r.upgrade.add(title, edits...)
		return
	}
	err.Fixes = append(err.Fixes, diag.Fix{Title: title, Edits: edits, Upgrades: true})
	fail(err)
}

// declareAgain repeats an input's declaration in the root, below its last `use`, so that every model takes that default.
func (u *upgrader) declareAgain(root *module, leader *entry) {
	if leader.def.Body == nil {
		return
	}
	decl := leader.decl.(*syntax.Input)
	declaration := &diag.File{Text: decl.Source()}
	var renamings []diag.Edit
	for _, used := range u.mentions[leader] {
		at := diag.Span{File: declaration, Start: used.at.Start - decl.Start, End: used.at.End - decl.Start}
		renamings = append(renamings, at.Replace(root.nameFor(used.entry)))
	}
	lastUse := root.uses[len(root.uses)-1].decl.Span
	restOfLine, _, _ := strings.Cut(lastUse.File.Text[lastUse.End:], "\n")
	if !strings.Contains(restOfLine, ";") || strings.HasPrefix(strings.TrimSpace(restOfLine), "#") {
		lastUse.End += len(restOfLine)
	}
	u.add(fmt.Sprintf("Give every model the default of `%s` in %s", leader.def.Name, leader.module.path), lastUse.Append("\n"+declaration.Apply(renamings)))
}

// nameFor returns the name, qualified as need be, by which the module knows an entry.
func (m *module) nameFor(e *entry) string {
	name, _ := m.pathTo(e, map[*module]bool{})
	return name
}

func (m *module) pathTo(e *entry, seen map[*module]bool) (string, bool) {
	if m.names[e.def.Name] == e {
		return e.def.Name, true
	}
	seen[m] = true
	for _, use := range m.uses {
		if use.decl.As == nil || seen[use.module] {
			continue
		}
		if rest, found := use.module.pathTo(e, seen); found {
			return use.decl.As.Name + "." + rest, true
		}
	}
	return e.def.Name, false
}
