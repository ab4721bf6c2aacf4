// Package inline turns the source of a cell into the text that a reader sees.
//
// No library reads a cell as people write it, with wikitext, HTML, Markdown and BBCode mixed,
// and with struck, hidden and raised figures left out.
package inline

import (
	"cmp"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"github.com/savant/savant/internal/table/chars"
)

// Markup is a set of the kinds of markup that a source may hold.
type Markup uint8

// The kinds of markup.
const (
	Wiki Markup = 1 << iota
	Templates
	HTML
	Markdown
	BBCode

	Any = Wiki | Templates | HTML | Markdown | BBCode
)

// Reach is how far the end of a link, tag or template is sought. The bound keeps reading linear.
const Reach = 2000

// Sureness says how well a text is known to be what a reader sees.
type Sureness uint8

// The degrees of sureness.
const (
	Sure       Sureness = iota
	Presumed            // it rests on what a wiki template seems to show
	Unexpanded          // a template is left in it
)

type reader struct {
	kinds    Markup
	sureness Sureness
	out      []byte
	depth    int
	// For a cell that has nothing else:
	picture      string // the description of an image
	templateName string // the word that a template is given
	bareTemplate string // a template that is given nothing
}

// Text strips the given kinds of markup.
func Text(source string, kinds Markup) (string, Sureness) {
	if kinds == 0 || !strings.ContainsAny(source, "<>&[{'*_`~^\\") {
		return chars.Tidy(source), Sure
	}
	r := reader{kinds: kinds}
	r.read(source)
	switch text := cmp.Or(chars.Tidy(string(r.out)), chars.Tidy(r.picture)); {
	case text == "" && r.templateName != "":
		r.read(r.templateName)
		return chars.Tidy(string(r.out)), max(r.sureness, Presumed)
	case text == "" && r.bareTemplate != "":
		return chars.Tidy(r.bareTemplate), Unexpanded
	default:
		return text, r.sureness
	}
}

func (r *reader) read(source string) {
	const deepest = 8
	r.depth++
	for source != "" {
		used := 0
		if r.depth < deepest {
			used = r.markup(source[:min(len(source), Reach)])
		}
		if used == 0 {
			r.out = append(r.out, source[0])
			used = 1
		}
		source = source[used:]
	}
	r.depth--
}

// markup reads any markup at the start of s, and returns its length.
func (r *reader) markup(s string) int {
	has := func(kinds Markup) bool { return r.kinds&kinds != 0 }
	switch c := s[0]; {
	case c == '&' && (has(HTML) || strings.HasPrefix(s, "&#") || strings.HasPrefix(s, "&nbsp;")):
		return r.entity(s)
	case c == '<' && has(HTML):
		return r.tag(s, '<', '>')
	case c == '\'' && has(Wiki) && strings.HasPrefix(s, "''"):
		return len(s) - len(strings.TrimLeft(s, "'"))
	case c == '{' && has(Templates) && strings.HasPrefix(s, "{{"):
		return r.template(s)
	case c == '[':
		return r.bracket(s)
	case c == '\\' && has(Markdown) && len(s) > 1 && strings.IndexByte("\\`*_{}[]()<>#+-.!|&~^%$:=@\"'", s[1]) >= 0:
		r.out = append(r.out, s[1])
		return 2
	case strings.IndexByte("*_`~", c) >= 0 && has(Markdown):
		return r.emphasis(s)
	case (c == '^' || c == '>') && has(Markdown):
		return r.reddit(s)
	}
	return 0
}

func (r *reader) entity(s string) int {
	end := strings.IndexByte(s[:min(len(s), 32)], ';') + 1
	text := html.UnescapeString(s[:end])
	if text == s[:end] {
		return 0
	}
	r.out = append(r.out, text...)
	return end
}

