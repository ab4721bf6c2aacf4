package diag

import (
	"fmt"
	"slices"
	"strings"
)

// Remedy is a way out that lies in the request, and not in the user's text. Each front end offers it in
// its own way: the terminal as a flag, the page as a control. So code below the front ends names neither.
type Remedy struct {
	Kind   RemedyKind
	Name   string   // of the limit, the option or the question
	Text   string   // what to do, in words that suit any front end
	Values []string // examples of the option's value, the methods that may do, or the model to ask
}

// RemedyKind says what a Remedy changes.
type RemedyKind int

// The kinds of remedy.
const (
	Advice     RemedyKind = iota // nothing that a front end has to name
	RaiseLimit                   // a limit was passed
	SetOption
	UseMethod // an inexact method may do
	AskOther  // another kind of question suits better
)

// The methods of working that give up exactness.
const (
	Float  = "float"
	Sample = "sample"
)

// UsualSamples is how many plays the method Sample takes, where the user does not say.
const UsualSamples = 100_000

// Advise returns a remedy that is only words.
func Advise(format string, args ...any) Remedy {
	return Remedy{Kind: Advice, Text: fmt.Sprintf(format, args...)}
}

// Raise returns the remedy for a limit that was passed.
func Raise[Limit ~string](limit Limit) Remedy {
	return Remedy{Kind: RaiseLimit, Name: string(limit), Text: "raise the limit"}
}

// Set returns the remedy of giving an option, as in Set("encoding", "name its encoding", "shift_jis").
// Several values show the option given several times.
func Set(option, text string, values ...string) Remedy {
	return Remedy{Kind: SetOption, Name: option, Text: text, Values: values}
}

// Try returns the remedy of working by one of some inexact methods.
func Try(methods ...string) Remedy {
	return Remedy{Kind: UseMethod, Text: "try the method " + Join(methods, "or"), Values: methods}
}

// Ask returns the remedy of asking another kind of question, as in Ask("breakpoints", "list where it changes").
// It may name the model to ask it of.
func Ask(question, text string, model ...string) Remedy {
	return Remedy{Kind: AskOther, Name: question, Text: text, Values: model}
}

// Wording puts a remedy into one front end's words, or gives "" if its readers cannot follow it.
// A nil Wording gives the remedy's own text.
type Wording func(Remedy) string

// alternatives joins a hint and some remedies, as in "a, b, or c".
func (w Wording) alternatives(hint string, remedies []Remedy) string {
	var parts []string
	if hint != "" {
		parts = append(parts, hint)
	}
	for _, remedy := range remedies {
		text := remedy.Text
		if w != nil && remedy.Kind != Advice {
			text = w(remedy)
		}
		if text != "" {
			parts = append(parts, text)
		}
	}
	if last := len(parts) - 1; last > 0 {
		parts[last] = "or " + parts[last]
	}
	return strings.Join(parts, ", ")
}

// WithRemedy adds ways out, which are offered after the hint, and returns e.
func (e *Error) WithRemedy(remedies ...Remedy) *Error {
	e.Remedies = append(e.Remedies, remedies...)
	return e
}

// WithoutMethod returns a copy of the first mistake in err that does not offer a method, for a question that cannot use it.
func WithoutMethod(err error, method string) *Error {
	e := *All(err)[0]
	e.Remedies = nil
	for _, remedy := range All(err)[0].Remedies {
		if remedy.Kind == UseMethod {
			remedy = Try(slices.DeleteFunc(slices.Clone(remedy.Values), func(m string) bool { return m == method })...)
		}
		if remedy.Kind != UseMethod || len(remedy.Values) > 0 {
			e.WithRemedy(remedy)
		}
	}
	return &e
}

// Help returns the hint and the remedies as one sentence, or "".
func (e *Error) Help(w Wording) string { return w.alternatives(e.Hint, e.Remedies) }

// AsNote returns the mistake as a remark, for a caller that carries on without the part at fault.
func (e *Error) AsNote() Note {
	note := Note{Span: e.Span, Message: e.Message}
	if e.Hint != "" {
		note = note.With(Advise("%s", e.Hint))
	}
	return note.With(e.Remedies...)
}

// Note is a remark: on a result, or on another place that explains an Error.
type Note struct {
	Span     Span
	Message  string
	Remedies []Remedy
}

// Notef returns a Note with no place.
func Notef(format string, args ...any) Note { return Note{Message: fmt.Sprintf(format, args...)} }

// With returns the note with more remedies.
func (n Note) With(remedies ...Remedy) Note {
	n.Remedies = append(n.Remedies[:len(n.Remedies):len(n.Remedies)], remedies...)
	return n
}

// Words returns the remark, and then its remedies.
func (n Note) Words(w Wording) string {
	if help := w.alternatives("", n.Remedies); help != "" {
		return n.Message + "; " + help
	}
	return n.Message
}

func (n Note) String() string { return n.Words(nil) }

// Notes words each of some notes. The list is never nil.
func (w Wording) Notes(notes []Note) []string {
	texts := make([]string, len(notes))
	for i, note := range notes {
		texts[i] = note.Words(w)
	}
	return texts
}
