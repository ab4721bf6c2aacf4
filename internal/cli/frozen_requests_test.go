package cli

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/savant/savant/internal/query/report"
	"github.com/savant/savant/internal/web/api"
)

// A release's requests.txt has `> REQUEST` lines for the calculator, each with its reply, which may gain fields.
// A request that names no model is about potion.savant.
func TestFrozenRequestsAreStillAnswered(t *testing.T) {
	paths, _ := filepath.Glob("testdata/frozen/*/requests.txt")
	if len(paths) == 0 {
		t.Fatal("no requests are frozen")
	}
	engine := api.NewEngine(api.DefaultLimits, api.Calculating(), api.Checking(), api.Fitting())
	for _, path := range paths {
		text, err := os.ReadFile(path)
		must(t, err)
		model, err := os.ReadFile(filepath.Join(filepath.Dir(path), "potion.savant"))
		must(t, err)
		for _, entry := range strings.Split("\n"+string(text), "\n> ")[1:] {
			line, expected, _ := strings.Cut(entry, "\n")
			request := map[string]any{"model": map[string]string{"name": "potion", "text": string(model)}}
			var want, got any
			must(t, json.Unmarshal([]byte(line), &request))
			must(t, json.Unmarshal([]byte(expected), &want))
			reply := engine.Handle(t.Context(), report.Encode(request))
			if must(t, json.Unmarshal(reply, &got)); !holdsAll(got, want) {
				t.Errorf("%s\ngot  %swant %s", line, reply, expected)
			}
		}
	}
}
