package value

import (
	"strconv"
	"strings"

	"github.com/savant/savant/internal/base/diag"
	"github.com/savant/savant/internal/base/num"
)

// String writes v for a reader: a text is bare, and a data table's row is its label.
func (v Value) String() string { return v.Format(num.Num.String) }

// Format is String with the given way of writing numbers.
func (v Value) Format(number func(num.Num) string) string {
	if label := v.Label(); label.Kind() == KindText {
		return label.ref.text
	}
	var b strings.Builder
	v.write(&b, number, Value.Label)
	return b.String()
}

// Literal writes v as a model would, with quotes around texts.
func (v Value) Literal() string {
	var b strings.Builder
	v.write(&b, Readable, Value.Key)
	return b.String()
}

// Brief is Literal, cut to a length that suits a message.
func (v Value) Brief() string {
	const most = 40
	if v.Size() > 1000 {
		return "(" + v.Describe() + ")"
	}
	return diag.Shorten(v.Label().Literal(), most)
}

// Readable writes a number in full: as a decimal if that is short, otherwise as a fraction.
func Readable(x num.Num) string {
	if x.IsExact() && !x.IsWhole() {
		if decimal, ends := x.Terminating(); ends && len(decimal) <= 20 {
			return decimal
		}
	}
	return x.String()
}

var escapes = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`, "\t", `\t`, "{", `\{`, "}", `\}`)

func (v Value) write(b *strings.Builder, number func(num.Num) string, row func(Value) Value) {
	v = row(v)
	switch v.Kind() {
	case KindNumber:
		x, _ := v.Num()
		b.WriteString(number(x))
	case KindBool:
		b.WriteString(strconv.FormatBool(v.IsTrue()))
	case KindText:
		b.WriteString(`"` + escapes.Replace(v.ref.text) + `"`)
	case KindList:
		v.writeItems(b, "[", "]", number, row)
	case KindRecord:
		v.writeItems(b, "{", "}", number, row)
	case KindOpaque:
		b.WriteString(v.Opaque().String())
	case KindMaybe, KindUnknown:
		b.WriteString("undecided")
	case KindNever:
		b.WriteString("never ends")
	}
}

func (v Value) writeItems(b *strings.Builder, opener, closer string, number func(num.Num) string, row func(Value) Value) {
	b.WriteString(opener)
	for i, item := range v.ref.items {
		if i > 0 {
			b.WriteString(", ")
		}
		if shape := v.ref.shape; shape != nil {
			b.WriteString(shape.Names[i] + ": ")
		}
		item.write(b, number, row)
	}
	b.WriteString(closer)
}

// Describe names v's kind for a message, as in "a list".
func (v Value) Describe() string { return v.Kind().String() }

func (k Kind) String() string {
	switch k {
	case KindNumber:
		return "a number"
	case KindBool, KindMaybe:
		return "true or false"
	case KindText:
		return "a text"
	case KindList:
		return "a list"
	case KindRecord:
		return "a record"
	case KindOpaque:
		return "a roll"
	}
	return "an unknown value"
}
