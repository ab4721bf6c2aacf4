// Package charset turns the bytes of a file into text, and edited text back into bytes.
//
// A file is in the encoding that its byte-order mark names. One without a mark is UTF-8 if it
// is valid as that, and otherwise in the encoding that the user names, so that one name serves
// a command whose files are not all alike. No encoding is ever guessed.
package charset

import (
	"bytes"
	"cmp"
	"errors"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"

	"github.com/savant/savant/internal/base/diag"
)

// ErrUndecodable is behind the error for bytes that are not text in the encoding that was tried.
var ErrUndecodable = errors.New("undecodable bytes")

// Saved is a file's text with its own line ends, and the way back to its bytes.
type Saved struct {
	Text string

	name     string
	data     []byte // what follows the mark
	mark     string
	encoding encoding.Encoding
}

const utf8Mark = "\xef\xbb\xbf"

// marks lists the byte-order marks. UTF-32's come first, as one of them starts with UTF-16's.
var marks = []Saved{
	{mark: "\xff\xfe\x00\x00", encoding: utf32.UTF32(utf32.LittleEndian, utf32.IgnoreBOM)},
	{mark: "\x00\x00\xfe\xff", encoding: utf32.UTF32(utf32.BigEndian, utf32.IgnoreBOM)},
	{mark: "\xff\xfe", encoding: unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)},
	{mark: "\xfe\xff", encoding: unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)},
	{mark: utf8Mark, encoding: unicode.UTF8},
}

// Decode gives the text of a file, with "\n" at the end of every line.
func Decode(name string, data []byte, encodingName string) (string, error) {
	saved, err := Read(name, data, encodingName)
	return saved.Plain(), err
}

// Read decodes a file. Its name is for messages, and the name of the encoding may be "".
func Read(name string, data []byte, encodingName string) (Saved, error) {
	named, err := Named(encodingName)
	if err != nil {
		return Saved{}, err
	}
	saved := Saved{encoding: named}
	// UTF-16 and ISO-2022 can be valid as UTF-8 too, but then hold zeros or escapes.
	isUTF8 := utf8.Valid(data) && bytes.IndexByte(data, 0) < 0 && bytes.IndexByte(data, '\x1b') < 0
	if isUTF8 && !bytes.HasPrefix(data, []byte(utf8Mark)) {
		return Saved{Text: string(data), name: name, data: data, encoding: unicode.UTF8}, nil
	}
	for _, marked := range marks {
		if bytes.HasPrefix(data, []byte(marked.mark)) {
			saved = marked
			break
		}
	}
	saved.name, saved.data = name, data[len(saved.mark):]
	text, err := saved.encoding.NewDecoder().Bytes(saved.data)
	if err != nil {
		return Saved{}, err
	}
	saved.Text = string(text)
	if err := saved.refuseUndecoded(); err != nil {
		return Saved{}, err
	}
	return saved, nil
}

// Named returns the encoding of a name such as "shift_jis", and UTF-8 for "".
func Named(name string) (encoding.Encoding, error) {
	if name == "" {
		return unicode.UTF8, nil
	}
	named, err := htmlindex.Get(name)
	if err != nil {
		return nil, diag.Unplaced("unknown encoding %q", name).
			WithHint("try windows-1252, windows-1250, windows-1251, utf-16le, shift_jis, gbk or euc-kr")
	}
	return named, nil
}

// refuseUndecoded looks for the U+FFFD that a decoder puts in for bytes that it does not know.
func (s Saved) refuseUndecoded() error {
	var problem *diag.Error
	unknown := strings.Index(s.Text, string(utf8.RuneError))
	switch {
	case s.mark == "" && strings.IndexByte(s.Text, 0) >= 0:
		problem = diag.Unplaced("%s holds zero bytes: it is not a text file, or it is UTF-16 with no byte-order mark", s.name)
	case unknown >= 0 && !s.isReversible():
		label, _ := htmlindex.Name(s.encoding) // UTF-32 has none
		line := strings.Count(Saved{Text: s.Text[:unknown]}.Plain(), "\n") + 1
		problem = diag.Unplaced("%s is not %s text: line %d has a byte that this encoding does not allow",
			s.name, strings.ToUpper(cmp.Or(label, "utf-32")), line)
	default:
		return nil
	}
	problem.Cause = ErrUndecodable
	if s.mark != "" {
		return problem.WithHint("save it again as UTF-8")
	}
	return problem.WithRemedy(diag.Set("encoding", "name its encoding", "windows-1252"), diag.Advise("save it as UTF-8"))
}

func (s Saved) isReversible() bool {
	again, err := s.encoding.NewEncoder().String(s.Text)
	return err == nil && again == string(s.data)
}

// IsUnicode reports whether the file's encoding can hold any text.
func (s Saved) IsUnicode() bool {
	_, err := s.encoding.NewEncoder().String(string(utf8.MaxRune))
	return err == nil
}

// Plain returns the text with "\n" at the end of every line.
func (s Saved) Plain() string {
	return strings.ReplaceAll(strings.ReplaceAll(s.Text, "\r\n", "\n"), "\r", "\n")
}

// Encode returns an edited Text as bytes in the file's own encoding, with its byte-order mark.
// It refuses if that would change what was not edited.
func (s Saved) Encode(text string) ([]byte, error) {
	if !s.isReversible() {
		return nil, diag.Unplaced("%s has bytes that writing it again would change", s.name).WithHint("save it as UTF-8")
	}
	encoded, err := s.encoding.NewEncoder().String(text)
	if err != nil {
		return nil, diag.Unplaced("the new text of %s cannot be written in the file's encoding", s.name).WithHint("save it as UTF-8")
	}
	return []byte(s.mark + encoded), nil
}

// EncodePlain is Encode for an edited Plain. Its lines get the file's own ends.
func (s Saved) EncodePlain(text string) ([]byte, error) {
	if strings.Contains(s.Text, "\r\n") {
		text = strings.ReplaceAll(text, "\n", "\r\n")
	}
	return s.Encode(text)
}
