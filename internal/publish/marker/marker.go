// Package marker finds the parts of a page that a command keeps current:
//
//	<!-- savant: COMMAND -->text<!-- /savant -->
//
// It replaces the text between the two comments, and leaves every other byte as
// it was. What a command means is the caller's business.
package marker

import (
	"cmp"
	"strings"

	"github.com/savant/savant/internal/base/diag"
	"github.com/savant/savant/internal/table/charset"
)

// Page is a text with markers in it.
type Page struct {
	File     *diag.File
	Markup   Markup
	Markers  []*Marker
	Gives    func(text string) bool // reports whether a text is one that the commands have to give; by default none is
	saved    charset.Saved
	isLegacy bool // its encoding, or the one that it declares, lacks some characters
}

// Marker is a command and the text that it last gave.
type Marker struct {
	Command diag.Span
	Words   []string // of the command
	opening diag.Span
	content diag.Span
	fresh   string

	// Dropped lists the words that the fresh text replaces, and that the marker may or may not have written.
	Dropped []string

	// What stands around it decides how its text must be written.
	linePrefix string // from the start of its line
	lineEnd    string // the nearest one
	argument   argument
}

// IsBlock reports whether the text stands on lines of its own.
func (m *Marker) IsBlock() bool { return strings.ContainsAny(m.content.Source(), "\r\n") }

// IsStale reports whether the text that was put in differs from the page's.
func (m *Marker) IsStale() bool { return m.fresh != m.content.Source() }

// Change returns the page's text and the one that was put in, without the space around them.
func (m *Marker) Change() (before, after string) {
	return strings.TrimSpace(m.content.Source()), strings.TrimSpace(m.fresh)
}

// legacyCharset matches where a web page tells browsers that it is not in Unicode.
var legacyCharset = pattern(`(?i)<meta[^>]*charset=["']?([a-tv-z]|us)`)

// Read finds the markers in a file. With no markup given, its name or its text must show which it is.
func Read(name string, data []byte, markup Markup, encoding string) (*Page, error) {
	saved, err := charset.Read(name, data, encoding)
	if err != nil {
		return nil, err
	}
	text := saved.Text
	p := &Page{File: &diag.File{Name: name, Text: text}, Markup: markup, saved: saved}
	p.Gives = func(string) bool { return false }
	p.isLegacy = !saved.IsUnicode() || legacyCharset().MatchString(text)
	if p.Markup == "" {
		p.Markup = markupOf(name, text)
	}
	if err := p.findMarkers(); err != nil {
		return nil, err
	}
	if p.Markup == "" && len(p.Markers) > 0 {
		return nil, diag.Unplaced("it is not clear what %s is written in", name).
			WithRemedy(diag.Set("read-as", "say whether it is wikitext, markdown or html"))
	}
	return p, nil
}

const (
	commentStart, commentEnd = "<!--", "-->"
	closing                  = "<!-- /savant -->"
	spaces                   = " \t\r\n\u00a0"
)

func (p *Page) span(start, end int) diag.Span { return diag.Span{File: p.File, Start: start, End: end} }

func (p *Page) findMarkers() error {
	text := p.File.Text
	var open *Marker
	quotes := quoter{text: text, markup: p.Markup, endless: map[string]int{}}
	var braces templates
	for at := 0; at < len(text); {
		length := 0
		switch {
		case strings.HasPrefix(text[at:], commentStart):
			comment := p.commentAt(at)
			next, err := p.readComment(comment, open)
			if err != nil {
				return err
			}
			if open == nil && next != nil {
				braces.place(next)
			}
			open, length = next, comment.End-at
		case open == nil:
			length = quotes.lengthAt(at)
			if length == 0 && p.Markup == Wikitext {
				length = braces.read(text[at:])
			}
		}
		at += max(length, 1)
	}
	if open != nil {
		return unclosed(open)
	}
	p.findLines()
	var mistakes diag.List
	for _, m := range p.Markers {
		words, err := splitWords(m.Command)
		if err != nil {
			mistakes = append(mistakes, err)
		}
		m.Words = words
	}
	return mistakes.Err()
}

