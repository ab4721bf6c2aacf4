package audit

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/savant/savant/internal/query/audit/judge"
	"github.com/savant/savant/internal/query/audit/phrase"
	"github.com/savant/savant/internal/table/chars"
	"github.com/savant/savant/internal/table/numeral"
)

// certainty is how well a header is known to mean a term.
type certainty int

const (
	byFigures certainty = iota // the header says nothing, but the figures agree
	byWords                    // they share words
	byName                     // the header is a name, a label or an alias
	byMap                      // the user said so
)

func (c certainty) String() string { return [...]string{"figures", "similar name", "name", "map"}[c] }

// candidate is one thing that a header may mean.
type candidate struct {
	term      *term
	statistic judge.Statistic
	sought    *term // the input whose breakpoints are given
	certainty certainty
	header    string // the text that it was found by, which may state a unit
	closeness int    // among equally certain ones

	// Of one that is derived from a result:
	isAfterthought bool  // its place in the table suggests it, and not its header
	asShown        *term // the same, worked out from the result's figures as the page rounds them
	edge           *edge
}

// knows reports whether a header is a name, a label, an alias or mapped.
func (v *vocabulary) knows(header string) bool {
	return v.mapped(header) != nil || v.named(header, nil) != nil
}

// named returns the term that a header names, or nil.
func (v *vocabulary) named(header string, context phrase.Words) *term {
	found := v.lookUp(header, context)
	if len(found) == 0 || found[0].certainty < byName {
		return nil
	}
	return found[0].term
}

// lookUp returns what a header may mean, likeliest first. Context, such as a
// caption, may supply the words that it lacks: "Damage" under "Claw" is "Claw damage".
func (v *vocabulary) lookUp(header string, context phrase.Words) []candidate {
	h := wording{text: header, whole: phrase.Of(header), bare: phrase.Of(withoutUnit(header)).Without("percent")}
	h.statistic, h.subject = statisticIn(h.bare)
	if unitIn(header) == "min" {
		h.statistic = judge.Least // or minutes
	}
	var found []candidate
	for _, t := range v.terms {
		if best := h.match(t, context); best.certainty > byFigures {
			best.header = header
			found = append(found, best)
		}
	}
	if t := v.asExpression(header); t != nil && (len(found) == 0 || found[0].term != t) {
		// "a/b" may be meant as arithmetic or not, but "mean(a)" and "a / b" are.
		written := candidate{term: t, certainty: byWords, closeness: math.MaxInt}
		if strings.ContainsAny(header, " ()[") {
			written.certainty = byName
		}
		found = append(found, written)
	}
	if t := v.asList(header, context); t != nil {
		found = append(found, candidate{term: t, certainty: byName, closeness: math.MaxInt})
	}
	slices.SortStableFunc(found, byLikelihood)
	return found
}

// wording is a header, in each form in which it may name a term.
type wording struct {
	text      string
	whole     phrase.Words
	bare      phrase.Words // without its unit
	subject   phrase.Words // without its statistic too
	statistic judge.Statistic
}

// match returns the closest way in which the header names a term.
func (h wording) match(t *term, context phrase.Words) candidate {
	best := candidate{term: t}
	consider := func(words phrase.Words, spelling phrase.Words, stat judge.Statistic, bonus int) {
		certainty, closeness := compare(words, spelling, context)
		next := candidate{term: t, statistic: stat, certainty: certainty, closeness: closeness + bonus}
		if byLikelihood(next, best) < 0 && certainty > byFigures {
			best = next
		}
	}
	for _, spelling := range t.spellings {
		consider(h.whole, spelling, judge.Itself, 2)
		consider(h.bare, spelling.Without("percent"), judge.Itself, 1)
		if t.isRandom && h.statistic != judge.Itself {
			consider(h.subject, spelling, h.statistic, 3)
		} else if t.isRolled && !t.isRandom {
			consider(h.bare.Without("chance"), spelling, judge.Itself, 0)
		}
	}
	if len(h.subject) == 0 && h.statistic != judge.Itself && t.isRandom && t.isShown && best.certainty == byFigures {
		best = candidate{term: t, statistic: h.statistic, certainty: byWords}
	}
	if t.isName && t.domain == nil && strings.Contains(t.expression, ".") {
		best.certainty = min(best.certainty, byWords) // its label speaks of another model
	}
	if t.expression == h.text {
		best = candidate{term: t, certainty: byName, closeness: math.MaxInt}
	}
	return best
}

