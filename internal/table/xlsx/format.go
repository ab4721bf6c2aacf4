//go:build !wasm || full

package xlsx

// excelize can show a number as its format says, but that rounds it and writes a date in the
// writer's own order. A table needs every digit, so only the meaning of the format is taken.

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/xuri/nfp"

	"github.com/savant/savant/internal/table/numeral"
)

// numberFormat is what matters of the way that a cell shows its number.
type numberFormat struct {
	places        int
	percent, date bool
	clock         clock
	unit          string // as in `0 "min"`
}

// clock says which parts of a time a format shows.
type clock struct{ hours, seconds bool }

// builtInFormat returns a code that means the same as a format that has only a number.
func builtInFormat(id int) string {
	switch {
	case id == 2, id == 4:
		return "0.00"
	case id == 9:
		return "0%"
	case id == 10:
		return "0.00%"
	case id == 22:
		return "yyyy-mm-dd hh:mm"
	case id == 45, id == 47:
		return "mm:ss"
	case id == 19, id == 21, id == 33, id == 35, id == 46:
		return "hh:mm:ss"
	case id == 18, id == 20, id == 32, id == 34:
		return "hh:mm"
	case id >= 14 && id <= 17, id >= 27 && id <= 36, id >= 50 && id <= 58:
		return "yyyy-mm-dd"
	}
	return "0"
}

// parseFormat reads the first section of a code such as `#,##0.0%;[Red]-0.0%`.
func parseFormat(code string) (f numberFormat) {
	parser := nfp.NumberFormatParser()
	sections := parser.Parse(code)
	if len(sections) == 0 {
		return f
	}
	var previous, suffix string
	hasMonth, isScaled := false, false
	for _, token := range sections[0].Items {
		switch token.TType {
		case nfp.TokenTypeZeroPlaceHolder:
			if previous == nfp.TokenTypeDecimalPoint {
				f.places = len(token.TValue)
			}
			isScaled, suffix = false, ""
		case nfp.TokenTypeThousandsSeparator:
			isScaled = true // unless digits follow
		case nfp.TokenTypePercent:
			f.percent = true
		case nfp.TokenTypeLiteral:
			suffix += token.TValue
		case nfp.TokenTypeDateTimes, nfp.TokenTypeElapsedDateTimes:
			letters := strings.ToLower(token.TValue)
			f.date = f.date || strings.ContainsAny(letters, "dy")
			f.clock.hours = f.clock.hours || strings.Contains(letters, "h")
			f.clock.seconds = f.clock.seconds || strings.Contains(letters, "s") || token.TType == nfp.TokenTypeElapsedDateTimes && letters[0] == 'm'
			hasMonth = true
		}
		previous = token.TType
	}
	f.date = f.date || hasMonth && f.clock == clock{}
	suffix = strings.TrimSpace(suffix)
	if numeral.IsCommonUnit(suffix) && !isScaled && !f.percent {
		f.unit = " " + suffix
	}
	return f
}

// show writes a stored number to the 15 digits that a spreadsheet keeps, with at least the decimals that it shows.
// A date is written as one, so that a range that was turned into a date is not taken for a figure.
func (f numberFormat) show(stored string, from1904 bool) (text string, isNumber bool) {
	const lastDay = 2_958_465 // 9999-12-31
	x, err := strconv.ParseFloat(stored, 64)
	switch {
	case err != nil || math.IsInf(x*100, 0) || math.IsNaN(x):
		return stored, false
	case f.date && x >= 0 && x <= lastDay:
		return f.showDate(x, from1904), false
	case (f.clock != clock{}) && math.Abs(x) <= lastDay:
		return f.clock.show(milliseconds(x)), false
	}
	suffix := f.unit
	if f.percent {
		x, suffix = x*100, "%"
	}
	rounded := strconv.FormatFloat(x, 'e', 14, 64)
	if math.Abs(x) >= 1e15 {
		return rounded + suffix, true
	}
	x, _ = strconv.ParseFloat(rounded, 64)
	text = strconv.FormatFloat(x, 'f', -1, 64)
	whole, decimals, _ := strings.Cut(text, ".")
	if len(decimals) < f.places {
		text = whole + "." + decimals + strings.Repeat("0", f.places-len(decimals))
	}
	return text + suffix, true
}

const millisecondsInDay = 24 * 60 * 60 * 1000

func milliseconds(days float64) int64 { return int64(math.Round(days * millisecondsInDay)) }

func (f numberFormat) showDate(days float64, from1904 bool) string {
	const falseLeapDay = 60 // spreadsheets count a 29 February 1900
	day, rest := milliseconds(days)/millisecondsInDay, milliseconds(days)%millisecondsInDay
	epoch := time.Date(1899, 12, 30, 0, 0, 0, 0, time.UTC)
	if from1904 {
		epoch = time.Date(1904, 1, 1, 0, 0, 0, 0, time.UTC)
	} else if day < falseLeapDay {
		day++
	}
	date := epoch.AddDate(0, 0, int(day)).Format(time.DateOnly)
	if rest == 0 && (f.clock == clock{}) {
		return date
	}
	return date + " " + clock{hours: true, seconds: f.clock.seconds}.show(rest)
}

// show writes a time with the clock's parts, and with any seconds that it has. The first part has no upper limit.
func (c clock) show(milliseconds int64) string {
	if milliseconds < 0 {
		return "-" + c.show(-milliseconds)
	}
	minutes, rest := milliseconds/60_000, milliseconds%60_000
	text := fmt.Sprintf("%02d", minutes)
	if c.hours {
		text = fmt.Sprintf("%02d:%02d", minutes/60, minutes%60)
	}
	if c.seconds || rest > 0 {
		text += strings.TrimSuffix(fmt.Sprintf(":%02d.%03d", rest/1000, rest%1000), ".000")
	}
	return text
}
