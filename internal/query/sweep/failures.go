package sweep

import (
	"fmt"
	"slices"

	"github.com/savant/savant/internal/base/diag"
)

// mostFailuresNamed is how many failing cases are described. The rest are counted.
const mostFailuresNamed = 5

// failureLog records the cases that a table went on past, each once.
type failureLog struct {
	cases map[int]bool
	named []failure
}

type failure struct {
	number int // of the case
	err    error
}

// add ignores a nil error.
func (l *failureLog) add(number int, err error) {
	if err == nil || l.cases[number] {
		return
	}
	l.count(number)
	if len(l.named) < mostFailuresNamed {
		l.named = append(l.named, failure{number, err})
	}
}

func (l *failureLog) count(number int) {
	if l.cases == nil {
		l.cases = map[int]bool{}
	}
	l.cases[number] = true
}

func (l *failureLog) include(other failureLog) {
	for _, f := range other.named {
		l.add(f.number, f.err)
	}
	for number := range other.cases {
		l.count(number)
	}
}

func (l *failureLog) summary() error {
	if len(l.cases) == 0 {
		return nil
	}
	return diag.Within(l.named[0].err, "%s failed; the first", diag.Count(len(l.cases), "case"))
}

func (l *failureLog) notes() (notes []diag.Note) {
	for _, f := range l.named {
		notes = append(notes, failureNote(f.err))
	}
	if rest := len(l.cases) - len(l.named); rest > 0 {
		notes = append(notes, diag.Notef("%s failed too", diag.Count(rest, "more case")))
	}
	return notes
}

// FailureNotes describes the first few of the errors of some cases, and counts the rest.
func FailureNotes(failures []error) []diag.Note {
	var log failureLog
	for i, err := range failures {
		log.add(i, err)
	}
	return log.notes()
}

// failureNote puts the error of a case in one line: its inputs, its place and its cause.
func failureNote(err error) diag.Note {
	cause := diag.All(err)[0]
	text := cause.Message
	if at := cause.Span; at.File != nil && at.File.Name != "expression" {
		line, _ := at.Position()
		text += fmt.Sprintf(" (%s:%d)", at.File.Name, line)
	}
	if len(cause.Notes) > 0 {
		text = cause.Notes[len(cause.Notes)-1].Message + ": " + text
	}
	return diag.Note{Message: text}
}

// OfferToGoOn adds to the error of one case the remedy of going on past it.
func OfferToGoOn(err error) error {
	offered := *diag.All(err)[0]
	offered.Remedies = append(slices.Clip(offered.Remedies), diag.Set("keep-going", "go on past such cells"))
	return &offered
}
