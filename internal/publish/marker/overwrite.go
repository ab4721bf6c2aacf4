package marker

// A marker keeps no record of what it last gave, so what stands in it is judged by its shape. Only what a marker
// could have written is ever replaced: tables or maths with nothing beside them, a figure, or a placeholder of a few words.
// Anything else is someone's writing, whether they put it there or it fell between two markers that were damaged.

import (
	"regexp"
	"strings"
	"sync"

	"github.com/savant/savant/internal/base/diag"
)

// The most that a placeholder may have of words that the fresh text lacks, and of letters in them.
const placeholderWords, placeholderLetters = 3, 20

func pattern(text string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(text) })
}

var (
	word         = pattern(`\pL+`)
	commentWord  = pattern(`<!?[-–—]+[\s/\\]*(\pL+)`)
	htmlTable    = pattern(`(?is)<table\b.*?</table>`)
	maths        = []func() *regexp.Regexp{pattern(`(?is)<math\b.*?</math>`), pattern(`(?s)\$\$\s.*?\$\$`)}
	paragraphEnd = pattern(`\n[ \t>\r]*\n|\r[ \t>]*\r`)

	// tableLines match the lines of a table, and in Markdown its caption too.
	tableLines = map[Markup]func() *regexp.Regexp{
		Wikitext: pattern(`(?m)^[ \t:]*(\{?\||!|\{?\{\{!\}\}).*`),
		Markdown: pattern(`(?m)^[ \t>]*(\*\*.*\*\*[\s>]*)?\|.*`),
	}

	// references match the links, pictures and footnotes that no marker writes.
	references = map[Markup]func() *regexp.Regexp{
		Wikitext: pattern(`(?i)\[\[|\[(https?:)?//|<ref\b`),
		Markdown: pattern(`(?i)(^|[^\\])(\[[^\]]*\]\(|\[\^)|<(a|img)\s`),
		HTML:     pattern(`(?i)<(a|img)\s`),
	}
)

// checkOverwrite returns an error if the text that was put in a marker would replace someone's writing.
func (p *Page) checkOverwrite(m *Marker, isWords bool) error {
	if !m.IsStale() {
		return nil
	}
	old := m.content.Source()
	within := func(start, end int) diag.Span { return p.span(m.content.Start+start, m.content.Start+end) }
	for _, at := range commentWord().FindAllStringSubmatchIndex(old, -1) {
		if diag.IsMisspelling(old[at[2]:at[3]], "savant") {
			return mistyped(within(at[0], at[1]))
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
		return nil
	}
	return diag.Errorf(within(at[0], at[1]), "this does not look like a marker's own text, so it is not overwritten").
		WithNote(m.Command, "it is inside this marker").
		WithHint("move it out of the marker, or delete it; the marker ends at the next `%s`", closing)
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
	isOneLine := !strings.ContainsAny(prose, "\r\n")
	if isAlone && (isOneLine && isWords || isPlaceholder(prose, fresh)) {
		return nil
	}
	return []int{start, end}
}

// figureWords are those of a distribution's summary and of odds.
const figureWords = " mean to in or more less at least most true false never e "

// isPlaceholder allows only one word beside a number, as more are a remark on it.
func isPlaceholder(old, fresh string) bool {
	known := map[string]bool{}
	for _, w := range word().FindAllString(fresh+figureWords, -1) {
		known[w] = true
	}
	words, letters := 0, 0
	for _, w := range word().FindAllString(old, -1) {
		if !known[w] {
			words++
			letters += len(w) // in bytes, since a script that needs no spaces says more in a letter
		}
	}
	return letters <= placeholderLetters && (words <= 1 || words <= placeholderWords && !strings.ContainsAny(old, "0123456789"))
}