// asList reads "Attack / Defence" as a list of results.
func (v *vocabulary) asList(header string, context phrase.Words) *term {
	const longest = 6
	names := strings.SplitN(header, "/", longest+1)
	if len(names) < 2 || len(names) > longest {
		return nil
	}
	for i, name := range names {
		t := v.named(strings.TrimSpace(name), context)
		if t == nil || t.domain != nil || t.isRolled {
			return nil
		}
		names[i] = t.expression
	}
	return v.expression("[" + strings.Join(names, ", ") + "]")
}

func (v *vocabulary) asExpression(header string) *term {
	const longest = 300
	if len(header) > longest || !strings.ContainsAny(header, "(+-*/^<>=.[") || !strings.ContainsAny(header, "abcdefghijklmnopqrstuvwxyz") {
		return nil
	}
	return v.expression(header)
}

func byLikelihood(a, b candidate) int {
	prominence := func(c candidate) int {
		if c.term.isShown || c.term.domain != nil {
			return 1
		}
		return 0
	}
	return cmp.Or(cmp.Compare(b.certainty, a.certainty), cmp.Compare(b.closeness, a.closeness), cmp.Compare(prominence(b), prominence(a)))
}

// compare says how well a header's words fit one spelling. A longer spelling that fits is the closer one.
func compare(header, spelling, context phrase.Words) (certainty, int) {
	const perWord = 4
	lacking := spelling.Without(header...)
	switch {
	case len(spelling) == 0:
	case header.Same(spelling):
		return byName, perWord * len(header)
	case len(header) == 0 && spelling.Within(context):
		return byWords, perWord * len(spelling)
	case len(header) == 0:
	case header.Within(spelling) && lacking.Within(context):
		return byName, perWord * len(spelling)
	case header.Abbreviates(spelling), spelling.Within(header), len(header) == len(spelling) && spelling.Abbreviates(header):
		return byWords, -perWord * (len(lacking.Without(context...)) + len(header.Without(spelling...)))
	}
	return byFigures, 0
}

// settable returns the inputs that a name may mean. Written as in "name=value", it may be any definition.
func (v *vocabulary) settable(name string, explicit bool) []candidate {
	if m := v.mapped(name); m != nil && m.term != nil && m.term.isName {
		return []candidate{{term: m.term, certainty: byMap}}
	}
	words := phrase.Of(name).Without("a", "an")
	if len(words) == 0 {
		words = phrase.Of(name)
	}
	var found []candidate
	for _, t := range v.terms {
		best := candidate{term: t}
		for _, spelling := range t.spellings {
			if words.Same(spelling) && (t.domain != nil || explicit && t.isName) {
				best.certainty = byName
			} else if t.domain != nil && (words.Abbreviates(spelling) || explicit && spelling.Within(words)) {
				best.certainty = max(best.certainty, byWords)
			}
		}
		if best.certainty > byFigures {
			found = append(found, best)
		}
	}
	slices.SortStableFunc(found, byLikelihood)
	return found
}

// statisticIn splits "Average damage" into the statistic and its subject.
func statisticIn(words phrase.Words) (judge.Statistic, phrase.Words) {
	for i, word := range []string{"average", "min", "max", "median"} {
		if slices.Contains(words, word) {
			return judge.Average + judge.Statistic(i), words.Without(word)
		}
	}
	return judge.Itself, words
}

// namesChance reports whether a header has only words such as "Chance" and "At least".
func namesChance(header string) bool {
	words := phrase.Of(header)
	return len(words) > 0 && words.Within(chanceWords)
}

var chanceWords = strings.Fields(`chance percent min max exactly cumulative exact or roll rolling getting rate
	more less higher lower above below over under beat`)

// cutBracket splits "Time (s)" into its name and what the closing bracket holds.
func cutBracket(text string) (name, inner string) {
	if open := strings.LastIndexAny(text, "(["); open > 0 && strings.IndexAny(text[len(text)-1:], ")]") == 0 {
		return strings.TrimSpace(text[:open]), text[open+1 : len(text)-1]
	}
	return text, ""
}

// withoutUnit drops a unit in brackets.
func withoutUnit(text string) string {
	name, _ := cutBracket(text)
	unit := unitIn(text)
	if unit == "%" || numeral.IsCommonUnit(unit) || chars.IsOneOf(unit, thousands+" "+millions) {
		return name
	}
	return text
}
