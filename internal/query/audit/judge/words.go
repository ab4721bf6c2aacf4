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
	if !ok {
		return Skip("it is neither yes nor no")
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

// judgeWordsForNumber accepts the way that Savant itself writes an inexact number.
func (n Notation) judgeWordsForNumber(cell read.Cell, x num.Num) Verdict {
	if isOwnWording(cell, eval.Result{Value: value.Number(x)}) {
		return Verdict{Outcome: Right}
	}
	if strings.ContainsAny(cell.Text, "0123456789#") || strings.EqualFold(cell.Text, "NaN") {
		return Doubt("it cannot be read as a figure")
	}
	return Skip("it is not a figure")
}

func isOwnWording(cell read.Cell, result eval.Result) bool {
	answer := report.Answer{Result: result}
	return slices.ContainsFunc([]write.Audience{write.People, write.Spreadsheets}, func(audience write.Audience) bool {
		written, _ := answer.Cell(report.Style{}, audience)
		return written.Text == cell.Text
	})
}
