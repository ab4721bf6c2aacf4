package sweep

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/savant/savant/internal/engine/eval"
	"github.com/savant/savant/internal/query/library"
	"github.com/savant/savant/internal/query/report"
	"github.com/savant/savant/internal/table/write"
)

func TestCountedWorkChoosesBetweenBatchesAndSingleCases(t *testing.T) {
	const chunks, cases = 40, 64
	for expression, suitsBatches := range map[string]bool{
		"sum([floor(free * i / 7) for i in 1..20])": true,
		"floor(free * 3 / 7) + free mod 5":          true,
		"sqrt(free + 0.5)":                          false, // a batch answers only what is exact
	} {
		s := newTable(t.Context(), t, load(t), Layout{Rows: []string{fmt.Sprint("free=1..", chunks*cases)}}, expression).sweep
		w, batches := s.newWorker(s.options, report.Style{}, write.People), 0
		for i := range chunks {
			if err := w.fill(t.Context(), &chunk{start: i * cases, end: (i + 1) * cases}); err != nil {
				t.Fatal(err)
			}
			if w.batch != nil {
				batches++
			}
			if i == 0 { // a worker's first chunks are too small for a batch
				_ = w.fill(t.Context(), &chunk{start: 0, end: 8})
			}
		}
		if batches > chunks/2 != suitsBatches {
			t.Errorf("%s: %d of %d chunks were batches", expression, batches, chunks)
		}
	}
}

func TestABatchTellsApartValuesThatOnlyLookAlike(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "model.savant")
	for name, text := range map[string]string{
		"rows.csv":     "id,v\n3,30\n1,10\n2,20\n",
		"model.savant": "data Rows from \"rows.csv\"\ninput a: 1..300 = 1\nisOdd = a mod 2 == 1\nr = if isOdd then {p: 1, q: 2} else {q: 2, p: 1}\n",
	} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	model, err := library.WithDisk().Load(path)
	if err != nil {
		t.Fatal(err)
	}
	for expression, want := range map[string][2]string{
		"(if isOdd then Rows else [row for row in Rows])[1].v": {"10", "30"}, // by key, and by position
		`"{r}"`:                    {"{p: 1, q: 2}", "{q: 2, p: 1}"},
		`"{pool([r, {z: 0}])[1]}"`: {"{p: 1, q: 2}", "{q: 2, p: 1}"},
	} {
		s := newTable(t.Context(), t, model, Layout{Rows: []string{"a"}}, expression).sweep
		c := &chunk{end: 300}
		if err := s.newWorker(eval.Options{}, report.Style{}, write.People).fill(t.Context(), c); err != nil {
			t.Fatal(err)
		}
		for i, cell := range c.cells {
			if cell.Text != want[i%2] {
				t.Fatalf("%s at a = %d: got %s, want %s", expression, i+1, cell.Text, want[i%2])
			}
		}
	}
}
