package audit

// A header or a caption may name a result and set inputs at once, as
// "damage (level=3, size=small)", "Cost at level 5" and "Large" do.

import (
	"slices"
	"strings"

	"github.com/savant/savant/internal/lang/ir"
	"github.com/savant/savant/internal/query/audit/judge"
	"github.com/savant/savant/internal/query/audit/phrase"
	"github.com/savant/savant/internal/table/inline"
	"github.com/savant/savant/internal/table/numeral"
	"github.com/savant/savant/internal/table/read"
)

// setting is a value that a heading gives to an input.
type setting struct {
	name  string // as written, or ""
	value part
}

// A name or a choice inside a longer text has at most this many words.
const longestName = 4

// readHeading takes the settings out of a heading, and returns what is left of its text.
func (v *vocabulary) readHeading(cell read.Cell) (settings []setting, rest string) {
	if len(cell.Text) > inline.Reach {
		return nil, cell.Text
	}
	settings, rest = v.readAssignments(wholeOf(cell))
	if settings != nil {
		return settings, rest
	}
	if v.choices[read.Key(cell.Text)] == nil {
		cell.Text = cell.Name()
	}
	whole := wholeOf(cell)
	if v.isValue(whole) && (cell.Figure().Shape >= numeral.Single || !v.knows(cell.Text)) {
		return []setting{{"", whole}}, ""
	}
	if first, name, _ := strings.Cut(cell.Text, " "); v.knows(cell.Text) && (switchWords[strings.ToLower(first)] == "" || !v.isSwitch(name)) {
		return nil, cell.Text
	}
	settings, rest = v.readPieces(whole)
	if len(settings) == 0 {
		rest = cell.Text
	}
	return settings, rest
}

// readAssignments reads "a=1, b=2", alone or as in "damage (a=1)" and "damage: a = 1".
// A value runs up to the next name, so a choice may hold any mark.
func (v *vocabulary) readAssignments(p part) (settings []setting, subject string) {
	text := p.text()
	before, _, found := strings.Cut(text, "=")
	if !found {
		return nil, ""
	}
	if at := max(strings.LastIndex(before, " ("), strings.LastIndex(before, ": ")); at >= 0 {
		if text[at+1] == '(' {
			text = strings.TrimSuffix(text, ")")
		}
		subject, p = text[:at], p.slice(at+2, len(text))
	}
	start := 0
	for piece := range strings.SplitSeq(p.text(), ", ") {
		name, _, isSetting := strings.Cut(piece, "=")
		switch end := start + len(piece); {
		case isSetting && !strings.Contains(name, "(") && v.settable(name, true) != nil:
			settings = append(settings, setting{strings.TrimSpace(name), p.slice(start+len(name)+1, end)})
		case settings == nil:
			return nil, ""
		default:
			settings[len(settings)-1].value.end = p.start + end
		}
		start += len(piece) + len(", ")
	}
	if slices.ContainsFunc(settings, func(s setting) bool {
		return s.value.text() == "" || strings.ContainsAny(s.value.text(), " =") && !v.isValue(s.value)
	}) {
		return nil, ""
	}
	return settings, subject
}

func (v *vocabulary) readPieces(p part) (settings []setting, rest string) {
	var left []string
	for _, piece := range p.split(",;()") {
		text := piece.text()
		mark := strings.LastIndexAny(text, "=:")
		if mark > 0 && mark < len(text)-1 {
			subject := strings.LastIndexByte(text[:mark], ':') + 1
			if name := strings.TrimSpace(text[subject:mark]); v.settable(name, text[mark] == '=') != nil {
				settings = append(settings, setting{name, piece.slice(mark+1, len(text))})
				left = append(left, text[:subject])
				continue
			}
		}
		found, words := v.readWords(piece)
		settings, left = append(settings, found...), append(left, words...)
	}
	return settings, strings.Trim(strings.Join(left, " "), " :")
}

// sentence is the words of a heading, of which each can be part of one setting.
type sentence struct {
	words    []part
	taken    []bool
	settings []setting
}

