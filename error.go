package savant

import (
	"slices"
	"strings"

	"github.com/savant/savant/internal/base/diag"
)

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

// newError returns nil for nil.
func newError(err error) error {
	if err == nil {
		return nil
	}
	all := diag.All(err)
	e := &Error{Message: all[0].Message, Hint: all[0].Help(word), all: all}
	if at := all[0].Span; at.File != nil {
		e.File = at.File.Name
		e.Line, e.Column = at.Position()
	}
	return e
}

// word offers the remedies that a program can follow.
func word(r diag.Remedy) string {
	switch {
	case r.Kind == diag.UseMethod:
		methods := strings.NewReplacer("float", "Options.Float", "sample", "Options.Samples")
		return "try " + methods.Replace(diag.Join(r.Values, "or"))
	case r.Kind == diag.RaiseLimit && r.Name == "time":
		return r.Text + " by giving the context a deadline"
	case r.Kind == diag.RaiseLimit && slices.Contains(limits, r.Name):
		return r.Text + " with Options.Max" + strings.ToUpper(r.Name[:1]) + r.Name[1:]
	case r.Kind == diag.SetOption && fields[r.Name] != "":
		return r.Text + " with " + fields[r.Name]
	}
	return ""
}

var limits = []string{"outcomes", "states", "digits", "recursion", "depth", "memory"}

// fields has the field that stands for each option.
var fields = map[string]string{
	"rows": "Table.Rows", "pages": "Table.Pages", "keep-going": "KeepGoing", "top": "Table.Top",
	"for": "Search.For", "minimize": "Search.Minimize", "monotone": "Search.Monotone",
	"map": "Page.Map", "table": "Page.Table", "encoding": "Page.Encoding", "decimal": "Page.Decimal", "delimiter": "Page.Delimiter",
}

// Error writes the mistake as the command line does, with its line of source.
func (e *Error) Error() string {
	if e.all == nil {
		return e.Message
	}
	return e.all.Render(diag.Style{Wording: word})
}

// Unwrap lets errors.Is find a cause such as context.Canceled or fs.ErrNotExist.
func (e *Error) Unwrap() error { return e.all.Err() }
