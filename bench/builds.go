//go:build unix

package main

// Best builds, on items that are made up here, beside searches that are written in Go for these two models alone.

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/savant/savant"
)

// buildProblem is a model in workloads, its items, and the same search by hand.
type buildProblem struct {
	name   string
	items  string // as CSV
	search savant.Search
	byHand func() float64
}

func buildProblems(itemsPerSlot int) []buildProblem {
	random := rand.New(rand.NewPCG(1, uint64(itemsPerSlot)))
	return []buildProblem{gearProblem(random, 2*itemsPerSlot), artifactProblem(random, itemsPerSlot)}
}

// inSavant reads the model and its items, and searches.
func (p buildProblem) inSavant(ctx context.Context, folder string) (float64, error) {
	text, err := files.ReadFile("workloads/" + p.name + ".savant")
	if err != nil {
		return 0, err
	}
	path := filepath.Join(folder, p.name)
	for extension, content := range map[string]string{".savant": string(text), ".csv": p.items} {
		if err := os.WriteFile(path+extension, []byte(content), 0o644); err != nil {
			return 0, err
		}
	}
	model, err := savant.Load(path + ".savant")
	if err != nil {
		return 0, err
	}
	solutions, err := model.Solve(ctx, p.search)
	if err != nil {
		return 0, err
	}
	if len(solutions) == 0 || solutions[0].Unproved {
		return 0, fmt.Errorf("%s: no build was proved best", p.name)
	}
	best, _ := solutions[0].Objective.Float64()
	return best, nil
}

func agree(a, b float64) bool { return math.Abs(a-b) <= 1e-12*math.Abs(b) }

func compareBuilds(ctx context.Context, runs int) error {
	folder, err := os.MkdirTemp("", "savant-bench")
	if err != nil {
		return err
	}
	defer os.RemoveAll(folder)
	fmt.Printf("\n%-12s %6s %12s %8s %6s\n", "best build", "items", "Savant, ms", "Go, ms", "ratio")
	for _, size := range []int{100, 300} {
		for _, p := range buildProblems(size) {
			var ours, plain []time.Duration
			var got, want float64
			for range runs {
				ours = append(ours, cpuTime(func() { got, err = p.inSavant(ctx, folder) }))
				plain = append(plain, cpuTime(func() { want = p.byHand() }))
			}
			if err != nil {
				return err
			}
			if !agree(got, want) {
				return fmt.Errorf("%s: Savant found %v, and plain Go %v", p.name, got, want)
			}
			a, b := slices.Min(ours), slices.Min(plain)
			fmt.Printf("%-12s %6d %12d %8d %6.2f\n", p.name, strings.Count(p.items, "\n")-1, a.Milliseconds(), b.Milliseconds(), float64(a)/float64(b))
		}
	}
	return nil
}
