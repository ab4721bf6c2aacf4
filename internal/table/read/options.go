package read

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/savant/savant/internal/base/budget"
	"github.com/savant/savant/internal/table/chars"
	"github.com/savant/savant/internal/table/charset"
)

// Options settle what a file leaves open. The zero value works everything out.
// The plain fields hold the command-line flags of the same names.
type Options struct {
	ReadAs    string // "csv", "json" or "page" (wikitext, HTML, Markdown, BBCode and plain text)
	Table     int    // which table, counting from 1
	Delimiter string // one character, or "tab"
	Decimal   string // "point" or "comma"
	Encoding  string // such as "utf-16le" or "shift_jis"
	Headers   string // "top" or "left"

	// Unnoted says that the caller cannot show notes, so a choice that needs one is an error.
	Unnoted bool
	// Known, if set, says whether a header means something to the caller. It
	// settles which way a table runs, and where plain text's headers part.
	Known func(header string) bool

	Limits budget.FileLimits

	nested bool // see ReadData
}

// Side returns the side that the options put the headers on, if they do.
func (o Options) Side() (side Side, given bool) {
	if o.Headers == "left" {
		return Left, true
	}
	return Top, o.Headers != ""
}

// Validated returns the options with each in its standard spelling, or what is wrong with one.
func (o Options) Validated() (_ Options, err error) {
	o.ReadAs = strings.ToLower(o.ReadAs)
	switch {
	case o.ReadAs == "tsv":
		o.ReadAs = "csv"
	case chars.IsOneOf(o.ReadAs, "wikitext html markdown bbcode text"):
		o.ReadAs = "page"
	}
	switch o.Decimal {
	case ".":
		o.Decimal = "point"
	case ",":
		o.Decimal = "comma"
	}
	switch {
	case !slices.Contains([]string{"", "point", "comma"}, o.Decimal):
		err = fmt.Errorf("the decimal mark is point or comma, not %q", o.Decimal)
	case !slices.Contains([]string{"", "top", "left"}, o.Headers):
		err = fmt.Errorf("the headers are at the top or left, not %q", o.Headers)
	case !slices.Contains([]string{"", "csv", "json", "page"}, o.ReadAs):
		err = fmt.Errorf("a file is read as csv, json or page, not %q", o.ReadAs)
	case o.Table < 0:
		err = errors.New("tables are counted from 1")
	case o.Delimiter != "":
		o.Delimiter, err = namedDelimiter(o.Delimiter)
	}
	if err == nil {
		_, err = charset.Named(o.Encoding)
	}
	return o, err
}

func namedDelimiter(name string) (string, error) {
	switch strings.ToLower(name) {
	case "tab", `\t`:
		return "\t", nil
	case "comma":
		return ",", nil
	case "semicolon":
		return ";", nil
	case "space":
		return " ", nil
	}
	if utf8.RuneCountInString(name) != 1 || name == `"` || name == "\n" {
		return "", fmt.Errorf("a delimiter is one character or the word tab, not %q", name)
	}
	return name, nil
}
