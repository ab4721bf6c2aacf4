// Package charset turns the bytes of a file into text, and edited text back into bytes.
package charset

import (
	"bytes"
	"errors"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"
)

// Decode gives the text of a file saved in any ordinary way: UTF-8, UTF-16 or
// Windows-1252, with or without a byte-order mark. Every line ends in "\n".
func Decode(data []byte) (string, error) {
	saved, err := Read(data, "")
	return saved.Plain(), err
}

// Saved is a file's text with its own line ends, and the way back to its bytes.
type Saved struct {
	Text     string
	mark     string            // the byte-order mark
	encoding encoding.Encoding // nil for UTF-8
}

// ErrUnknown is the error for text in an encoding that has to be named.
var ErrUnknown = errors.New("the text is not UTF-8, UTF-16 or Windows-1252")

var errNotText = errors.New("this is not a text file")

const utf8Mark = "\xef\xbb\xbf"

// Read decodes a file. A byte-order mark overrules the encoding's name, which may be "".
func Read(data []byte, encodingName string) (Saved, error) {
	saved := markedEncoding(data)
	data = data[len(saved.mark):]
	var err error
	switch {
	case saved.mark != "":
	case encodingName != "":
		saved.encoding, err = namedEncoding(encodingName)
	default:
		saved.encoding, err = unmarkedEncoding(data)
	}
	if err == nil && saved.encoding != nil {
		data, err = saved.encoding.NewDecoder().Bytes(data)
	}
	if err != nil {
		return Saved{}, err
	}
	if isBinary(data) {
		return Saved{}, errNotText
	}
	saved.Text = repaired(data)
	return saved, nil
}

func markedEncoding(data []byte) Saved {
	for _, saved := range []Saved{
		{mark: utf8Mark},
		{mark: "\xff\xfe\x00\x00", encoding: utf32.UTF32(utf32.LittleEndian, utf32.IgnoreBOM)},
		{mark: "\x00\x00\xfe\xff", encoding: utf32.UTF32(utf32.BigEndian, utf32.IgnoreBOM)},
		{mark: "\xff\xfe", encoding: unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)},
		{mark: "\xfe\xff", encoding: unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)},
	} {
		if bytes.HasPrefix(data, []byte(saved.mark)) {
			return saved
		}
	}
	return Saved{}
}

// unmarkedEncoding knows UTF-16 by the zero byte beside each digit and line
// end. Western text has its accents one or two at a time, so a longer run of
// them is another script in an encoding that only the user can name.
func unmarkedEncoding(data []byte) (encoding.Encoding, error) {
	var zeros [2]int
	sample := data[:min(len(data), 4096)]
	for i, b := range sample {
		if b == 0 {
			zeros[i%2]++
		}
	}
	switch {
	case zeros[1] > len(sample)/8 && zeros[0] <= zeros[1]/8:
		return unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM), nil
	case zeros[0] > len(sample)/8 && zeros[1] <= zeros[0]/8:
		return unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM), nil
	case utf8.Valid(data):
		return nil, nil
	case isBinary(data):
		return nil, errNotText
	}
	sound, stray, run := 0, 0, 0
	foreign := false
	for rest := data; len(rest) > 0; {
		r, size := utf8.DecodeRune(rest)
		switch {
		case size > 1:
			sound++
		case r == utf8.RuneError:
			stray++
		}
		if run += size; r < utf8.RuneSelf {
			run = 0
		}
		foreign = foreign || r == utf8.RuneError && size == 1 && run > 3
		rest = rest[size:]
	}
	switch {
	case foreign:
		return nil, ErrUnknown
	case sound >= stray:
		return nil, nil
	}
	return charmap.Windows1252, nil
}

// isBinary reports whether control characters are too common for text.
func isBinary(data []byte) bool {
	sample := data[:min(len(data), 4096)]
	controls := 0
	for _, b := range sample {
		if b < '\t' || b > '\r' && b < 0x1a {
			controls++
		}
	}
	return controls > 2+len(sample)/20
}

// repaired reads stray bytes in UTF-8 as Windows-1252, which is what a paste from an older file leaves.
func repaired(data []byte) string {
	if utf8.Valid(data) {
		return string(data)
	}
	var b strings.Builder
	for len(data) > 0 {
		r, size := utf8.DecodeRune(data)
		if r == utf8.RuneError && size == 1 {
			r = charmap.Windows1252.DecodeByte(data[0])
		}
		b.WriteRune(r)
		data = data[size:]
	}
	return b.String()
}

// Plain returns the text with "\n" at the end of every line.
func (s Saved) Plain() string {
	return strings.ReplaceAll(strings.ReplaceAll(s.Text, "\r\n", "\n"), "\r", "\n")
}

// Encode returns the bytes of a text that is saved in the same way.
func (s Saved) Encode(text string) (data []byte, err error) {
	if s.encoding != nil {
		text, err = s.encoding.NewEncoder().String(text)
	}
	return []byte(s.mark + text), err
}