// commentAt returns the comment that starts at a place. One with no end takes the rest of the page.
func (p *Page) commentAt(start int) diag.Span {
	_, rest, _ := strings.Cut(p.File.Text[start+len(commentStart):], commentEnd)
	return p.span(start, len(p.File.Text)-len(rest))
}

var nearOpening = pattern(`^\s*(\pL+)\s*:\s*(?:eval|table|formula)\s`)

// readComment takes the marker that is open before a comment, or nil, and returns the one that is open after it.
func (p *Page) readComment(comment diag.Span, open *Marker) (*Marker, error) {
	inside, isClosed := strings.CutSuffix(comment.Source()[len(commentStart):], commentEnd)
	command, isOpening := cutWord(inside, "savant", ":")
	rest, isClosing := cutWord(inside, "/", "savant")
	isClosing = isClosing && strings.Trim(rest, spaces) == ""
	switch {
	case isOpening && (!isClosed || strings.Contains(inside, commentStart)):
		return nil, diag.Errorf(comment, "this marker's comment does not end").WithHint("end it with `-->`")
	case isOpening && open != nil:
		return nil, unclosed(open)
	case isOpening:
		start := comment.End - len(commentEnd) - len(strings.TrimLeft(command, spaces))
		return &Marker{opening: comment, Command: p.span(start, start+len(strings.Trim(command, spaces)))}, nil
	case isClosing && open == nil:
		return nil, diag.Errorf(comment, "no marker is open here").WithHint("one starts as in `<!-- savant: eval EXPR -->`")
	case isClosing:
		open.content = p.span(open.opening.End, comment.Start)
		open.fresh = open.content.Source()
		p.Markers = append(p.Markers, open)
		return nil, nil
	}
	near := nearOpening().FindStringSubmatch(inside)
	if near != nil && diag.IsMisspelling(near[1], "savant") {
		return nil, mistyped(comment)
	}
	return open, nil
}

// findLines reads the page once, even if all its markers are on one line.
func (p *Page) findLines() {
	text := p.File.Text
	start, searched, end := 0, 0, -1 // of the latest line; how far its start has been sought; its end
	firstLine, _ := cutLine(text)
	firstEnd := cmp.Or(lineEndAt(text, len(firstLine)), "\n")
	for _, m := range p.Markers {
		if i := strings.LastIndexAny(text[searched:m.opening.Start], "\r\n"); i >= 0 {
			start = searched + i + 1
		}
		searched = m.opening.Start
		if end < m.opening.End {
			line, _ := cutLine(text[m.opening.End:])
			end = m.opening.End + len(line)
		}
		m.linePrefix, m.lineEnd = text[start:m.opening.Start], cmp.Or(lineEndAt(text, end), firstEnd)
	}
}

// lineEndAt returns "" at the end of the text.
func lineEndAt(text string, at int) string {
	_, rest := cutLine(text[at:])
	return text[at : len(text)-len(rest)]
}

func unclosed(m *Marker) error {
	return diag.Errorf(m.Command, "this marker is not closed").WithHint("put `%s` where its text ends", closing)
}

// cutWord removes the parts from the start of text, in any case and with any space before each.
func cutWord(text string, parts ...string) (rest string, found bool) {
	for _, part := range parts {
		text = strings.TrimLeft(text, spaces)
		if len(text) < len(part) || !strings.EqualFold(text[:len(part)], part) {
			return "", false
		}
		text = text[len(part):]
	}
	return text, true
}

// Text returns the page with all that was put in.
func (p *Page) Text() string {
	var b strings.Builder
	at := 0
	for _, m := range p.Markers {
		b.WriteString(p.File.Text[at:m.content.Start])
		b.WriteString(m.fresh)
		at = m.content.End
	}
	b.WriteString(p.File.Text[at:])
	return b.String()
}

// Bytes returns the Text as the file was saved.
func (p *Page) Bytes() ([]byte, error) { return p.saved.Encode(p.Text()) }
