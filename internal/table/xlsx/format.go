package xlsx

import (
	"math"
	"strconv"
	"strings"
	"time"
)

// numberFormat is what matters of the way that a cell shows its number.
type numberFormat struct {
	places        int
	percent, date bool
}

func (b *workbook) readStyles() error {
	codes := map[string]string{"2": "0.00", "4": "0.00", "9": "0%", "10": "0.00%"}
	for id := 14; id <= 22; id++ {
		codes[strconv.Itoa(id)] = "d"
	}
	inCellStyles := false
	return b.walk("xl/styles.xml", func(e element) error {
		switch e.Name.Local {
		case "numFmt":
			codes[e.attribute("numFmtId")] = e.attribute("formatCode")
		case "cellXfs", "cellStyleXfs":
			inCellStyles = e.Name.Local == "cellXfs"
		case "xf":
			if inCellStyles {
				b.formats = append(b.formats, parseFormat(codes[e.attribute("numFmtId")]))
			}
		}
		return nil
	})
}

// parseFormat reads the first section of a code such as `#,##0.0%;[Red]-0.0%`.
func parseFormat(code string) numberFormat {
	const longestCode = 255
	var f numberFormat
	afterPoint := false
	code = code[:min(len(code), longestCode)]
	for at := 0; at < len(code) && code[at] != ';'; at++ {
		switch code[at] {
		case '"':
			at += strings.IndexByte(code[at+1:], '"') + 1
		case '[':
			at += strings.IndexByte(code[at+1:], ']') + 1
		case '\\', '_', '*':
			at++
		case '.', 'E':
			afterPoint = code[at] == '.'
		case '0':
			if afterPoint {
				f.places++
			}
		case '%':
			f.percent = true
		case 'd', 'm', 'y', 'h', 'D', 'M', 'Y', 'H':
			f.date = true
		}
	}
	return f
}

// cell writes a stored number to the 15 digits that a spreadsheet keeps, with at least the decimals that it shows.
// A date is written as one, so that a range that was turned into a date is not taken for a figure.
func (f numberFormat) cell(stored string) Cell {
	const lastDay = 2_958_465 // 9999-12-31
	x, err := strconv.ParseFloat(stored, 64)
	if err != nil || math.IsInf(x*100, 0) || math.IsNaN(x) {
		return Cell{Text: stored}
	}
	if f.date && x >= 0 && x <= lastDay {
		return Cell{Text: time.Date(1899, 12, 30+int(x), 0, 0, 0, 0, time.UTC).Format(time.DateOnly)}
	}
	suffix := ""
	if f.percent {
		x, suffix = x*100, "%"
	}
	x, _ = strconv.ParseFloat(strconv.FormatFloat(x, 'e', 14, 64), 64)
	if math.Abs(x) >= 1e15 {
		return Cell{Text: strconv.FormatFloat(x, 'e', 14, 64) + suffix, IsNumber: true}
	}
	text := strconv.FormatFloat(x, 'f', -1, 64)
	whole, decimals, _ := strings.Cut(text, ".")
	if len(decimals) < f.places {
		text = whole + "." + decimals + strings.Repeat("0", f.places-len(decimals))
	}
	return Cell{Text: text + suffix, IsNumber: true}
}
