package api

import (
	"context"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/savant/savant/internal/lang/resolve"
	"github.com/savant/savant/internal/query/library"
	"github.com/savant/savant/internal/query/report"
	"github.com/savant/savant/internal/table/charset"
	"github.com/savant/savant/models"
)

// Source is a model as the page holds it.
type Source struct {
	Name    string            `json:"name"`             // a built-in name, or one of the Files
	Files   map[string][]byte `json:"files,omitempty"`  // a user's model, and all that it reads
	Text    *string           `json:"text,omitempty"`   // an edit that stands in for the named file
	Reading ReadOptions       `json:"reading,omitzero"` // for data files that cannot be read without it
}

// path returns the name of the model's main file.
func (s Source) path() string {
	if _, sent := s.Files[s.Name]; sent {
		return s.Name
	}
	return strings.TrimSuffix(path.Clean(s.Name), ".savant") + ".savant"
}

// ownName is that of a user's file without its folders, or of a built-in model as it comes. Any other model has none.
func (s Source) ownName() string {
	name := strings.TrimSuffix(s.path(), ".savant")
	if _, isFile := s.Files[s.path()]; isFile {
		return path.Base(name)
	}
	if s.Text != nil || len(s.Files) > 0 {
		return ""
	}
	return name
}

// sentFiles finds what came with a request, and then the built-in files, which an edited built-in model reads as its own.
type sentFiles map[string][]byte

func (f sentFiles) read(name string) ([]byte, error) {
	if data, sent := f[name]; sent {
		return data, nil
	}
	if data, err := models.FS.ReadFile(name); err == nil {
		return data, nil
	}
	return nil, fs.ErrNotExist
}

func (e *Engine) load(ctx context.Context, source Source, tables map[string]string) (*resolve.Model, error) {
	key := string(report.Encode([]any{source, tables}))
	if e.model != nil && key == e.modelKey {
		return e.model, nil
	}
	model, err := source.load(ctx, tables, e.limits)
	if err == nil {
		e.modelKey, e.model = key, model
	}
	return model, err
}

// reader returns where the model's files are found, and the settings that put the given texts in the place of its tables.
func (s Source) reader(ctx context.Context, tables map[string]string, limits Limits) (resolve.Source, []resolve.Setting) {
	files := sentFiles{}
	maps.Copy(files, s.Files)
	var replacements []resolve.Setting
	for _, name := range slices.Sorted(maps.Keys(tables)) {
		file := path.Clean("your " + name)
		files[file] = []byte(tables[name])
		replacements = append(replacements, resolve.Setting{Name: name, Value: file})
	}
	from := library.WithFiles(files.read)
	from.Reading = s.Reading.Options(limits.Reading)
	from.Context, from.Time = ctx, limits.Answer.StageTime()
	return from, replacements
}

// load reads the model, with the texts that replace some of its tables.
func (s Source) load(ctx context.Context, tables map[string]string, limits Limits) (*resolve.Model, error) {
	from, replacements := s.reader(ctx, tables, limits)
	model, err := s.read(from)
	if err != nil {
		return nil, err
	}
	return model.WithData(replacements)
}

func (s Source) read(from resolve.Source) (*resolve.Model, error) {
	if s.Text == nil {
		return from.Load(s.Name)
	}
	return from.Parse(s.path(), s.mainText())
}

// mainText returns the model's own text, or "" if there is none. It is just what the page's editor holds, so that
// offsets agree: its lines end in "\n", and a byte-order mark that was pasted in stays.
func (s Source) mainText() string {
	if s.Text != nil {
		return charset.Saved{Text: *s.Text}.Plain()
	}
	data, _ := sentFiles(s.Files).read(s.path())
	text, _ := charset.Decode(s.path(), data, s.Reading.Encoding)
	return text
}