// TagAt reads an HTML or BBCode tag. Its size is 0 if s does not start with one.
func TagAt(s string, closer byte) (name string, closing bool, size int) {
	rest, closing := strings.CutPrefix(s[1:], "/")
	end := strings.IndexFunc(rest[:min(len(rest), 16)], func(r rune) bool { return r > 'z' || !chars.StartsWithLetter(string(r)) && !chars.IsDigit(byte(r)) })
	if end <= 0 || chars.IsDigit(rest[0]) || rest[end] != closer && strings.IndexByte(" \t\n=/", rest[end]) < 0 {
		return "", false, 0
	}
	return strings.ToLower(rest[:end]), closing, tagLength(s[:min(len(s), Reach)], closer)
}

// tagLength passes a closer inside an attribute's quotes.
func tagLength(s string, closer byte) int {
	for at := 1; at < len(s); at++ {
		if s[at] == closer {
			return at + 1
		}
		if s[at-1] == '=' && (s[at] == '"' || s[at] == '\'') {
			length := strings.IndexAny(s[at+1:], s[at:at+1]+"<\n")
			if length >= 0 && s[at+1+length] == s[at] {
				at += 1 + length
			}
		}
	}
	return 0
}

// IsBBCodeTag reports whether a name in square brackets is a tag that may stand in a cell.
func IsBBCodeTag(name string) bool {
	return chars.IsOneOf(name, "b i u s strike color colour size font url email img center left right align sub sup tt highlight "+
		"nobbc noparse plain code pre quote spoiler h1 h2 h3 heading br")
}

func (r *reader) tag(s string, opener, closer byte) int {
	if end := strings.Index(s, "-->"); strings.HasPrefix(s, "<!--") && end > 0 {
		return end + len("-->")
	}
	name, closing, size := TagAt(s, closer)
	if size == 0 || opener == '[' && !IsBBCodeTag(name) {
		return 0
	}
	if chars.IsOneOf(name, "br p div li") {
		if n := len(r.out); n > 0 && chars.IsDigit(r.out[n-1]) && size < len(s) && chars.IsDigit(s[size]) {
			r.out = append(r.out, ';') // two numbers, not one with a space in it
		}
		r.out = append(r.out, ' ')
	}
	if name == "img" {
		r.picture = html.UnescapeString(cmp.Or(attribute(s[:size], "alt"), attribute(s[:size], "title"), r.picture))
	}
	// Struck figures are old ones, and hidden ones are sort keys.
	dropped := chars.IsOneOf(name, "ref s del strike script style img includeonly") || isHidden(s[:size])
	literal := chars.IsOneOf(name, "nowiki nobbc noparse plain")
	if closing || s[size-2] == '/' || !dropped && !literal && name != "sup" {
		return size
	}
	endTag := string(opener) + "/" + name + string(closer)
	length := chars.IndexFold(s[size:], endTag)
	if length < 0 {
		return size
	}
	switch inner := s[size : size+length]; {
	case literal:
		r.out = append(r.out, html.UnescapeString(inner)...)
	case !dropped:
		r.superscript(inner)
	}
	return size + length + len(endTag)
}

// attribute returns a value that stands in quotes in a tag, or "".
func attribute(tag, name string) string {
	_, rest, _ := strings.Cut(tag, " "+name+"=")
	if strings.IndexAny(rest, `"'`) != 0 {
		return ""
	}
	value, _, _ := strings.Cut(rest[1:], rest[:1])
	return value
}

func isHidden(tag string) bool {
	return strings.Contains(tag, " ") && (strings.Contains(strings.ReplaceAll(tag, " ", ""), "display:none") || strings.Contains(tag, " hidden>") ||
		strings.Contains(tag, " hidden=") || slices.ContainsFunc(strings.Fields(attribute(tag, "class")), func(class string) bool {
		return chars.IsOneOf(class, "sortkey sr-only visually-hidden mw-editsection")
	}))
}

// superscript keeps a power of ten, and drops a footnote mark.
func (r *reader) superscript(inner string) {
	before := string(r.out[max(len(r.out)-3, 0):])
	if rest, ok := strings.CutSuffix(before, "10"); ok && (rest == "" || !chars.IsDigit(rest[0]) && rest != "." && rest != ",") {
		if exponent := strings.Replace(html.UnescapeString(inner), "−", "-", 1); chars.AllDigits(strings.TrimPrefix(exponent, "-")) {
			r.out = append(append(r.out, '^'), exponent...)
		}
	}
}

