package api

import (
	"context"
	"encoding/json"
	"testing"

	"github.com/savant/savant/internal/query/report"
)

func TestANestedTableIsShownFlatAndDownloadedWhole(t *testing.T) {
	const rows = "[\n" + `{"id":1,"name":"Axe","stats":{"power":2.5},"tags":["old"]},` + "\n" + `{"id":2,"name":"Bow","stats":"","tags":[]}` + "\n]\n"
	model := Source{Name: "m.savant", Files: map[string][]byte{"m.savant": []byte(`data Items from "i.json" label name`), "i.json": []byte(rows)}}
	ask := func(show bool) tableReply {
		var reply struct{ Result tableReply }
		line := NewEngine(DefaultLimits, Calculating()).Handle(context.Background(), report.Encode(map[string]any{"op": "data", "model": model, "table": "Items", "show": show}))
		if err := json.Unmarshal(line, &reply); err != nil {
			t.Fatal(err)
		}
		return reply.Result
	}
	if file := ask(false); string(file.File) != rows || file.Extension != ".json" {
		t.Errorf("downloaded %s as %s", file.File, file.Extension)
	}
	shown := ask(true).Sheets[0].Rows
	if len(shown[0]) != 4 || shown[0][2].Text != "stats.power" || shown[1][2].Text != "2.5" || shown[2][2].Text != "" {
		t.Errorf("shown as %+v", shown)
	}
}
