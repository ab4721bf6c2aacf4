package charset

import (
	"errors"
	"strings"
	"testing"
)

func TestTextGoesBackToTheSameBytes(t *testing.T) {
	for _, c := range []struct{ data, encoding, want string }{
		{"é,1\r\n", "", "é,1\n"},
		{"\xef\xbb\xbfé,1\r\n", "", "é,1\n"},
		{"\ufffd\n", "", "\ufffd\n"},
		{"\xff\xfe\xe9\x00,\x001\x00\r\x00\n\x00", "", "é,1\n"},
		{"\xfe\xff\x00\xe9", "shift_jis", "é"},
		{"\xff\xfe\x00\x00\xe9\x00\x00\x00", "", "é"},
		{"a\x00,\x001\x00", "utf-16le", "a,1"},
		{"\xe9,1\r\n", "windows-1252", "é,1\n"},
		{"me\xe8", "windows-1250", "meč"},
		{"\xcc\xe5\xf7\xe8", "windows-1251", "Мечи"},
		{"\x1b$B7u\x1b(B", "iso-2022-jp", "剣"},
		{"meč", "windows-1250", "meč"},
		{"a,1", "utf-16le", "a,1"},
	} {
		saved, err := Read("f", []byte(c.data), c.encoding)
		if err != nil || saved.Plain() != c.want {
			t.Fatalf("%q: got %q, %v", c.data, saved.Text, err)
		}
		back, err := saved.EncodePlain(c.want)
		if err != nil || string(back) != c.data {
			t.Errorf("%q went back as %q, %v", c.data, back, err)
		}
	}
}

func TestNoEncodingIsGuessed(t *testing.T) {
	for _, c := range []struct{ data, encoding, want string }{
		{"a\r\nme\xe8\n", "", "f is not UTF-8 text: line 2"},
		{"é and one stray \xe9", "", "f is not UTF-8 text: line 1"},
		{"\xef\xbb\xbf\xe9", "windows-1252", "f is not UTF-8 text"},
		{"a\x00,\x001\x00", "", "UTF-16 with no byte-order mark"},
		{"\xff\xfea\x00b", "", "f is not UTF-16LE text"},
		{"a\n\x81", "shift_jis", "f is not SHIFT_JIS text: line 2"},
	} {
		_, err := Decode("f", []byte(c.data), c.encoding)
		if !errors.Is(err, ErrUndecodable) || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%q: got %v, want %q", c.data, err, c.want)
		}
	}
}

func TestTextThatTheEncodingLacksIsNotWritten(t *testing.T) {
	saved, err := Read("f", []byte("\xe9"), "windows-1252")
	if err != nil || saved.IsUnicode() {
		t.Fatalf("got %v, and Unicode: %v", err, saved.IsUnicode())
	}
	if data, err := saved.Encode("≥"); err == nil {
		t.Errorf("got %q", data)
	}
}
