package charset

import (
	"errors"
	"testing"
)

func TestTextGoesBackToTheSameBytes(t *testing.T) {
	for _, data := range []string{
		"é,1\r\n", "\xef\xbb\xbfé,1\r\n", "\xe9,1\r\n",
		"\xff\xfe\xe9\x00,\x001\x00\r\x00\n\x00", "\xe9\x00,\x001\x00\r\x00\n\x00", "\x00\xe9\x00,\x001\x00\r\x00\n",
	} {
		saved, err := Read([]byte(data), "")
		if err != nil || saved.Plain() != "é,1\n" {
			t.Errorf("%q: got %q, %v", data, saved.Text, err)
		}
		if back, err := saved.Encode(saved.Text); err != nil || string(back) != data {
			t.Errorf("%q went back as %q, %v", data, back, err)
		}
	}
}

func TestAnotherScriptMustBeNamed(t *testing.T) {
	data := []byte("\xcc\xe5\xf7\xe8")
	if _, err := Decode(data); !errors.Is(err, ErrUnknown) {
		t.Errorf("got %v", err)
	}
	if saved, err := Read(data, "windows-1251"); err != nil || saved.Text != "Мечи" {
		t.Errorf("got %q, %v", saved.Text, err)
	}
}
