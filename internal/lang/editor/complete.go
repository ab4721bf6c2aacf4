package editor

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/lang/resolve"
	"github.com/savant/savant/internal/lang/syntax"
)

const mostItems = 200

// placeholder is put where no word has been begun, so that the text parses as it will once one has.
const placeholder = "_"

// Complete returns what may be written at an offset. Unless the user has asked for that, it offers
// nothing before a word is begun, except where there are few choices, as after a dot, and nothing for a word that is finished.
func (d Document) Complete(offset int, isAsked bool) (Completion, error) {
	offset = max(0, min(offset, len(d.Text)))
	added := 0
	if !touchesWord(d.Text, offset) {
		d.Text, added = d.Text[:offset]+placeholder+d.Text[offset:], len(placeholder)
	}
	p := d.placeAt(offset + added)
	t := p.token()
	found := Completion{Start: offset, End: offset}
	if t.File == nil || t.Start > offset || t.Kind != syntax.Word && t.Kind != syntax.Quoted {
		return found, nil // it is in a comment or a number
	}
	typed, end := d.Text[t.Start:offset], t.End-added
	if t.Kind == syntax.Quoted {
		isClosed := len(t.Source()) > 1 && strings.HasSuffix(t.Source(), t.Source()[:1])
		if typed == "" || isClosed && offset == t.End {
			return found, nil
		}
		typed = typed[1:]
		if !isClosed {
			end = offset
		}
	}
	_, isDie := syntax.DiceName(typed)
	if !isAsked && t.Kind == syntax.Word && (typed == "" && !slices.Contains([]string{".", "use", "as"}, p.word(-1)) || isDie) {
		return found, nil
	}
	found.Start, found.End = t.Start, end
	err := d.Source.Look(d.Name, d.Text, t.Start+1, func(view *resolve.View) {
		found.Items = matching(d.candidates(p, view), typed)
	})
	if !isAsked && t.Kind == syntax.Word && len(found.Items) == 1 && found.Items[0].Name == t.Source() {
		found.Items = nil
	}
	for i := range found.Items {
		found.Items[i].Insert = insertion(found.Items[i], d.Text[end+added:])
	}
	return found, err
}

func touchesWord(text string, offset int) bool {
	before, _ := utf8.DecodeLastRuneInString(text[:offset])
	after, _ := utf8.DecodeRuneInString(text[offset:])
	return syntax.IsName(placeholder+string(before)) || syntax.IsName(placeholder+string(after))
}

var separators = strings.NewReplacer("/", "_", " ", "_", "-", "_")

// matching keeps the items that hold what has been typed: first the name itself, then those that start with it,
// those that have a word that does, and the rest. Of two with one name and use, the first hides the second.
func matching(items []Item, typed string) []Item {
	lower := strings.ToLower(typed)
	var ranks [4][]Item
	seen := map[[2]string]bool{}
	for _, item := range items {
		key := [2]string{item.Name}
		if item.Kind == Argument || item.Kind == Function {
			key[1] = string(item.Kind)
		}
		name := strings.ToLower(item.Name)
		at := strings.Index(name, lower)
		if at < 0 || seen[key] {
			continue
		}
		seen[key] = true
		switch {
		case item.Name == typed:
			ranks[0] = append(ranks[0], item)
		case at == 0:
			ranks[1] = append(ranks[1], item)
		case strings.Contains(separators.Replace(name), "_"+lower):
			ranks[2] = append(ranks[2], item)
		case len(lower) > 2:
			ranks[3] = append(ranks[3], item)
		}
	}
	all := slices.Concat(ranks[:]...)
	return all[:min(len(all), mostItems)]
}

// insertion returns what to write for an item before the rest of the text, or "" for just its name.
func insertion(item Item, rest string) string {
	next := strings.TrimLeft(rest, " ")
	switch {
	case item.Kind == Function && !strings.HasPrefix(rest, "("):
		return item.Name + "("
	case item.Kind == Argument && !strings.HasPrefix(next, "="):
		return item.Name + " = "
	case item.Kind == Keyword && next == rest && item.Name != "folded":
		return item.Name + " "
	}
	return item.Insert
}

// candidates returns all that may stand at a place, the most likely first.
func (d Document) candidates(p *place, view *resolve.View) []Item {
	isDeclaration := p.outer == nil
	switch {
	case isDeclaration && p.leader() == "use" && len(p.before) == 1:
		return quoted(d.Models, Model)
	case isDeclaration && p.leader() == "data" && p.word(-1) == "from":
		return quoted(d.Tables, Table)
	case p.token().Kind == syntax.Quoted:
		return choices(p, view)
	case p.word(-1) == ".":
		return itemsOf(view.Members(p.operand(1)), Field, p)
	case p.isNaming():
		return nil
	case len(p.before) == 0 && isDeclaration:
		return wordsOf(declarations)
	case len(p.before) == 0 && p.isInProcess():
		return wordsOf(processParts)
	case p.word(-1) == "as":
		return wordsOf(formats)
	case isDeclaration && len(p.before) == 1 && (p.leader() == "show" || p.leader() == "alias"):
		return slices.DeleteFunc(itemsOf(view.Definitions(), Value, p), func(item Item) bool { return item.Kind == Function || item.Kind == Model })
	case isDeclaration && p.leader() == "input" && p.word(-1) == ":":
		return append(wordsOf(domains), itemsOf(view.Definitions(), Value, p)...)
	case p.followsOperand():
		return joiningWords(p, view)
	}
	items := slices.Concat(itemsOf(view.Variables(), Variable, p), itemsOf(view.Definitions(), Value, p), wordsOf(functions, expressions, values))
	switch {
	case len(p.before) == 0 && p.bracket() == "(" && p.outer.isSuffix():
		return withArguments(items, p, view)
	case p.bracket() != "{":
		return items
	case view.IsInTurn():
		return append(items, pick("for", "else", "choose", "at once")...)
	}
	return append(items, pick("for", "else")...)
}

