// Package diag describes mistakes in a user's text: where they are, what is
// wrong, and how to mend it. Messages are data, rendered late, so that the
// terminal and the page share them.
package diag

import (
	"fmt"
	"runtime/debug"
	"slices"
	"strings"
	"unicode/utf8"
)

// File is a text that spans point into.
type File struct {
	Name string
	Text string
}

// Span is a range of bytes in a file. The zero Span is nowhere.
type Span struct {
	File       *File
	Start, End int
}

// Where returns the span, so that a type that embeds one can give its place.
func (s Span) Where() Span { return s }

// To returns the span from the start of s to the end of last.
func (s Span) To(last Span) Span { return Span{s.File, s.Start, last.End} }

// Touches reports whether two spans of one file overlap or meet.
func (s Span) Touches(other Span) bool {
	return s.File != nil && s.File == other.File && s.Start <= other.End && other.Start <= s.End
}

// Source returns the text that the span covers.
func (s Span) Source() string {
	if s.File == nil {
		return ""
	}
	return s.File.Text[s.Start:s.End]
}

// Position returns the line and column of the span's start. Both count from 1,
// the column in characters; both are 0 for the zero Span.
func (s Span) Position() (line, column int) {
	if s.File == nil {
		return 0, 0
	}
	before := s.File.Text[:s.Start]
	return strings.Count(before, "\n") + 1, utf8.RuneCountInString(before[s.lineStart():]) + 1
}

func (s Span) lineStart() int { return strings.LastIndexByte(s.File.Text[:s.Start], '\n') + 1 }

// Error is one mistake.
type Error struct {
	Span     Span
	Message  string   // the cause, in lower case and with no full stop
	Hint     string   // how to mend the text, or ""
	Remedies []Remedy // what to change in the request
	Notes    []Note
	Fixes    []Fix // changes to the text, any one of which mends it
	Cause    error // what errors.Is and errors.As see behind it, or nil
}

// Fix is a change to the text that mends a mistake.
type Fix struct {
	Title    string // what it does, for a button
	Edits    []Edit
	Upgrades bool // it makes a model of an earlier release mean what it did there
}

// Edit replaces a span with a text.
type Edit struct {
	Span Span
	Text string
}

// Errorf returns an Error at the given place.
func Errorf(at Span, format string, args ...any) *Error {
	return &Error{Span: at, Message: fmt.Sprintf(format, args...)}
}

// Unplaced returns an Error that has no place in a file.
func Unplaced(format string, args ...any) *Error { return Errorf(Span{}, format, args...) }

// WithHint sets the suggested fix, and returns e.
func (e *Error) WithHint(format string, args ...any) *Error {
	e.Hint = fmt.Sprintf(format, args...)
	return e
}

// WithNote adds a related place, and returns e.
func (e *Error) WithNote(at Span, format string, args ...any) *Error {
	e.Notes = append(e.Notes, Note{Span: at, Message: fmt.Sprintf(format, args...)})
	return e
}

// Suggest offers the candidate nearest to word, if one is near, in place of any other help, and returns e.
func (e *Error) Suggest(word string, candidates []string) *Error {
	nearest := Nearest(word, candidates)
	if nearest == "" {
		return e
	}
	e.Hint, e.Remedies = fmt.Sprintf("did you mean `%s`?", nearest), nil
	if e.Span.File != nil && e.Span.Source() == word {
		e.WithReplacement(e.Span, nearest)
	}
	return e
}

// Noted returns a copy of the first mistake in err with one more note, so that goroutines may share err.
func Noted(err error, at Span, format string, args ...any) *Error {
	noted := *All(err)[0]
	noted.Notes = slices.Clip(noted.Notes)
	return noted.WithNote(at, format, args...)
}

// Within returns a copy of the first mistake in err, with words before its message that say where it arose.
func Within(err error, format string, args ...any) *Error {
	within := *All(err)[0]
	within.Message = fmt.Sprintf(format, args...) + ": " + within.Message
	return &within
}

// Bug returns the error for a panic that has just been recovered.
func Bug(cause any) error { return fmt.Errorf("this is a bug in Savant: %v\n%s", cause, debug.Stack()) }

func (e *Error) Error() string { return e.Render(Style{}) }
func (e *Error) Unwrap() error { return e.Cause }

// List is several mistakes, in the order of the text.
type List []*Error

func (l List) Error() string { return l.Render(Style{}) }

func (l List) Unwrap() []error {
	errs := make([]error, len(l))
	for i, e := range l {
		errs[i] = e
	}
	return errs
}

// Add appends the mistakes in err, which may be nil.
func (l *List) Add(err error) {
	if err != nil {
		*l = append(*l, All(err)...)
	}
}

// Err returns l as an error, or nil if it is empty.
func (l List) Err() error {
	if len(l) == 0 {
		return nil
	}
	return l
}
