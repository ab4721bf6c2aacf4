package cli

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestASiteReplacesOnlyItsOwnFiles(t *testing.T) {
	folder := filepath.Join(t.TempDir(), "new", "public")
	site := func(version string, names ...string) error {
		files := map[string][]byte{"catalog.json": []byte(`{"engine":"wasm"}`)}
		for _, name := range names {
			files[name] = []byte(version)
		}
		return writeSite(t.Context(), folder, files)
	}
	expect := func(name, want string) {
		t.Helper()
		if got, err := os.ReadFile(filepath.Join(folder, name)); string(got) != want {
			t.Errorf("%s holds %q (%v), want %q", name, got, err, want)
		}
	}
	must(t, site("1", "index.html", "js/a.js"))
	must(t, os.WriteFile(filepath.Join(folder, "js", "mine.js"), []byte("mine"), 0o666))
	must(t, site("2", "index.html", "js/a.js"))
	expect("js/a.js", "2")

	if err := site("3", "index.html", "js/mine.js"); err == nil || !strings.Contains(err.Error(), "mine.js") {
		t.Errorf("a file of the user's gave %v", err)
	}
	expect("js/mine.js", "mine")
	expect("index.html", "2")

	must(t, os.WriteFile(filepath.Join(folder, "index.html"), []byte("edited"), 0o666))
	if err := site("4", "index.html", "js/a.js"); err == nil || !strings.Contains(err.Error(), "index.html") {
		t.Errorf("an edited page gave %v", err)
	}
	expect("index.html", "edited")
	expect("js/a.js", "2")
}
