package read

import (
	"regexp"
	"strings"
	"sync"

	"github.com/savant/savant/internal/base/diag"
	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/table/chars"
)

// Kind is the type of what a cell holds.
type Kind int

// The kinds of a Datum. Only JSON has lists and records.
const (
	Blank Kind = iota // an empty cell, a field that is missing, or null
	Text
	Number
	Bool
	List
	Record
	Faulty // a cell such as #DIV/0!, which is a mistake to use
)

// Datum is a cell as a model's data has it. Its place is the cell's Span, and its text the cell's Text.
type Datum struct {
	Kind   Kind
	Number num.Num
	Bool   bool
	Keys   []Cell // of a record. Records with the same keys mostly share one slice
	Items  []Cell // of a list, or one for each key
}

// Datum returns what the cell holds. A JSON string is text whatever it looks like.
func (c Cell) Datum() Datum {
	switch {
	case c.is(object):
		return Datum{Kind: Record, Keys: c.keys(), Items: c.items()}
	case c.is(array):
		return Datum{Kind: List, Items: c.items()}
	case c.is(quoted):
		return Datum{Kind: Text}
	case c.Text == "":
		return Datum{Kind: Blank}
	case chars.IsDigit(c.Text[0]) && c.detail == nil && !c.is(faulty): // as most are
	case c.Fault() != nil:
		return Datum{Kind: Faulty}
	case strings.EqualFold(c.Text, "true"), strings.EqualFold(c.Text, "false"):
		return Datum{Kind: Bool, Bool: strings.EqualFold(c.Text, "true")}
	}
	if x, ok := c.Value(); ok {
		return Datum{Kind: Number, Number: x}
	}
	return Datum{Kind: Text}
}

// Value returns the cell's number, in the file's notation: "1,250", "12,5 %", "1/128" and "30 gp"
// are all numbers. Number also gives its precision.
func (c Cell) Value() (num.Num, bool) {
	if c.is(typed) || len(c.Text) < 20 && chars.AllDigits(c.Text) {
		if x, err := num.Parse(c.Text); err == nil {
			return x, true
		}
	}
	n, ok := c.Number()
	if !ok {
		return num.Num{}, false
	}
	return n.Value(), true
}

// errorValue matches what spreadsheets, in any language, and programs leave of a calculation that failed.
var errorValue = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(#[¡¿]?\p{Lu}[\p{Lu}/0_]+[!?]|#N/?[ABDV]|#Н/Д|####+|Err:\d{3}|-?(NaN|nan))$`)
})

// Fault returns why it would be a mistake to use the cell, or nil.
func (c Cell) Fault() *diag.Error {
	switch {
	case c.detail != nil && c.detail.fault != nil:
		return c.detail.fault
	case c.is(faulty) && strings.HasPrefix(c.Text, "="):
		return diag.Errorf(c.Span, "this cell's formula has never been calculated").WithHint("open the workbook in a spreadsheet, and save it")
	case c.is(faulty), !c.is(quoted|typed) && strings.IndexAny(c.Text, "#ENn-") == 0 && errorValue().MatchString(c.Text):
		return diag.Errorf(c.Span, "this cell holds %s, which stands for a calculation that failed", c.Text).WithHint("put its value there")
	}
	return nil
}
