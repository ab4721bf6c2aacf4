package diag

import (
	"cmp"
	"slices"
	"strings"
)

// Replace returns the edit that puts text in the place of s.
func (s Span) Replace(text string) Edit { return Edit{s, text} }

// Prepend returns the edit that inserts text just before s.
func (s Span) Prepend(text string) Edit { return Edit{Span{s.File, s.Start, s.Start}, text} }

// Append returns the edit that inserts text just after s.
func (s Span) Append(text string) Edit { return Edit{Span{s.File, s.End, s.End}, text} }

// WithFix adds a way to mend the mistake, and returns e.
func (e *Error) WithFix(title string, edits ...Edit) *Error {
	e.Fixes = append(e.Fixes, Fix{Title: title, Edits: edits})
	return e
}

// WithReplacement adds the fix that puts text in the place of a span, and returns e. If e has no hint, that is its hint.
func (e *Error) WithReplacement(at Span, text string) *Error {
	shown := strings.TrimSpace(text)
	e.Hint = cmp.Or(e.Hint, "write `"+shown+"`")
	return e.WithFix("Write `"+shown+"`", at.Replace(text))
}

// WithRemoval adds the fix that deletes a span, and returns e.
func (e *Error) WithRemoval(at Span) *Error {
	return e.WithFix("Delete "+Quote(strings.TrimSpace(at.Source())), at.Replace(""))
}

// Between returns the span from the end of s to the start of next.
func (s Span) Between(next Span) Span { return Span{s.File, s.End, next.Start} }

// Apply returns a file's text after those of the edits that are in it.
// Insertions at one place keep their order, and an edit that overlaps an earlier one is left out.
func (f *File) Apply(edits []Edit) string {
	edits = slices.Clone(edits)
	slices.SortStableFunc(edits, func(a, b Edit) int {
		return cmp.Or(a.Span.Start-b.Span.Start, a.Span.End-b.Span.End)
	})
	var text strings.Builder
	done := 0
	for _, edit := range edits {
		if edit.Span.File == f && edit.Span.Start >= done {
			text.WriteString(f.Text[done:edit.Span.Start])
			text.WriteString(edit.Text)
			done = edit.Span.End
		}
	}
	return text.String() + f.Text[done:]
}
