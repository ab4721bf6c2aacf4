package editor

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/savant/savant/internal/base/diag"
	"github.com/savant/savant/internal/lang/resolve"
	"github.com/savant/savant/internal/lang/syntax"
)

// Help describes the word at an offset or, if there is none to describe, the call around it. It may return nil.
func (d Document) Help(offset int) (help *Help, err error) {
	offset = max(0, min(offset, len(d.Text)))
	p := d.placeAt(offset)
	t := p.token()
	isOnToken := t.File != nil && t.Start <= offset && t.Kind != syntax.Symbol
	if isOnToken {
		offset = t.Start + 1 // so that no neighbour touches it
	}
	err = d.Source.Look(d.Name, d.Text, offset, func(view *resolve.View) {
		if isOnToken {
			help = helpAt(t.Span, d.meaningOf(p, view))
		}
		for bracket := p.outer; bracket != nil && help == nil; bracket = bracket.outer {
			if bracket.word(0) == "(" && bracket.isSuffix() {
				callee, _ := calleeOf(bracket, view)
				help = helpAt(bracket.at(-1).Span, &callee)
			}
		}
	})
	return help, err
}

func helpAt(word diag.Span, item *Item) *Help {
	if item == nil || item.Name == "" {
		return nil
	}
	return &Help{word.Start, word.End, *item}
}

// meaningOf returns what the token at a place stands for, or nil.
func (d Document) meaningOf(p *place, view *resolve.View) *Item {
	name := p.word(0)
	switch {
	case p.token().Kind == syntax.Quoted && p.word(-1) == "use":
		return find(quoted(d.Models, Model), strings.Trim(name, `"'`))
	case p.token().Kind != syntax.Word:
		return describeDice(name)
	case p.word(-1) == ".":
		return find(itemsOf(view.Members(p.operand(1)), Field, nil), name)
	case p.word(1) == ":" && p.bracket() == "{" && p.at(-1).Start == p.outer.token().Start:
		return nil // it names a record's field
	case name == "at" && p.word(1) == "once", name == "once" && p.word(-1) == "at":
		return find(words()[statements], "at once")
	}
	var meanings []Item
	if isDefined := len(p.before) == 0 && p.word(1) == "=" && p.bracket() != "("; !isDefined {
		meanings = d.candidates(p, view)
	}
	meanings = slices.Concat(meanings, itemsOf(view.Variables(), Variable, nil), itemsOf(view.Definitions(), Value, nil), wordsOf(keywordSections...))
	meanings = slices.DeleteFunc(meanings, func(item Item) bool { return item.Name != name || item.Kind == Argument && p.word(1) != "=" })
	if i := slices.IndexFunc(meanings, func(item Item) bool { return item.Kind == Function }); i > 0 && p.word(1) == "(" && p.word(2) != ")" && meanings[0].Kind != Format {
		return &meanings[i] // a value called `count` leaves `count(list)` its meaning
	}
	return cmp.Or(find(meanings, name), describeDice(name))
}

// itemsOf describes some names. It leaves out one that is being given its meaning at the place, which may be nil.
func itemsOf(meanings []resolve.Meaning, kind Kind, p *place) (items []Item) {
	for _, m := range meanings {
		isOwn := p != nil && m.Span.File != nil && m.Span.File.Name == p.token().File.Name && m.Span.Start == p.token().Start
		if !isOwn && m.Name != placeholder {
			items = append(items, describe(m, kind))
		}
	}
	return items
}

// describe takes the kind to give a name that no declaration defines.
func describe(m resolve.Meaning, kind Kind) Item {
	item := Item{Name: m.Name, Kind: kind, Label: m.Doc.Label, Help: m.Doc.Help}
	if m.Decl != nil {
		item.Kind, item.Form = Value, excerpt(m.Decl.Where())
	}
	switch decl := m.Decl.(type) {
	case nil:
		if m.Type != nil {
			item.Help = strings.TrimSpace(fmt.Sprintf("%s It is %s.", item.Help, m.Type.Kind))
		}
	case *syntax.Input:
		item.Kind = Input
	case *syntax.Data:
		item.Kind = Table
	case *syntax.Use:
		item.Kind = Model
	case *syntax.Process:
		item.Kind, item.Form = Process, "process "+signature(m.Name, decl.IsFunction, decl.Params)
	case *syntax.Definition:
		if decl.IsFunction {
			item.Kind, item.Form = Function, signature(m.Name, true, decl.Params)
		}
	}
	return item
}

// excerpt returns the start of a declaration.
func excerpt(at diag.Span) string {
	const longest = 80
	line, rest, _ := strings.Cut(at.Source(), "\n")
	if rest != "" {
		line = strings.TrimSpace(line) + " …"
	}
	return diag.Shorten(line, longest)
}

func signature(name string, isFunction bool, params []*syntax.Param) string {
	if !isFunction {
		return name
	}
	names := make([]string, len(params))
	for i, param := range params {
		names[i] = param.Name.Name
		if param.Repeatable {
			names[i] += "()"
		}
	}
	return name + "(" + strings.Join(names, ", ") + ")"
}

// describeDice spells out a notation such as `4d6dl1`. It returns nil for any other text.
func describeDice(text string) *Item {
	dice, isDice := syntax.DiceName(text)
	if !isDice {
		node, _ := syntax.Reader{}.ParseExpr(&diag.File{Text: text})
		dice, isDice = node.(*syntax.Dice)
	}
	if !isDice {
		return nil
	}
	steps := []string{"Rolls " + dice.Count + " dice with " + dice.Sides + " sides"}
	if dice.Count == "1" {
		steps[0] = "Rolls a die with " + dice.Sides + " sides"
	}
	if dice.Fate {
		steps[0] += " (-1, 0 and 1)"
	}
	if dice.Rerolls != nil {
		steps = append(steps, "rerolls each "+diag.Join(dice.Rerolls, "or")+" once")
	}
	if dice.Explodes {
		steps = append(steps, "adds another roll for each "+dice.Sides)
	}
	if dice.Keep != "" {
		verb, end := "keeps", "highest"
		if dice.Drops {
			verb = "drops"
		}
		if dice.KeepLowest != dice.Drops {
			end = "lowest"
		}
		steps = append(steps, verb+" the "+end+" "+dice.Keep)
	}
	if dice.Count != "1" {
		steps = append(steps, "gives the total")
	}
	return &Item{Name: text, Kind: Value, Help: diag.Join(steps, "and") + ".", Manual: "reference/language#chance"}
}
