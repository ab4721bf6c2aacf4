package audit

import (
	"cmp"
	"slices"
	"strings"

	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/lang/ir"
	"github.com/savant/savant/internal/lang/resolve"
	"github.com/savant/savant/internal/query/audit/phrase"
	"github.com/savant/savant/internal/table/read"
)

// term is something in the model that a header may stand for.
type term struct {
	expression string
	spellings  []phrase.Words
	domain     *ir.Domain // of an input
	isName     bool       // a definition, which a table may set
	isShown    bool
	isRandom   bool            // and numeric, so that it has a range and an average
	isRolled   bool            // random, of any type
	uses       map[string]bool // the definitions behind it
	isCostly   bool            // it runs a process, or some answer took much work
	wasted     int64           // the work of guesses at it that came to nothing
	measure
}

// measure is what the model says of a term's unit.
type measure struct {
	isShare   bool   // it is shown as a percentage or as odds, or is the chance of a condition
	inPercent bool   // its name says that it counts in hundredths
	isChance  bool   // its name says that it is a chance
	unit      string // in its label
}

// mayBeShare reports whether a term's name, format or range suits a percentage.
func (t *term) mayBeShare() bool {
	if t.isShare || t.inPercent || t.isChance {
		return true
	}
	if t.domain == nil || t.domain.Kind != ir.DomainRange {
		return t.domain != nil
	}
	return t.domain.Percent || t.domain.Hi.Cmp(one) <= 0 || t.domain.Hi.Cmp(hundred) == 0
}

// vocabulary is all that a model lets a header mean.
type vocabulary struct {
	model    *resolve.Model
	settings []resolve.Setting
	names    map[*ir.Def]string
	terms    []*term
	inputs   []*term
	choices  map[string][]*term // inputs, by the Key of each of their choices
	compiled map[string]*term   // by expression; nil for one that is not valid
	maps     []*mapping
}

func newVocabulary(model *resolve.Model, settings []resolve.Setting, maps []string) (*vocabulary, error) {
	model, err := model.WithData(settings)
	if err != nil {
		return nil, err
	}
	model = model.WithParameters(mappedTo(maps))
	if _, err := model.Compile(resolve.Request{Set: settings}); err != nil {
		return nil, err
	}
	v := &vocabulary{model: model, settings: settings, names: map[*ir.Def]string{}, choices: map[string][]*term{}, compiled: map[string]*term{}}
	v.addDefinitions()
	v.addRanges()
	for _, text := range maps {
		if err := v.addMap(text); err != nil {
			return nil, err
		}
	}
	return v, nil
}

func (v *vocabulary) addDefinitions() {
	model := v.model
	var definitions []*resolve.Definition
	for _, name := range model.Names() {
		d := model.Definition(name)
		if d != nil && d.Kind != ir.DefData && d.Kind != ir.DefFunction && (v.names[d.Def] == "" || strings.Contains(v.names[d.Def], ".")) {
			v.names[d.Def], definitions = name, append(definitions, d)
		}
	}
	for _, d := range definitions {
		if v.names[d.Def] != d.Name || d.IsProcess {
			continue
		}
		t := v.expression(d.Name)
		if t == nil {
			continue
		}
		t.isName = true
		t.spell(d.Name, d.Label)
		t.spell(d.Aliases...)
		if result := model.Result(d.Name); result != nil {
			t.spell(result.Label)
			t.isShown = true
			t.isShare = t.isShare || result.Format.Kind == num.Percent || result.Format.Kind == num.Odds
		}
		if d.Kind == ir.DefInput {
			v.addInput(t, d.Def.Domain)
		}
		v.terms = append(v.terms, t)
	}
}

