package marker

// A marker keeps no record of what it last gave, so what stands in it is judged by its shape. Only what a marker
// could have written is ever replaced: tables or maths with nothing beside them, a figure, a text of the model, or a placeholder.
// Anything else is someone's writing, whether they put it there or it fell between two markers that were damaged.
//
// Within a table, the same goes for the places that hold figures (cells.go). Where a name may stand, a shape cannot tell one that
// the model has dropped from one that a person typed. Refusing those would stop every page at a renaming, so their words are listed for the caller to keep.

import (
	"html"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/savant/savant/internal/base/diag"
)

// The most that a placeholder and a name may have. Letters are counted in bytes, since a script that needs no spaces says more in one.
const placeholderWords, placeholderLetters, nameWords = 3, 20, 8

func pattern(text string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(text) })
}

var (
	word         = pattern(`\pL+`)
	commentWord  = pattern(`<!?[-–—]+[\s/\\]*(\pL+)`)
	htmlTable    = pattern(`(?is)<table\b.*?</table>`)
	maths        = []func() *regexp.Regexp{pattern(`(?is)<math\b.*?</math>`), pattern(`(?s)\$\$\s.*?\$\$`)}
	number       = pattern(`\d+([.,/:]\d+|\pZ\d{3}\b)*`)
	stop         = pattern(`[\d%)][.,;:!?]$`)
	placeholder  = pattern(`(?i)\b(old|stale|outdated|wrong|pending|unknown|todo|tbd|tba|fixme|placeholder|to be done|goes here|n/a)\b|^(x+|n+|value|figure|number|result|table)$`)
	styling      = pattern(`(?i)</?[a-z][^<>]*>|\b(style|class|scope|rowspan|colspan)(=|\{\{=\}\})"[^"]*"|\\[a-z]+`)
	brackets     = pattern(`^[\[{].*[\]}]$`)
	name         = pattern(`^\p{Lu}[\pL'’-]*(( \p{Ll}{1,3}){0,2} \p{Lu}[\pL'’-]*)*$`)
	tag          = pattern(`(^|[^\\])<`)
	caption      = pattern(`(?m)^(\|\+|\{\{!\}\}\+|[ \t>]*\*\*|\s*<caption).*`)
	cellEnd      = pattern(`[|!\r\n]|  `)
	paragraphEnd = pattern(`\n[ \t>\r]*\n|\r[ \t>]*\r`)

	// tableLines match the lines of a table, and in Markdown its caption too.
	tableLines = map[Markup]func() *regexp.Regexp{
		Wikitext: pattern(`(?m)^[ \t:]*(\{?\||!|\{?\{\{!\}\}).*`),
		Markdown: pattern(`(?m)^[ \t>]*(\*\*.*\*\*[\s>]*)?\|.*`),
	}

	tableStarts = map[Markup]func() *regexp.Regexp{
		Wikitext: pattern(`(?i)\{(\||\{\{!\}\})|<table\b`),
		Markdown: pattern(`(?i)(\A|[\r\n][ \t>]*\r?\n|\r[ \t>]*\r)[\s>]*\||<table\b`),
		HTML:     pattern(`(?i)<table\b`),
	}

	// references match the links, pictures and footnotes that no marker writes.
	references = map[Markup]func() *regexp.Regexp{
		Wikitext: pattern(`(?i)\[\[|\[(https?:)?//|<ref\b`),
		Markdown: pattern(`(?i)(^|[^\\])(\[[^\]]*\]\(|\[\^)|<(a|img)\s`),
		HTML:     pattern(`(?i)<(a|img)\s`),
	}
)

// checkOverwrite returns an error if the text that was put in a marker would replace someone's writing. The marker owns so many tables at least.
func (p *Page) checkOverwrite(m *Marker, tables int, isWords bool) error {
	if !m.IsStale() {
		return nil
	}
	old := m.content.Source()
	for _, at := range commentWord().FindAllStringSubmatchIndex(old, -1) {
		if diag.IsMisspelling(old[at[2]:at[3]], "savant") {
			return mistyped(p.span(m.content.Start+at[0], m.content.Start+at[1]))
		}
	}
	for _, formula := range maths {
		if formula().MatchString(m.fresh) {
			old = formula().ReplaceAllStringFunc(old, blank)
		}
	}
	at := references[p.Markup]().FindStringIndex(old)
	if at == nil {
		at = p.findProse(old, m.fresh, isWords)
	}
	if at == nil {
		at = p.findOtherTable(old, m.fresh, tables)
	}
	if at == nil {
		m.Dropped = p.droppedWords(old, m.fresh)
		return nil
	}
	return m.notItsOwn(at[0], at[1])
}

// notItsOwn is the error for a range of the marker's text that someone else wrote.
func (m *Marker) notItsOwn(start, end int) error {
	at := diag.Span{File: m.content.File, Start: m.content.Start + start, End: m.content.Start + end}
	return diag.Errorf(at, "this does not look like a marker's own text, so it is not overwritten").
		WithNote(m.Command, "it is inside this marker").
		WithHint("move it out of the marker, or delete it; the marker ends at the next `%s`", closing)
}