func (r *reader) bracket(s string) int {
	if r.kinds&Wiki != 0 && strings.HasPrefix(s, "[[") {
		size := NestedEnd(s, "[[", "]]")
		if size > 0 {
			target, label, labelled := strings.Cut(s[2:size-2], "|")
			if !labelled {
				label = target
			}
			if space, _, found := strings.Cut(strings.ToLower(target), ":"); !found || !chars.IsOneOf(space, "file image category") {
				r.read(label)
			} else if last := label[strings.LastIndexAny(label, "|=")+1:]; labelled && !strings.HasSuffix(last, "px") {
				r.picture = last
			}
		}
		return size
	}
	end := strings.IndexByte(s, ']')
	switch {
	case end < 0:
		return 0
	case r.kinds&Wiki != 0 && strings.HasPrefix(s, "[http") && !strings.HasPrefix(s[end:], "]("):
		_, label, _ := strings.Cut(s[:end], " ")
		r.read(label)
		return end + 1
	case r.kinds&Markdown != 0 && strings.HasPrefix(s[end:], "](") && NestedEnd(s[end+1:], "(", ")") > 0:
		if n := len(r.out); n > 0 && r.out[n-1] == '!' {
			r.out = r.out[:n-1]
		} else {
			r.read(s[1:end])
		}
		return end + 1 + NestedEnd(s[end+1:], "(", ")")
	case r.kinds&BBCode != 0:
		return r.tag(s, '[', ']')
	}
	return 0
}

// NestedEnd returns the length of the bracketed text that starts s, or 0 if none does or it is never closed.
func NestedEnd(s, opener, closer string) int {
	if !strings.HasPrefix(s, opener) || !strings.Contains(s, closer) {
		return 0
	}
	depth := 0
	for at := 0; at < len(s); at++ {
		switch {
		case s[at] == opener[0] && strings.HasPrefix(s[at:], opener):
			depth++
			at += len(opener) - 1
		case s[at] == closer[0] && strings.HasPrefix(s[at:], closer):
			at += len(closer) - 1
			depth--
			if depth == 0 {
				return at + 1
			}
		}
	}
	return 0
}

// emphasis reads Markdown's paired marks. A lone star is a footnote mark, and an underscore within a word is part of it.
func (r *reader) emphasis(s string) int {
	mark := s[:len(s)-len(strings.TrimLeft(s, s[:1]))]
	length := strings.Index(s[len(mark):], mark)
	inWord := len(r.out) > 0 && r.out[len(r.out)-1] != ' ' && (s[0] == '_' || mark == "*")
	if length <= 0 || inWord || mark == "~" || s[len(mark)] == ' ' && s[0] != '`' {
		return 0
	}
	switch inner := s[len(mark) : len(mark)+length]; s[0] {
	case '`':
		r.out = append(r.out, inner...)
	case '*', '_':
		r.read(inner)
	}
	return length + 2*len(mark)
}

// reddit reads a spoiler, as ">!5!<", and drops a remark in superscript, as "^(1)" or " ^^rounded".
func (r *reader) reddit(s string) int {
	afterMarks := strings.TrimLeft(s, "^")
	switch end := strings.Index(s, "!<"); {
	case strings.HasPrefix(s, ">!") && end > 1:
		r.read(s[len(">!"):end])
		return end + len("!<")
	case s[0] != '^' || len(r.out) == 0 || !chars.IsDigit(r.out[0]):
	case strings.HasPrefix(afterMarks, "("):
		if size := NestedEnd(afterMarks, "(", ")"); size > 0 {
			r.superscript(afterMarks[1 : size-1])
			return len(s) - len(afterMarks) + size
		}
	case r.out[len(r.out)-1] == ' ' && chars.StartsWithLetter(afterMarks):
		return strings.IndexByte(s+" ", ' ')
	}
	return 0
}
