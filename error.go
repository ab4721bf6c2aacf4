package savant

import "github.com/savant/savant/internal/base/diag"

// Error is the type of every error from this package: a mistake in a model,
// an expression or an input, or work that was stopped. Where there are several
// mistakes, the fields describe the first, and the Error method writes them all.
type Error struct {
	File         string // "" if the mistake has no place
	Line, Column int    // counted from 1, the column in characters; 0 if the mistake has no place
	Message      string // the cause
	Hint         string // the fix, or ""

	all diag.List
}

func newError(err error) *Error {
	all := diag.All(err)
	e := &Error{Message: all[0].Message, Hint: all[0].Help(nil), all: all}
	if at := all[0].Span; at.File != nil {
		e.File = at.File.Name
		e.Line, e.Column = at.Position()
	}
	return e
}

// Error writes the mistake as the command line does, with its line of source.
func (e *Error) Error() string {
	if e.all == nil {
		return e.Message
	}
	return e.all.Error()
}

// Unwrap lets errors.Is find a cause such as context.Canceled or fs.ErrNotExist.
func (e *Error) Unwrap() error { return e.all.Err() }
