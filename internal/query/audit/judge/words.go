package judge

import (
	"slices"
	"strings"

	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/engine/eval"
	"github.com/savant/savant/internal/query/report"
	"github.com/savant/savant/internal/table/chars"
	"github.com/savant/savant/internal/table/numeral"
	"github.com/savant/savant/internal/table/read"
	"github.com/savant/savant/internal/table/write"
)

// TruthOf reads a word or a sign for yes or no.
func TruthOf(text string) (truth, ok bool) {
	if len(text) > len("false") && !strings.HasSuffix(text, "\ufe0f") {
		return false, false
	}
	switch strings.ToLower(strings.TrimSuffix(text, "\ufe0f")) {
	case "true", "yes", "y", "on", "✓", "✔", "✅":
		return true, true
	case "false", "no", "n", "off", "✗", "✘", "❌":
		return false, true
	}
	return false, false
}

// SameWords reports whether two names differ only in letter case, spacing and punctuation other than a plus.
func SameWords(a, b string) bool {
	return a == b || read.Key(a) != "" && read.Key(a) == read.Key(b) && strings.Count(a, "+") == strings.Count(b, "+")
}

// IsMistyped reports whether a cell is a number with a slip in it, such as "2O" or "1..5", rather than words.
func IsMistyped(text string, figure numeral.Figure) bool {
	letters := figure.Unit + figure.Label
	if figure.Shape != numeral.Words && (letters == "" || strings.Trim(letters, "OolI.") != "" || strings.Contains(text, " ")) {
		return false
	}
	const longest = 40
	if len(text) > longest || strings.HasSuffix(text, "-") { // the latter may be an accountant's minus
		return false
	}
	return text == "O" || strings.Trim(text, "0123456789OolI.,%-+−") == "" && chars.HasDigits(text)
}

func judgeTruth(cell read.Cell, truth bool) Verdict {
	published, ok := TruthOf(cell.Name())
	if GivesNoFigure(cell) {
		return judgeWords(cell)
	}
	if !ok {
		return Doubt("it is neither yes nor no")
	}
	if published == truth {
		return Verdict{Outcome: Right}
	}
	pairs := strings.Fields("true false True False TRUE FALSE yes no Yes No YES NO y n Y N on off ✓ ✗ ✔ ✘ ✅ ❌")
	opposite := value.Bool(truth).String()
	if i := slices.Index(pairs, cell.Name()); i >= 0 {
		opposite = pairs[i^1]
	}
	return Replaced(cell, opposite, "")
}

// GivesNoFigure reports whether a cell is blank, or says in words that it has no figure. Any other word may stand for one.
func GivesNoFigure(cell read.Cell) bool {
	const absences = "unknown untested unreleased unavailable notavailable notapplicable todo max maxed maxlevel"
	shape := cell.Figure().Shape
	return shape == numeral.Blank || shape == numeral.Words && chars.IsOneOf(read.Key(cell.Name()), absences)
}

// IsZero reports whether a cell holds a zero, or a word for it.
func IsZero(cell read.Cell) bool {
	figure := cell.Figure()
	if figure.Shape == numeral.Single {
		return figure.Numbers[0].Digits.IsZero() && figure.Remark == ""
	}
	return chars.IsOneOf(read.Key(cell.Name()), "zero none nil nothing never free")
}

// judgeWords is the verdict on words that stand where a number is due.
func judgeWords(cell read.Cell) Verdict {
	if GivesNoFigure(cell) {
		return Skip("it is not a figure")
	}
	return Doubt("it cannot be read as a figure")
}

// judgeWordsForNumber accepts the words for nothing and for certainty, and the way that Savant itself writes an inexact number.
func (n Notation) judgeWordsForNumber(cell read.Cell, x num.Num) Verdict {
	if isOwnWording(cell, eval.Result{Value: value.Number(x)}) {
		return Verdict{Outcome: Right}
	}
	isCertainty := chars.IsOneOf(read.Key(cell.Name()), "always guaranteed certain")
	if IsZero(cell) && x.Compare(num.Num{}) == num.Equal || isCertainty && x.Compare(n.Scale) == num.Equal {
		return Verdict{Outcome: Right}
	}
	return judgeWords(cell)
}

func isOwnWording(cell read.Cell, result eval.Result) bool {
	answer := report.Answer{Result: result}
	return slices.ContainsFunc([]write.Audience{write.People, write.Spreadsheets}, func(audience write.Audience) bool {
		written, _ := answer.Cell(report.Style{}, audience)
		return written.Text == cell.Text
	})
}