// joiningWords returns the keywords that may follow a whole value or name.
func joiningWords(p *place, view *resolve.View) []Item {
	var parts []Item
	switch leader := p.leader(); {
	case p.bracket() == "[":
		parts = pick("for", "if")
	case view.IsInTurn():
		parts = pick("chooses", "if")
	case p.isInProcess():
		parts = pick("as")
	case p.outer != nil:
	case leader == "data" && len(p.before) == 2:
		return pick("from")
	case leader == "data" && p.word(-1) != "key" && p.word(-1) != "label":
		return pick("key", "label")
	case leader == "group":
		return pick("folded")
	case leader == "use" || leader == "show" && !p.has("="):
		return pick("as")
	case leader != "check" && !p.has("=") && !p.has(":"):
		return nil
	}
	return append(wordsOf(operators), parts...)
}

func pick(names ...string) []Item {
	return slices.DeleteFunc(wordsOf(keywordSections...), func(word Item) bool { return !slices.Contains(names, word.Name) })
}

// withArguments adds the names that an argument of the call around a place may have.
// They come first if an earlier argument has a name, or if the callee takes no others.
func withArguments(items []Item, p *place, view *resolve.View) []Item {
	callee, replaceable := calleeOf(p.outer, view)
	var arguments []Item
	for _, param := range parameters(callee) {
		arguments = append(arguments, Item{Name: param, Kind: Argument, Form: callee.Form, Help: callee.Help, Manual: callee.Manual})
	}
	needsName := len(arguments) == 0 || p.word(1) == "="
	for _, item := range itemsOf(replaceable, Value, p) {
		item.Kind, item.Manual = Argument, "reference/language#replacement"
		item.Help = cmp.Or(item.Help, "Replaces this definition for the length of the call.")
		arguments = append(arguments, item)
	}
	for i := p.outer.index + 1; i < p.index; i = max(i, p.tokens[i].Partner) + 1 {
		if p.tokens[i].Source() == "=" {
			needsName = true
			arguments = slices.DeleteFunc(arguments, func(item Item) bool { return item.Name == p.tokens[i-1].Source() })
		}
	}
	if needsName {
		return append(arguments, items...)
	}
	return append(items, arguments...)
}

// calleeOf describes what the bracket at a place calls, and returns the definitions that the call may replace.
func calleeOf(bracket *place, view *resolve.View) (Item, []resolve.Meaning) {
	name := bracket.operand(0)
	callee, replaceable := view.Callee(name)
	builtin := find(words()[functions], name)
	if bracket.word(-2) == "as" {
		builtin = find(words()[formats], name)
	}
	var own Item
	if callee != nil {
		own = describe(*callee, Value)
	}
	if builtin != nil && len(parameters(own)) == 0 && len(replaceable) == 0 {
		return *builtin, nil
	}
	return own, replaceable
}

// parameters reads their names from the form of a function or a process.
func parameters(callee Item) []string {
	_, list, _ := strings.Cut(callee.Form, "(")
	if callee.Kind != Function && callee.Kind != Process {
		return nil
	}
	return syntax.Names(list)
}

// choices returns the texts that the value can be which a quoted text is compared with, looked up in or given to.
func choices(p *place, view *resolve.View) []Item {
	var subject string
	switch before := p.word(-1); {
	case before == "=" && p.outer == nil && p.leader() == "input" && len(p.before) > 4:
		domain := p.tokens[p.before[3]].To(p.at(-2).Span)
		subject = "pick(" + domain.Source() + ")"
	case before == "==" || before == "!=" || before == "=":
		subject = p.operand(1)
	case p.bracket() == "[" && p.outer.isSuffix():
		subject = "pick(" + p.outer.operand(0) + ")"
	case p.bracket() == "[" && p.outer.word(-1) == "in":
		subject = p.outer.operand(1)
	}
	var items []Item
	if typ := view.TypeOf(subject); typ != nil {
		for _, choice := range typ.Choices {
			if choice.Kind() == value.KindText {
				items = append(items, Item{Name: choice.Text()})
			}
		}
	}
	return quoted(items, Choice)
}

func quoted(items []Item, kind Kind) []Item {
	items = slices.Clone(items)
	for i := range items {
		items[i].Kind, items[i].Insert = kind, value.Text(items[i].Name).Literal()
	}
	return items
}
