// Package judge compares one published cell with the model's answers, at the precision that the cell shows.
// For a wrong cell it gives the likely cause, and the right text in the cell's own notation.
package judge

import (
	"fmt"

	"github.com/savant/savant/internal/base/diag"
	"github.com/savant/savant/internal/table/numeral"
	"github.com/savant/savant/internal/table/read"
)

// Outcome is how a cell fared.
type Outcome uint8

// The outcomes. Where a cell has several, the later one stands.
const (
	Empty Outcome = iota
	Right
	Wrong
	Skipped
	Doubtful // skipped, though it is the model's business
)

// Verdict is the judgement of one cell.
type Verdict struct {
	Outcome    Outcome
	Reason     string // why it is skipped, or the likely cause of an error
	Remedies   []diag.Remedy
	Nearness   float64          // of a wrong figure: the ratio of the smaller to the larger, of it and the model's
	Changes    []numeral.Change // what would make it right
	IsRounding bool             // it is only rounded another way
	NoFix      bool             // the changes show the right value, but are not all that the cell needs
	IsPartial  bool             // it holds a further figure, which was not judged
}

// Skip is the verdict on a cell that the model has nothing to say about.
func Skip(format string, args ...any) Verdict {
	return Verdict{Outcome: Skipped, Reason: fmt.Sprintf(format, args...)}
}

// Doubt is the verdict on a cell that belongs to the model, and still cannot be judged.
func Doubt(format string, args ...any) Verdict {
	return Verdict{Outcome: Doubtful, Reason: fmt.Sprintf(format, args...)}
}

// InFull returns the verdict on all that the cell holds, which is in doubt if only a part was found right.
func (v Verdict) InFull() Verdict {
	if v.Outcome == Right && v.IsPartial {
		return Doubt("it starts with the right figure, but the model does not say what the further one is")
	}
	return v
}

// With returns the verdict with the ways to settle it.
func (v Verdict) With(remedies ...diag.Remedy) Verdict {
	v.Remedies = remedies
	return v
}

// Replaced is the verdict on a cell that is wrong as a whole.
func Replaced(cell read.Cell, text, cause string) Verdict {
	return Verdict{Outcome: Wrong, Reason: cause, Changes: []numeral.Change{{End: len(cell.Name()), Text: text}}}
}
