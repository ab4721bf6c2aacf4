package cli

import (
	"os"
	"testing"
)

func TestAnUpgradeConvertsAModelAndItsDataOnce(t *testing.T) {
	t.Chdir(t.TempDir())
	// In Windows-1250, \xe8 is č.
	must(t, os.WriteFile("m.savant", []byte("data T from \"t.csv\"\r\nx = round(T[\"me\xe8\"].hp, 2)\r\n"), 0o644))
	must(t, os.WriteFile("t.csv", []byte("name,hp\r\nme\xe8,7\nb,1\n"), 0o644))
	for range 2 {
		output(t, "fmt", "--upgrade", "--encoding", "windows-1250", "m.savant")
		for name, want := range map[string]string{
			"m.savant": "data T from \"t.csv\"\r\nx = round(T[\"meč\"].hp, step = 2)\r\n",
			"t.csv":    "name,hp\r\nmeč,7\nb,1\n",
		} {
			if got, _ := os.ReadFile(name); string(got) != want {
				t.Errorf("%s is %q, want %q", name, got, want)
			}
		}
	}
	if got := output(t, "eval", "-m", "m.savant", "x"); got != "8\n" {
		t.Errorf("got %q", got)
	}
}
