//go:build unix

// Scale measures large chains and plans beside Go that was fitted to each by hand, and beside PRISM, in one run.
//
//	go run ./bench/scale [-prism PATH] [NAME...]
//
// Run it from the root of a checkout. A time is the processor time of a whole process.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"
)

const folder = "bench/scale"

// row is one question. The commands are split at spaces.
type row struct {
	name   string
	answer string // how Savant's must begin
	model  string
	ask    string
	inputs string
	byHand string
	prism  string // the file, and its constants
}

// isOwn reports whether a row's model is in this folder. Only those count in the mean.
func (r row) isOwn() bool { return !strings.Contains(r.model, "/") }

var rows = []row{
	{"angel", "0.79768185", "adventurequest/angel", "1 * win_chance", "level=150", "angel SAVANT level=150", ""},
	{"angel-healing", "0.84885589", "adventurequest/angel", "1 * win_chance", "level=100 sp_regen=63", "angel SAVANT level=100 sp_regen=63", ""},
	{"heal", "0.50708478", "heal", "answer", "n=1000", "heal 1000 chain 100", "heal n=1000"},
	{"healplan", "0.072621337", "healplan", "answer", "n=316", "heal 316 rest3", "healplan n=316,rest=3"},
	{"stalling", "0.48302884", "healplan", "answer", "n=100 rest=4", "heal 100 rest4", "healplan n=100,rest=4"},
	{"pig", "123.045802", "pig", "answer", "n=1000", "pig 1000", "pig n=1000"},
	{"coupon", "263.584666", "coupon", "answer", "n=20", "coupon 20", "coupon n=20"},
	{"risk", "0.54259256", "risk", "answer", "n=2100", "risk 2100", "risk n=2100"},
	{"yahtzee", "245.870774", "yahtzee", "answer", "", "yahtzee plain", ""},
	{"jokers", "254.5877", "examples/full-yahtzee.savant", "best_score", "", "yahtzee forced", ""},
	{"pig-for-two", "0.5305927253", "examples/pig.savant", "prob(pig.mine >= goal)", "goal=100", "pig2", ""},
	{"star-force", "136", "star-force", "quantile(best.spent, 90%) / 1e9", "", "", ""},
	{"tennis", "0.7357292308", "tennis", "answer", "", "", ""},
	{"special-attack", "158.082119", "special-attack", "mean(specs.ticks)", "", "", ""},
	{"boss-phase", "728.638968", "boss-phase", "mean(phase.ticks)", "", "", ""},
	{"far-wall", "3.3789876", "far-wall", "answer", "", "", ""},
	{"opposed", "0.8391471875", "opposed", "mean(net)", "", "", ""},
}

// prismEngines lists the settings to try for each file, the likeliest first. One that takes twice as long as the best so far is stopped.
var prismEngines = map[string][]string{
	"heal":     {"-sparse -gs", "-explicit -gs"},
	"healplan": {"-sparse", "-explicit -gs"},
	"pig":      {"-sparse", "-explicit -gs"},
	"coupon":   {"-hybrid -bgs", "-sparse -gs"},
	"risk":     {"-sparse -gs", "-explicit -gs"},
}

func main() {
	prism := flag.String("prism", "", "the path of PRISM's `prism` script")
	flag.Parse()
	if err := compare(*prism, flag.Args()); err != nil {
		log.Fatal(err)
	}
}

func compare(prism string, names []string) error {
	programs, err := os.MkdirTemp("", "savant-scale")
	if err != nil {
		return err
	}
	defer os.RemoveAll(programs)
	if _, err := measure(context.Background(), "go", "build", "-o", programs, "./cmd/savant", "./"+folder+"/byhand/..."); err != nil {
		return err
	}
	fmt.Printf("%-15s %9s %5s %8s %9s %9s %12s\n", "question", "Savant, s", "MB", "Go, s", "Savant/Go", "PRISM, s", "PRISM/Savant")
	var logRatios []float64
	for _, r := range rows {
		if len(names) > 0 && !slices.Contains(names, r.name) {
			continue
		}
		ratio, err := r.compare(programs, prism)
		if err != nil {
			return fmt.Errorf("%s: %w", r.name, err)
		}
		if ratio > 0 && r.isOwn() {
			logRatios = append(logRatios, math.Log(ratio))
		}
	}
	mean := 0.0
	for _, ratio := range logRatios {
		mean += ratio / float64(len(logRatios))
	}
	fmt.Printf("%-15s %34.1f\n", "geometric mean", math.Exp(mean))
	return nil
}

