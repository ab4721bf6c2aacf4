//go:build unix

package main

import (
	"context"
	"fmt"
	"os"
	"path"
	"runtime"
	"slices"
	"time"

	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/engine/eval"
	"github.com/savant/savant/internal/lang/resolve"
	"github.com/savant/savant/internal/query/library"
)

// sampled is a question to estimate. Its model is a built-in one or an example, or is "".
type sampled struct {
	name, model, question string
	plays                 int64
}

var samples = []sampled{
	{"Angel's fight at level 150", "adventurequest/angel", "win_chance(level = 150)", 100_000},
	{"Chutes and Ladders", "examples/chutes-and-ladders.savant", "length", 20_000},
	{"Pulls on a banner with pity", "examples/featured-character.savant", "pulls", 50_000},
	{"A battle of pools", "examples/pool-attrition.savant", "win", 50_000},
	{"Two hits, with roundings", "examples/pokemon-damage.savant", "two_hit_ko", 1_000_000},
	{"The best 5 of 10 exploding dice", "examples/roll-and-keep.savant", "success", 100_000},
	{"A pair among 5 cards", "", "prob(largest_set(draw(5, [rank for rank in 1..13 for _ in 1..4])) >= 2)", 100_000},
	{"4d6kh3", "", "mean(4d6kh3)", 2_000_000},
}

// compareSamples times each sample in batches, beside the same plays made one by one.
func compareSamples(ctx context.Context, runs int) error {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	fmt.Printf("\n%-34s %12s %14s %6s\n", "sampling, a play", "batched, ns", "one by one, ns", "ratio")
	for _, s := range samples {
		batched, got, err := s.measure(ctx, runs, false)
		if err != nil {
			return err
		}
		plain, want, err := s.measure(ctx, runs, true)
		if err != nil {
			return err
		}
		if !value.Same(got, want) {
			return fmt.Errorf("%s: batches gave %s, and single plays %s", s.name, got, want)
		}
		fmt.Printf("%-34s %12.0f %14.0f %6.1f\n", s.name, batched, plain, plain/batched)
	}
	return nil
}

// measure returns the least nanoseconds that a play took in some runs, and the estimate.
func (s sampled) measure(ctx context.Context, runs int, isUnbatched bool) (perPlay float64, estimate value.Value, err error) {
	model, err := s.load()
	if err != nil {
		return 0, estimate, err
	}
	program, err := model.Compile(resolve.Request{Exprs: []string{s.question}})
	var times []time.Duration
	var result eval.Result
	for i := 0; i < runs && err == nil; i++ {
		m := eval.New(program, eval.Options{Samples: s.plays, Unbatched: isUnbatched})
		times = append(times, cpuTime(func() { result, err = m.Eval(ctx, 0) }))
	}
	if err != nil {
		return 0, estimate, err
	}
	return float64(slices.Min(times)) / float64(s.plays), result.Value, nil
}

func (s sampled) load() (*resolve.Model, error) {
	switch {
	case s.model == "":
		return resolve.Source{}.Parse("empty.savant", "")
	case path.Ext(s.model) == "":
		return library.Builtins().Load(s.model)
	}
	return resolve.Source{Files: os.DirFS(".")}.Load(s.model)
}
