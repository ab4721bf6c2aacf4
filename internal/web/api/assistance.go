package api

// The operations that help with a text as it is typed. They take a model that may have mistakes.

import (
	"maps"
	"path"
	"slices"
	"strings"
	"sync"
	"unicode/utf16"

	"github.com/savant/savant/internal/base/diag"
	"github.com/savant/savant/internal/lang/editor"
	"github.com/savant/savant/internal/lang/syntax"
	"github.com/savant/savant/internal/query"
	"github.com/savant/savant/models"
)

type draftArgs struct {
	Model  Source
	Data   map[string]string
	Set    map[string]string
	Offset int // in UTF-16 units
	Asked  bool
}

type mistakesReply struct {
	Problems []problem `json:"problems"`
}

// mistakes lists all those in a model's text, and those met by the results and checks that they leave whole.
func (a *asker) mistakes(args draftArgs) (*mistakesReply, error) {
	from, tables := args.Model.reader(a.ctx, args.Data, a.limits)
	model, found, err := from.Salvage(args.Model.path(), args.Model.mainText(), tables)
	if err != nil {
		return nil, err
	}
	out := &mistakesReply{[]problem{}}
	for _, mistake := range found {
		out.Problems = append(out.Problems, problemOf(mistake, args.Model.path()))
	}
	a.Model = model
	for _, met := range a.problemsMet(args) {
		isKnown := func(known problem) bool {
			return known.Message == met.Message && known.Place != nil && *known.Place == *met.Place
		}
		if met.Place != nil && !slices.ContainsFunc(out.Problems, isKnown) {
			out.Problems = append(out.Problems, met)
		}
	}
	return out, nil
}

// problemsMet runs the results and the checks, as far as that takes little work.
func (a *asker) problemsMet(args draftArgs) (problems []problem) {
	maps.DeleteFunc(args.Set, func(name, _ string) bool { return a.Model.Input(name) == nil })
	var err error
	a.Settings, err = query.PlainSettings(a.Model, args.Set)
	if err != nil {
		return nil
	}
	var names []string
	for _, result := range a.Model.Results {
		names = append(names, result.Name)
	}
	// These fail as a whole only for a mistake in linking, which is known already.
	attempts, _ := a.attempt(names, true)
	for _, attempt := range attempts {
		if attempt.Err != nil && attempt.Costly == "" {
			problems = append(problems, failureOf(attempt.Err, args.Model.path()).Problems...)
		}
	}
	tested, _ := a.test(struct{}{})
	return append(problems, tested.Problems...)
}

type completeReply struct {
	Start int           `json:"start"`
	End   int           `json:"end"`
	Items []editor.Item `json:"items"`
}

func (a *asker) complete(args draftArgs) (completeReply, error) {
	d := a.document(args)
	found, err := d.Complete(byteOffset(d.Text, args.Offset), args.Asked)
	return completeReply{utf16Length(d.Text[:found.Start]), utf16Length(d.Text[:found.End]), append([]editor.Item{}, found.Items...)}, err
}

type helpReply struct {
	Start int          `json:"start"`
	End   int          `json:"end"`
	Item  *editor.Item `json:"item,omitempty"`
}

func (a *asker) help(args draftArgs) (helpReply, error) {
	d := a.document(args)
	found, err := d.Help(byteOffset(d.Text, args.Offset))
	if found == nil {
		return helpReply{}, err
	}
	return helpReply{utf16Length(d.Text[:found.Start]), utf16Length(d.Text[:found.End]), &found.Item}, err
}

func (a *asker) document(args draftArgs) editor.Document {
	model := args.Model
	from, _ := model.reader(a.ctx, nil, a.limits)
	d := editor.Document{Source: from, Name: model.path(), Text: model.mainText()}
	for _, file := range slices.Sorted(maps.Keys(model.Files)) {
		beside := editor.Item{Name: strings.TrimPrefix(file, path.Dir(d.Name)+"/")}
		switch {
		case file == d.Name:
		case path.Ext(file) == ".savant":
			d.Models = append(d.Models, beside)
		default:
			d.Tables = append(d.Tables, beside)
		}
	}
	d.Models = append(d.Models, builtinModels()...)
	return d
}

var builtinModels = sync.OnceValue(func() (items []editor.Item) {
	for _, name := range models.Names() {
		doc := syntax.Reader{}.Recover(&diag.File{Text: Source{Name: name}.mainText()}).Doc
		items = append(items, editor.Item{Name: name, Label: doc.Label, Help: doc.Help})
	}
	return items
})

func utf16Length(text string) (units int) {
	for _, r := range text {
		units += utf16.RuneLen(r)
	}
	return units
}

// byteOffset returns where a text has had that many UTF-16 units.
func byteOffset(text string, units int) int {
	for offset, r := range text {
		if units <= 0 {
			return offset
		}
		units -= utf16.RuneLen(r)
	}
	return len(text)
}