// compare prints a row, and returns Savant's time over that of the Go, or 0 if there is none.
func (r row) compare(programs, prism string) (ratio float64, err error) {
	savant, model := filepath.Join(programs, "savant"), r.model
	if r.isOwn() {
		model = filepath.Join(folder, "models", model+".savant")
	}
	ours, err := measure(context.Background(), savant, append([]string{"eval", "-m", model, r.ask}, strings.Fields(r.inputs)...)...)
	if err != nil {
		return 0, err
	}
	if !strings.HasPrefix(ours.output, r.answer) {
		return 0, fmt.Errorf("the answer is %s, but Savant gave %s", r.answer, ours.output)
	}
	fmt.Printf("%-15s %9.2f %5.0f", r.name, ours.seconds, ours.megabytes)
	defer fmt.Println()
	if words := strings.Fields(r.byHand); len(words) > 0 {
		if at := slices.Index(words, "SAVANT"); at >= 0 {
			words[at] = savant
		}
		theirs, err := measure(context.Background(), filepath.Join(programs, words[0]), words[1:]...)
		if err != nil {
			return 0, err
		}
		ratio = ours.seconds / theirs.seconds
		fmt.Printf(" %8.3f %9.1f", theirs.seconds, ratio)
	}
	if prism != "" && r.prism != "" {
		theirs, engine, offBy, err := r.measurePrism(prism)
		if err != nil {
			return 0, err
		}
		fmt.Printf(" %9.1f %12.1f  %s, off by %.0e", theirs.seconds, theirs.seconds/ours.seconds, engine, offBy)
	}
	return ratio, nil
}

// measurePrism returns the time of PRISM's quickest engine that finds the answer, and how far off it is, as a share.
// The property is in a comment on the file's first line.
func (r row) measurePrism(prism string) (best measurement, engine string, offBy float64, err error) {
	const tolerance = 1e-3 // PRISM stops once its values change little, which may be early
	name, constants, _ := strings.Cut(r.prism, " ")
	path := filepath.Join(folder, "prism", name+".prism")
	text, err := os.ReadFile(path)
	if err != nil {
		return best, "", 0, err
	}
	want, err := strconv.ParseFloat(r.answer, 64)
	if err != nil {
		return best, "", 0, err
	}
	property := string(text[len("// ") : slices.Index(text, ']')+1])
	common := []string{path, "-const", constants, "-pf", property, "-maxiters", "10000000", "-javamaxmem", "8g"}
	patience := time.Hour
	var failures []error
	for _, options := range prismEngines[name] {
		ctx, cancel := context.WithTimeout(context.Background(), patience)
		start := time.Now()
		run, err := measure(ctx, prism, slices.Concat(common, strings.Fields(options))...)
		cancel()
		off := math.Abs(prismResult(run.output)/want - 1)
		switch {
		case err != nil:
			failures = append(failures, err)
		case math.IsNaN(off) || off > tolerance:
			failures = append(failures, fmt.Errorf("the answer is %s, but PRISM with %s gave\n%s", r.answer, options, run.output))
		case engine == "" || run.seconds < best.seconds:
			best, engine, offBy = run, options, off
			patience = 2 * time.Since(start)
		}
	}
	if engine == "" {
		return best, "", 0, errors.Join(failures...)
	}
	return best, engine, offBy, nil
}

// prismResult returns the number on PRISM's line of results, or NaN. Its exit status does not show that it has failed.
func prismResult(output string) float64 {
	_, rest, _ := strings.Cut(output, "\nResult: ")
	var result float64
	if _, err := fmt.Sscan(rest, &result); err != nil {
		return math.NaN()
	}
	return result
}

type measurement struct {
	output             string
	seconds, megabytes float64
}

func measure(ctx context.Context, program string, arguments ...string) (m measurement, err error) {
	cmd := exec.CommandContext(ctx, program, arguments...)
	output, err := cmd.CombinedOutput()
	if err != nil {
		return m, fmt.Errorf("%s: %w\n%s", filepath.Base(program), err, output)
	}
	state := cmd.ProcessState
	m = measurement{string(output), (state.UserTime() + state.SystemTime()).Seconds(), float64(state.SysUsage().(*syscall.Rusage).Maxrss) / (1 << 10)}
	if runtime.GOOS == "darwin" { // which counts bytes, where others count kilobytes
		m.megabytes /= 1 << 10
	}
	return m, nil
}
