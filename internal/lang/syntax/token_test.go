package syntax

import (
	"reflect"
	"testing"
)

func TestIsName(t *testing.T) {
	for _, name := range []string{"x", "_", "max_hp2", "größe", "力", "step", "d6", "e\u0301"} {
		if !IsName(name) {
			t.Errorf("%q is a name", name)
		}
	}
	for _, other := range []string{"", "2x", "a b", "a-b", "a.b", " a", "a\n", "\xff", "\u0301e"} {
		if IsName(other) {
			t.Errorf("%q is not a name", other)
		}
	}
}

func TestDiceName(t *testing.T) {
	for name, want := range map[string]Dice{
		"d20":    {Count: "1", Sides: "20"},
		"D6":     {Count: "1", Sides: "6"},
		"d6dh":   {Count: "1", Sides: "6", Keep: "1", Drops: true, KeepLowest: true},
		"d0":     {Count: "1", Sides: "0"},
		"d20kh1": {Count: "1", Sides: "20", Keep: "1"},
		"d6kl2":  {Count: "1", Sides: "6", Keep: "2", KeepLowest: true},
	} {
		if got, ok := DiceName(name); !ok || !reflect.DeepEqual(*got, want) {
			t.Errorf("DiceName(%q) = %v, %v", name, got, ok)
		}
	}
	for _, other := range []string{"", "d", "df", "3d6", "dd6", "d6x", "d6r", "d6d", "dkh1", "d6kh1kl1", "d1_0", "damage"} {
		if _, ok := DiceName(other); ok {
			t.Errorf("%q is not dice", other)
		}
	}
}
