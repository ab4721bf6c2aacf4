package sync

import (
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/savant/savant/internal/base/diag"
	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/base/seqs"
	"github.com/savant/savant/internal/lang/ir"
	"github.com/savant/savant/internal/lang/resolve"
	"github.com/savant/savant/internal/publish/formula"
	"github.com/savant/savant/internal/query"
	"github.com/savant/savant/internal/query/sweep"
)

// command is what a marker asks for. Its grammar is frozen: more may be accepted, but nothing read otherwise.
type command struct {
	query.Request
	table               query.Table
	formula             formula.Request
	kind, model, format string
}

var evalOptions = []string{"model", "format", "fraction", "digits", "float", "sample", "seed"}

// Options lists all that each kind of marker may use.
var Options = map[string][]string{
	"eval":    evalOptions,
	"table":   append(evalOptions, "rows", "cols", "pages", "caption", "labels", "transpose", "wrap", "colour", "where", "sort", "top", "keep-going"),
	"formula": {"model", "format", "colour", "depth"},
}

func mistake(format string, args ...any) *diag.Error {
	return diag.Errorf(diag.Span{}, format, args...)
}

// parse reads a marker's words.
func (s Settings) parse(words []string) (*command, error) {
	c := &command{kind: append(words, "nothing")[0]}
	if Options[c.kind] == nil {
		return nil, mistake("a marker starts with `eval`, `table` or `formula`, not with `%s`", c.kind).
			Suggest(c.kind, slices.Sorted(maps.Keys(Options)))
	}
	operands, err := c.readOptions(words[1:])
	if err != nil {
		return nil, err
	}
	if c.Float && c.Samples > 0 || c.Style.Fraction && c.Style.HasPlaces {
		return nil, mistake("`float` cannot go with `sample`, nor `fraction` with `digits`").WithHint("leave one out")
	}
	c.Query, c.Limits, c.Progress, c.table.MaxCells = sweep.ParseQuery(operands), s.Limits, s.Progress, s.MaxCells
	c.Model, err = s.choose(c.model)
	if err != nil {
		return nil, err
	}
	for _, setting := range c.Settings {
		target := c.Model.Definition(setting.Name)
		if target != nil && target.Kind == ir.DefData {
			return nil, mistake("a marker cannot replace the data table `%s`", setting.Name).
				WithHint("a page may name no file, since anyone may have written it")
		}
	}
	return c, nil
}

// readOptions returns the words that are no options. Those may start with a minus, as `-mean(d6)` does.
func (c *command) readOptions(words []string) (operands []string, err error) {
	for len(words) > 0 {
		word := words[0]
		words = words[1:]
		option, text, hasValue := strings.Cut(word, "=")
		name, isLong := strings.CutPrefix(strings.Replace(option, "color", "colour", 1), "--")
		switch {
		case word == "--":
			return append(operands, words...), nil
		case option == "-m":
			name = "model"
		case !isLong || strings.IndexFunc(name, unicode.IsLetter) != 0:
			operands = append(operands, word)
			continue
		}
		if allowed := Options[c.kind]; !slices.Contains(allowed, name) {
			return nil, mistake("a marker cannot use %s", option).
				WithHint("`%s` may use --%s", c.kind, strings.Join(allowed, ", --")).Suggest(name, allowed)
		}
		switch {
		case hasValue:
		case c.switchNamed(name) != nil:
			text = "true"
		case len(words) == 0:
			return nil, mistake("%s needs a value", option)
		default:
			text, words = words[0], words[1:]
		}
		if strings.Contains(text, "..") && len(words) > 1 && words[0] == "step" {
			text, words = text+" step "+words[1], words[2:]
		}
		if err := c.set(name, text); err != nil {
			return nil, mistake("%s cannot be `%s`", option, text)
		}
	}
	return operands, nil
}

func (c *command) switchNamed(name string) *bool {
	if c.kind == "formula" && name == "colour" {
		return &c.formula.Colour
	}
	return map[string]*bool{
		"fraction": &c.Style.Fraction, "float": &c.Float, "labels": &c.table.Labels, "transpose": &c.table.Look.Transpose,
		"keep-going": &c.table.KeepGoing,
	}[name]
}

func (c *command) set(name, text string) (err error) {
	if on := c.switchNamed(name); on != nil {
		*on, err = strconv.ParseBool(text)
		return err
	}
	t := &c.table
	switch name {
	case "model":
		c.model = text
	case "format":
		c.format = strings.ToLower(text)
	case "caption":
		t.Caption = text
	case "rows":
		t.Rows = append(t.Rows, text)
	case "cols":
		t.Columns = append(t.Columns, text)
	case "pages":
		t.Pages = append(t.Pages, text)
	case "where":
		t.Where = append(t.Where, text)
	case "sort":
		t.Sort = append(t.Sort, text)
	case "top":
		t.Top, err = num.ParseCount[int](text)
	case "seed":
		c.Seed, err = strconv.ParseUint(text, 0, 64)
	case "sample":
		c.Samples, err = num.ParseCount[int64](text)
	case "wrap":
		t.Look.Wrap, err = num.ParseCount[int](text)
	case "digits":
		err = c.Style.SetPlaces(text)
	case "colour":
		err = t.Look.SetColours(text)
	case "depth":
		c.formula.Depth, err = num.ParseCount[int](text)
	}
	return err
}

// choose finds a model by its name, or else by the last part of that, or else by its title.
func (s Settings) choose(name string) (*resolve.Model, error) {
	var found []*resolve.Model
	for _, model := range s.Models {
		switch path.Base(strings.ReplaceAll(model.Name, `\`, "/")) {
		case name, name + ".savant":
			seqs.AddNew(&found, model.Model)
		}
		if name == "" || name == model.Name {
			return model.Model, nil
		}
	}
	if len(found) == 0 {
		found = s.titled(name)
	}
	if len(found) != 1 {
		return nil, mistake("a marker can use only a model that it is given, which `%s` is not", name).
			WithRemedy(diag.Set("model", "if you trust it, add it"))
	}
	return found[0], nil
}

// titled lists the models whose title gives a name, as "Healing potions" gives healing-potions.
func (s Settings) titled(name string) (found []*resolve.Model) {
	isGap := func(r rune) bool { return !unicode.In(r, unicode.L, unicode.M, unicode.N) }
	for _, model := range s.Models {
		words := strings.FieldsFunc(model.Doc.Label, isGap)
		if strings.EqualFold(strings.Join(words, "-"), name) {
			seqs.AddNew(&found, model.Model)
		}
	}
	return found
}