// droppedWords lists the words that a reader sees in old, and that come from neither the fresh text nor the model.
func (p *Page) droppedWords(old, fresh string) []string {
	seen := plain(styling().ReplaceAllString(old, " "))
	var dropped []string
	for _, text := range cellEnd().Split(seen, -1) {
		text = strings.TrimSpace(text)
		if !number().MatchString(text) { // beside a figure, such a word is a remark on it
			text = placeholder().ReplaceAllString(text, " ")
		}
		if !p.Gives(text) {
			dropped = append(dropped, text)
		}
	}
	dropped = slices.DeleteFunc(newWords(strings.Join(dropped, " "), plain(fresh)+figureWords), p.Gives)
	slices.Sort(dropped)
	return slices.Compact(dropped)
}

func mistyped(at diag.Span) error {
	return diag.Errorf(at, "this looks like a mistyped marker").
		WithHint("one starts as in `<!-- savant: eval EXPR -->`, and ends with `%s`", closing)
}

func blank(text string) string { return strings.Repeat(" ", len(text)) }

// findProse returns the range of what is neither a table, a figure nor a placeholder, or nil.
func (p *Page) findProse(old, fresh string, isWords bool) []int {
	lines := strings.ReplaceAll(old, "\r", "\n")
	rest := htmlTable().ReplaceAllStringFunc(lines, blank)
	if tableLine := tableLines[p.Markup]; tableLine != nil {
		rest = tableLine().ReplaceAllStringFunc(rest, blank)
	}
	const margins = spaces + ">"
	start := len(rest) - len(strings.TrimLeft(rest, margins))
	end := len(strings.TrimRight(rest, margins))
	if start >= end {
		return nil
	}
	prose := old[start:end]
	isAlone := rest == lines && !paragraphEnd().MatchString(prose)
	mayBeText := isWords && !strings.ContainsAny(prose, "\r\n") && !tag().MatchString(prose)
	prose, fresh = plain(prose), plain(fresh)
	if isAlone && (isFigure(prose, fresh) || isPlaceholder(prose) || p.Gives(prose) || mayBeText && p.isEarlierText(prose, fresh)) {
		return nil
	}
	return []int{start, end}
}

// figureWords are those of a distribution's summary, of odds and of an estimate.
const figureWords = " mean to in or more less at least most true false never e estimated "

// plain undoes a markup's escapes.
func plain(text string) string {
	return strings.TrimSpace(strings.ReplaceAll(html.UnescapeString(text), `\`, ""))
}

// newWords lists the words of old that known lacks.
func newWords(old, known string) []string {
	isKnown := map[string]bool{}
	for _, w := range word().FindAllString(known, -1) {
		isKnown[w] = true
	}
	return slices.DeleteFunc(word().FindAllString(old, -1), func(w string) bool { return isKnown[w] })
}

func count(pattern *regexp.Regexp, text string) int { return len(pattern.FindAllStringIndex(text, -1)) }

// isFigure allows no unit, remark or full stop that the fresh text lacks, and no further number unless a word joins it on.
func isFigure(old, fresh string) bool {
	numbers := max(count(number(), fresh), 1+count(word(), old))
	return len(newWords(old, fresh+figureWords)) == 0 && count(number(), old) <= numbers && count(stop(), old) <= count(stop(), fresh)
}

// isPlaceholder allows a few words, of which one says what they are.
func isPlaceholder(old string) bool {
	words := word().FindAllString(old, -1)
	isShort := len(words) <= placeholderWords && len(strings.Join(words, "")) <= placeholderLetters
	return isShort && placeholder().MatchString(old)
}

// isEarlierText reports whether a line may be what a marker that gives text gave before, with nothing beside it.
func (p *Page) isEarlierText(old, fresh string) bool {
	isJoined := !slices.ContainsFunc(word().FindAllString(old, -1), func(w string) bool { return !p.Gives(w) }) && !number().MatchString(old)
	if isJoined || brackets().MatchString(old) && brackets().MatchString(fresh) {
		return true
	}
	words := strings.Fields(old)
	if fresh != "" && strings.Contains(old, fresh) && word().FindString(old) != old {
		return false
	}
	if len(words) <= len(strings.Fields(fresh)) && len(old) <= len(fresh)+placeholderLetters {
		return true
	}
	// A longer text may be a name that the model has dropped, unless it starts or ends with one that the model has.
	for i := 1; i < len(words) && len(words) <= nameWords; i++ {
		if p.Gives(strings.Join(words[:i], " ")) || p.Gives(strings.Join(words[i:], " ")) {
			return false
		}
	}
	return len(words) <= nameWords && name().MatchString(old)
}

// findOtherTable returns the start of a table that a marker has taken in beside its own, or nil.
// A marker may have had more tables than it has now, but they were headed alike. A figure may have been a distribution.
func (p *Page) findOtherTable(old, fresh string, least int) []int {
	start := tableStarts[p.Markup]()
	starts, own := start.FindAllStringIndex(old, -1), max(count(start, fresh), least)
	if len(starts) <= own || len(starts) == 1 && strings.Contains(old, "at least") {
		return nil
	}
	extra := starts[own]
	for _, w := range newWords(caption().ReplaceAllString(old[extra[0]:], ""), fresh+old[:extra[0]]) {
		if !p.Gives(w) {
			return extra
		}
	}
	return nil
}