func (v *vocabulary) compile(expression string) (*term, error) {
	program, err := v.model.Compile(resolve.Request{Exprs: []string{expression}, Set: v.settings})
	stopIfAborted(err)
	if err != nil {
		return nil, err
	}
	query := program.Queries[0]
	t := &term{expression: expression, uses: map[string]bool{}, isRolled: query.Random}
	t.isRandom = query.Random && !query.Type.Is(value.KindBool) && !query.Type.Is(value.KindText)
	t.isShare = query.Random && query.Type.Is(value.KindBool)
	t.isChance = slices.Contains(phrase.Of(expression), "chance")
	v.walkNames(query, func(name string) bool {
		t.uses[name] = true
		t.isCostly = t.isCostly || v.model.Definition(name).IsProcess
		return true
	})
	delete(t.uses, expression)
	return t, nil
}

// walkNames visits each name behind a query, and goes on behind that one if visit returns true.
func (v *vocabulary) walkNames(query *ir.Def, visit func(name string) bool) {
	seen := map[*ir.Def]bool{}
	for queue := slices.Clone(query.Mentions); len(queue) > 0; queue = queue[1:] {
		def := queue[0]
		name := v.names[def.Origin]
		if !seen[def] && (name == "" || visit(name)) {
			queue = append(queue, def.Mentions...)
		}
		seen[def] = true
	}
}

// expression returns the term for an expression, or nil if it is not valid.
func (v *vocabulary) expression(text string) *term {
	t, seen := v.compiled[text]
	if !seen {
		t, _ = v.compile(text)
		v.compiled[text] = t
	}
	return t
}

func (t *term) spell(texts ...string) {
	for _, text := range texts {
		name, _ := cutBracket(text)
		t.unit = cmp.Or(t.unit, unitIn(text))
		for _, words := range []phrase.Words{phrase.Of(text), phrase.Of(name)} {
			if len(words) > 0 {
				t.spellings = append(t.spellings, words)
				t.inPercent = t.inPercent || slices.Contains(words, "percent")
				t.isChance = t.isChance || slices.Contains(words, "chance")
			}
		}
	}
}

// isCalled reports whether a text is the term's name, or one word of it.
func (t *term) isCalled(text string) bool {
	words := phrase.Of(text)
	return len(words) > 0 && slices.ContainsFunc(t.spellings, words.Within)
}

// addInput also makes a term of each field of an input that is a row of data.
func (v *vocabulary) addInput(t *term, domain *ir.Domain) {
	t.domain = domain
	v.inputs = append(v.inputs, t)
	for _, choice := range domain.Choices {
		if choice.Label().Kind() == value.KindText {
			key := read.Key(choice.String())
			v.choices[key] = append(v.choices[key], t)
		}
	}
	if domain.Kind == ir.DomainData && len(domain.Choices) > 0 {
		for _, name := range domain.Choices[0].Shape().Names[1:] {
			if field := v.expression(t.expression + "." + name); field != nil {
				field.spell(field.expression)
				v.terms = append(v.terms, field)
			}
		}
	}
}

// addRanges lets "Damage" stand for the pair damage_min and damage_max.
func (v *vocabulary) addRanges() {
	names := slices.Clone(v.terms)
	for _, low := range names {
		if len(low.spellings) == 0 || !slices.Contains(low.spellings[0], "min") {
			continue
		}
		stem := low.spellings[0].Without("min")
		i := slices.IndexFunc(names, func(t *term) bool { return len(t.spellings) > 0 && t.spellings[0].Same(append(stem, "max")) })
		if i < 0 || len(stem) == 0 {
			continue
		}
		if pair := v.expression("[" + low.expression + ", " + names[i].expression + "]"); pair != nil {
			name := strings.Join(stem, " ")
			pair.spell(name, name+" range", name+" min max")
			pair.isShown, pair.measure = low.isShown, low.measure
			v.terms = append(v.terms, pair)
		}
	}
}

// isSet reports whether the request gives a name its value.
func (v *vocabulary) isSet(name string) bool {
	return slices.ContainsFunc(v.settings, func(s resolve.Setting) bool { return s.Name == name })
}
