package marker

import (
	"bytes"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"

	"github.com/savant/savant/internal/table/charset"
)

const byteOrderMark = "\ufeff"

// savedAs is a file's encoding. One that agrees with ASCII need not be known:
// its bytes are kept as they are, and what is put in is ASCII.
type savedAs struct {
	wide     encoding.Encoding // UTF-16 or UTF-32, or nil
	isLegacy bool              // neither of those, nor UTF-8
}

// decode knows a wide encoding by how it would write the start of a comment.
func decode(data []byte) (string, savedAs, error) {
	for _, wide := range []encoding.Encoding{
		utf32.UTF32(utf32.LittleEndian, utf32.IgnoreBOM), utf32.UTF32(utf32.BigEndian, utf32.IgnoreBOM),
		unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM), unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM),
	} {
		saved := savedAs{wide: wide}
		if !bytes.Contains(data, saved.encode(commentStart)) {
			continue
		}
		if text, _ := wide.NewDecoder().String(string(data)); strings.Contains(text, commentStart) {
			if !bytes.Equal(saved.encode(text), data) {
				return "", saved, errors.New("its encoding is damaged, so it cannot be written back unchanged; save it as UTF-8")
			}
			return text, saved, nil
		}
	}
	if bytes.HasPrefix(data, []byte("PK\x03\x04")) || bytes.HasPrefix(data, []byte("\x1f\x8b")) {
		return "", savedAs{}, errors.New("this is not a text file")
	}
	declared := regexp.MustCompile(`(?i)<meta[^>]*charset=["']?([a-z]+)`).FindSubmatch(data)
	return string(data), savedAs{isLegacy: !utf8.Valid(data) || declared != nil && !bytes.EqualFold(declared[1], []byte("utf"))}, nil
}

func (s savedAs) encode(text string) []byte {
	if s.wide != nil {
		text, _ = s.wide.NewEncoder().String(text) // these can write any text
	}
	return []byte(text)
}

// readable returns a part of the file as UTF-8, if its encoding can be told.
func (s savedAs) readable(part string) string {
	if text, err := charset.Decode([]byte(part)); err == nil {
		return text
	}
	return part
}

// writable turns what a legacy encoding might lack into character references, which every markup reads.
func (s savedAs) writable(text string) string {
	if !s.isLegacy {
		return text
	}
	var b strings.Builder
	for _, r := range text {
		if r < utf8.RuneSelf {
			b.WriteRune(r)
		} else {
			fmt.Fprintf(&b, "&#%d;", r)
		}
	}
	return b.String()
}
