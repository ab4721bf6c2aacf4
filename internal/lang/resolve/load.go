package resolve

import (
	"context"
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/savant/savant/internal/base/diag"
	"github.com/savant/savant/internal/lang/syntax"
	"github.com/savant/savant/internal/table/charset"
	"github.com/savant/savant/internal/table/read"
)

const extension = ".savant"

// Source is where models and their data are read from.
type Source struct {
	// Files holds the user's files, and is nil if none may be read. Its paths
	// are clean and slash-separated, but may start with "/" or "../".
	Files    fs.FS
	Builtins fs.FS
	Reading  read.Options // for a file that cannot be read without them

	Context context.Context // loading stops when it ends; it may be nil
	Time    time.Duration   // the most that loading may take, or 0 for no limit
}

func (s Source) reader() syntax.Reader { return syntax.Reader{Limits: s.Reading.Limits} }

// location is a file in one of a Source's two file systems.
type location struct {
	path    string
	builtin bool
}

// Load reads and checks the model with that path or built-in name.
func (s Source) Load(name string) (*Model, error) {
	l := s.newLoader(nil)
	at, text, err := l.findModel(location{}, name)
	if err != nil {
		return nil, err
	}
	return l.model(name, at, text)
}

// Parse checks a model that is given as text. What it uses is found relative to name.
func (s Source) Parse(name, text string) (*Model, error) {
	return s.newLoader(nil).model(name, locationOf(name), text)
}

func locationOf(name string) location { return location{path: path.Clean(name)} }

// loader reads a model's files, and declares their names.
type loader struct {
	*resolver
	source   Source
	replaced map[string]string
	oldKeys  map[string]string // by the file that replaces a table: the name of that table's key
	files    []string
	byPlace  map[location]*module
	modules  []*module // each after those that it uses
}

func (s Source) newLoader(replaced map[string]string) *loader {
	l := &loader{resolver: s.newResolver(), source: s, replaced: replaced, byPlace: map[location]*module{}}
	l.lenient = len(replaced) > 0
	return l
}

func (l *loader) model(name string, at location, text string) (_ *Model, err error) {
	defer catchStop(&err)
	m := l.load(name, at, text)
	if len(l.errors) > 0 {
		return nil, l.sortedErrors()
	}
	return m, nil
}

// declared parses a model and those that it uses, and fills in their names.
func (l *loader) declared(at location, text string) *module {
	root := l.module(at, text)
	l.declareAll(root)
	for name, file := range l.replaced {
		if e := root.find(name); e != nil {
			e.replacedBy = file
		}
	}
	l.startData()
	return root
}

// load returns as much of a model as has no mistake.
func (l *loader) load(name string, at location, text string) *Model {
	root := l.declared(at, text)
	m := &Model{
		Name: name, Doc: root.file.Doc, Text: text,
		source: l.source, root: root, inputs: map[string]*Input{}, results: map[string]*Result{}, replaced: l.replaced,
	}
	m.source.Context = nil // the model outlives it
	l.resolveAll(m)
	m.addInputs(listInputs(root)...)
	m.Files = l.files
	return m
}

// module parses a file and, first, the files that it uses.
func (l *loader) module(at location, text string) *module {
	m := newModule(at)
	l.byPlace[at] = m
	file := l.source.reader().Recover(&diag.File{Name: at.path, Text: text})
	l.lacksNames = l.lacksNames || file.IsPartial
	if l.caret == nil {
		l.errors = append(l.errors, file.Mistakes...)
	}
	for _, decl := range file.Decls {
		use, isUse := decl.(*syntax.Use)
		if isUse && !l.attempt(func() { l.use(m, use) }) {
			l.lacksNames = true
		}
	}
	m.file = file
	l.modules = append(l.modules, m)
	return m
}

func (l *loader) use(user *module, decl *syntax.Use) {
	at, text, err := l.findModel(user.location, decl.Path.Value)
	if err != nil {
		failAt(decl.Path.Span, err)
	}
	used := l.byPlace[at]
	switch {
	case used == nil:
		used = l.module(at, text)
	case used.file == nil:
		fail(diag.Errorf(decl.Path.Span, "%q uses this file, so this file cannot use it", decl.Path.Value).
			WithHint("move what they share into a third file, and use that from both"))
	}
	user.use(decl, used)
}

// findModel reads the model that a file names: beside that file if it is there, otherwise built in.
func (l *loader) findModel(from location, name string) (location, string, error) {
	beside := from.sibling(name)
	builtin := location{path: strings.TrimSuffix(path.Clean(name), extension) + extension, builtin: true}
	var problem error
	for _, at := range []location{beside, {beside.path + extension, beside.builtin}, builtin} {
		data, err := l.read(at)
		if err == nil {
			l.noteEncoding(at, data)
			text, err := charset.Decode(at.path, data, l.source.Reading.Encoding)
			return at, text, err
		}
		if problem == nil && !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, fs.ErrInvalid) {
			problem = unreadable(at, err)
		}
	}
	if problem != nil {
		return beside, "", problem
	}
	missing := diag.Unplaced("there is no file or built-in model named %q", name).
		WithRemedy(diag.Ask("list", "see the built-in models")).Suggest(strings.TrimSuffix(name, extension), l.builtinNames())
	missing.Cause = fs.ErrNotExist
	return beside, "", missing
}

func (at location) sibling(name string) location {
	name = strings.ReplaceAll(name, `\`, "/")
	if isAbsolute := path.IsAbs(name) || strings.Index(name, ":/") == 1; !isAbsolute {
		name = path.Join(path.Dir(at.path), name)
	}
	return location{path.Clean(name), at.builtin}
}

func (l *loader) read(at location) ([]byte, error) {
	files := l.source.Files
	if at.builtin {
		files = l.source.Builtins
	}
	if files == nil {
		return nil, fs.ErrNotExist
	}
	file, err := files.Open(at.path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	data, err := l.source.Reading.Limits.ReadAll(file)
	if err == nil && !at.builtin && !slices.Contains(l.files, at.path) {
		l.files = append(l.files, at.path)
	}
	return data, err
}

func unreadable(at location, err error) *diag.Error {
	if inner, ok := errors.AsType[*fs.PathError](err); ok {
		err = inner.Err
	}
	return diag.Within(err, "cannot read %s", at.path)
}

func (l *loader) builtinNames() []string {
	if l.source.Builtins == nil {
		return nil
	}
	names, _ := fs.Glob(l.source.Builtins, "*/*"+extension) // the pattern is well formed
	for i, name := range names {
		names[i] = strings.TrimSuffix(name, extension)
	}
	return names
}
