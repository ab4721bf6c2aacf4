package inline

import (
	"slices"
	"strings"

	"github.com/savant/savant/internal/table/chars"
)

// Only the wiki can expand a template. A few mean the same on every wiki. Of
// the rest, one that is given a single figure is presumed to show it, as
// {{Coins|500}} does, and one that is given none is presumed to be an icon.

// signs holds the templates that stand for a character or a word.
var signs = map[string]string{
	"=": "=", "!": "|", "ndash": "–", "snd": " – ", "mdash": "—", "minus": "−", "times": "×", "nbsp": " ", "pm": "±",
	"yes": "Yes", "no": "No",
	"ref": "", "efn": "", "note": "", "refn": "", "cn": "", "fact": "", "citation needed": "", "n/a": "", "na": "", "hs": "",
}

func (r *reader) template(s string) int {
	size := NestedEnd(s, "{{", "}}")
	if size == 0 {
		return 0
	}
	name, arguments := nameAndArguments(s[2 : size-2])
	sign, isSign := signs[name]
	switch {
	case isSign && (sign == "" || len(arguments) == 0):
		r.out = append(r.out, sign...)
	case chars.IsOneOf(name, "formatnum nowrap nobr nts small big abbr tt tooltip") && len(arguments) > 0:
		r.read(arguments[0])
	case chars.IsOneOf(name, "sort color colour") && len(arguments) == 2:
		r.read(arguments[1])
	case strings.HasPrefix(name, "diagonal") && len(arguments) == 2:
		r.read(arguments[0] + ` \ ` + arguments[1])
	case chars.IsOneOf(name, "frac sfrac fraction") && len(arguments) > 0 && len(arguments) <= 3:
		r.fraction(arguments)
	case strings.HasPrefix(name, "#") || strings.HasPrefix(s, "{{{") || !r.presume(s[:size], arguments):
		r.sureness = Unexpanded
		r.out = append(r.out, s[:size]...)
	}
	return size
}

// SplitTemplate cuts what stands between a template's braces at its own pipes.
func SplitTemplate(inner string) (fields []string) {
	start := 0
	for at := 0; at < len(inner); at += max(NestedEnd(inner[at:], "{{", "}}"), NestedEnd(inner[at:], "[[", "]]"), 1) {
		if inner[at] == '|' {
			fields = append(fields, inner[start:at])
			start = at + 1
		}
	}
	return append(fields, inner[start:])
}

// ArgumentName returns what stands before the "=" of a template's argument, or "".
func ArgumentName(argument string) string {
	if name, _, found := strings.Cut(argument, "="); found && !strings.ContainsAny(name, "<{[") {
		return name
	}
	return ""
}

// nameAndArguments returns a template's name in lower case, and the arguments that have no names.
func nameAndArguments(inner string) (name string, arguments []string) {
	fields := SplitTemplate(inner)
	name, first, isFunction := strings.Cut(fields[0], ":")
	fields[0] = first
	if !isFunction {
		fields = fields[1:]
	}
	for _, field := range fields {
		field = strings.TrimPrefix(strings.TrimSpace(field), "1=")
		if ArgumentName(field) == "" {
			arguments = append(arguments, field)
		}
	}
	return strings.ToLower(strings.TrimSpace(name)), arguments
}

// fraction writes {{frac|2}}, {{frac|1|2}} or {{frac|3|1|2}}.
func (r *reader) fraction(parts []string) {
	if len(parts) == 1 {
		parts = []string{"1", parts[0]}
	}
	if n := len(r.out); n > 0 && chars.IsDigit(r.out[n-1]) {
		r.out = append(r.out, ' ')
	}
	last := len(parts) - 1
	r.read(strings.Join(parts[:last], " ") + "/" + parts[last])
}

// presume reads an unknown template, unless it is given several figures.
func (r *reader) presume(source string, arguments []string) bool {
	figures := slices.DeleteFunc(slices.Clone(arguments), func(argument string) bool {
		return !chars.HasDigits(argument) || strings.HasSuffix(argument, "px") || strings.HasPrefix(argument, "#")
	})
	switch {
	case len(figures) > 1:
		return false
	case len(figures) == 1:
		r.sureness = max(r.sureness, Presumed)
		r.read(figures[0])
	case len(arguments) > 0 && !chars.HasDigits(arguments[0]):
		r.templateName = arguments[0]
	default:
		r.bareTemplate = source
	}
	return true
}