// between joins some words, unless one of them is taken.
func (s *sentence) between(from, to int) (part, bool) {
	if from < 0 || to > len(s.words) || slices.Contains(s.taken[from:to], true) {
		return part{}, false
	}
	return part{cell: s.words[from].cell, start: s.words[from].start, end: s.words[to-1].end}, true
}

func (s *sentence) take(given setting, from, to int) {
	s.settings = append(s.settings, given)
	for i := from; i < to; i++ {
		s.taken[i] = true
	}
}

// readWords finds choices, switches, and numbers that stand beside the name of an input.
func (v *vocabulary) readWords(p part) (settings []setting, left []string) {
	s := sentence{words: splitBeforeDigits(p.split(" :="))}
	s.taken = make([]bool, len(s.words))
	for i := range s.words {
		v.readWord(&s, i)
	}
	for i, word := range s.words {
		if !s.taken[i] {
			left = append(left, word.text())
		}
	}
	switch figure := p.alone().Figure(); {
	case len(s.settings) > 0:
	case figure.Shape >= numeral.Single && len(s.words) == 2 && figure.Label != "" && v.knows(figure.Label):
		return []setting{{"", s.words[1]}}, left[:1] // a result, as in "hp20"
	case figure.Shape >= numeral.Single && len(s.words) <= 2:
		return []setting{{figure.Label + figure.Unit, p}}, nil
	case v.isSwitch(p.text()):
		return []setting{{p.text(), p.standingFor("yes")}}, nil
	}
	return s.settings, left
}

// switchWords holds what a word says of the yes-or-no input that follows it.
var switchWords = map[string]string{
	"with": "yes", "w/": "yes", "when": "yes", "while": "yes", "if": "yes",
	"without": "no", "w/o": "no", "no": "no", "not": "no",
}

// readWord takes the setting that the ith word starts, or whose number it is.
func (v *vocabulary) readWord(s *sentence, i int) {
	word := s.words[i]
	word.end = word.start + len(strings.TrimRight(word.text(), "."))
	isNumber, says := word.alone().Figure().Shape >= numeral.Single || isOrdinal(word.text()), switchWords[strings.ToLower(word.text())]
	for n := longestName; n >= 1 && !s.taken[i]; n-- {
		if choice, ok := s.between(i, i+n); ok && v.choices[read.Key(choice.text())] != nil {
			s.take(setting{"", choice}, i, i+n)
		} else if name, ok := s.between(i-n, i); ok && isNumber && v.settable(name.text(), false) != nil {
			s.take(setting{strings.TrimPrefix(name.text(), "at "), word}, i-n, i+1)
		}
	}
	for n := longestName; n >= 1 && !s.taken[i]; n-- {
		switch name, ok := s.between(i+1, i+1+n); {
		case ok && isNumber && v.settable(name.text(), false) != nil:
			s.take(setting{name.text(), word}, i, i+1+n)
		case ok && says != "" && v.isSwitch(name.text()):
			s.take(setting{name.text(), word.standingFor(says)}, i, i+1+n)
		}
	}
}

// isSwitch reports whether a text names a yes-or-no input.
func (v *vocabulary) isSwitch(name string) bool {
	words := phrase.Of(name).Without("a", "an")
	return slices.ContainsFunc(v.inputs, func(t *term) bool {
		return t.domain.Kind == ir.DomainBool && slices.ContainsFunc(t.spellings, words.Same)
	})
}

// isValue reports whether a heading is only a number, a truth value or a choice.
func (v *vocabulary) isValue(p part) bool {
	figure := p.alone().Figure()
	_, isTruth := judge.TruthOf(p.text())
	return figure.Shape >= numeral.Single && figure.Label == "" && figure.Unit == "" && figure.Remark == "" ||
		isTruth && len(p.text()) > 1 || isOrdinal(p.text()) || v.choices[read.Key(p.text())] != nil
}

// inputsFor returns the inputs that a setting may be for, by its name or else by its value.
func (v *vocabulary) inputsFor(given setting) []candidate {
	if given.name != "" {
		return v.settable(given.name, true)
	}
	var found []candidate
	owners := v.choices[read.Key(given.value.text())]
	for _, t := range owners {
		found = append(found, candidate{term: t, certainty: byWords})
	}
	if len(owners) == 1 {
		found[0].certainty = byName
	}
	return found
}
