package marker

import "strings"

// argument says whether a place in wikitext is inside a template's call. There
// a pipe starts the next argument, and the first equals sign ends this one's name.
type argument uint8

const (
	outside argument = iota
	unnamed
	named
)

var separators = pattern(`<math\b.*?</math>|[|=]`)

// protect writes a table's markup so that it passes through the argument whole. A wiki does not look inside <math>.
func (a argument) protect(lines string) string {
	return separators().ReplaceAllStringFunc(lines, func(found string) string {
		switch {
		case found == "|" && a != outside:
			return "{{!}}"
		case found == "=" && a == unnamed:
			return "{{=}}"
		}
		return found
	})
}

// templates follows the calls and links that are open, innermost last, as a wiki's preprocessor does.
type templates []opening

type opening struct {
	closer   byte
	marks    int // the braces or brackets that are still open
	argument argument
	waiting  []placed // the markers in it, which are in a template only if it is ever closed
}

var closers = map[byte]byte{'{': '}', '[': ']'}

type placed struct {
	marker   *Marker
	argument argument
}

// read takes in the start of the text, and returns how much of it that was.
func (t *templates) read(text string) int {
	c, top := text[0], &opening{}
	if len(*t) > 0 {
		top = &(*t)[len(*t)-1]
	}
	switch c {
	case '|':
		top.argument = unnamed
	case '=':
		top.argument = named
	case '{', '[', '}', ']':
		run := len(text) - len(strings.TrimLeft(text, text[:1]))
		if closer := closers[c]; closer != 0 && run > 1 {
			*t = append(*t, opening{closer: closer, marks: run, argument: unnamed})
		}
		t.close(c, run)
		return run
	}
	return 1
}

// close ends as many openings as a run of marks can.
func (t *templates) close(mark byte, left int) {
	for left > 1 && len(*t) > 0 && (*t)[len(*t)-1].closer == mark {
		top := &(*t)[len(*t)-1]
		for _, p := range top.waiting {
			p.marker.argument = p.argument
		}
		top.waiting = nil
		closed := min(left, top.marks)
		left -= closed
		top.marks -= closed
		top.argument = unnamed
		if top.marks < 2 {
			*t = (*t)[:len(*t)-1]
		}
	}
}

// place takes in a marker, whose argument is set when the call around it ends.
func (t templates) place(m *Marker) {
	last := len(t) - 1
	if last >= 0 && t[last].closer == '}' {
		t[last].waiting = append(t[last].waiting, placed{m, t[last].argument})
	}
}
