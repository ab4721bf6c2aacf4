package cli

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"savant": func() { os.Exit(Main()) }})
}

// TestScripts runs testdata/*.txtar, in which `exits N ARGS…` runs savant and expects that status.
func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{Dir: "testdata", UpdateScripts: *update, Cmds: map[string]func(*testscript.TestScript, bool, []string){
		"exits": func(ts *testscript.TestScript, _ bool, args []string) {
			if status := statusOf(ts.Exec("savant", args[1:]...)); strconv.Itoa(status) != args[0] {
				ts.Fatalf("the exit status is %d", status)
			}
		},
	}})
}

func statusOf(err error) int {
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		return exit.ExitCode()
	}
	if err != nil {
		return -1
	}
	return 0
}

// output runs a command that must succeed.
func output(t testing.TB, args ...string) string {
	t.Helper()
	var stdout, stderr bytes.Buffer
	if status := newApp(strings.NewReader(""), &stdout, &stderr).run(context.Background(), args); status != statusOK {
		t.Fatalf("savant %q: status %d\n%s", args, status, &stderr)
	}
	return stdout.String()
}

// startLongTable starts a table that would take minutes, in a folder of its own.
func startLongTable(t *testing.T, flags ...string) (cmd *exec.Cmd, stdout io.ReadCloser, stderr *bytes.Buffer) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows has no signals to send")
	}
	cmd = exec.CommandContext(t.Context(), "savant", append([]string{"table", "-m", "-", "a", "--rows", "a=1..1e10", "--max-cells", "1e10"}, flags...)...)
	stderr = new(bytes.Buffer)
	cmd.Dir, cmd.Stdin, cmd.Stderr = t.TempDir(), strings.NewReader("a = 1"), stderr
	must(t, os.WriteFile(filepath.Join(cmd.Dir, "old.csv"), []byte("old"), 0o644))
	stdout, err := cmd.StdoutPipe()
	must(t, err)
	must(t, cmd.Start())
	return cmd, stdout, stderr
}

func TestAClosedPipeEndsQuietly(t *testing.T) {
	cmd, stdout, stderr := startLongTable(t, "--format", "csv")
	_, err := stdout.Read(make([]byte, 10))
	must(t, err)
	stdout.Close()
	if status := statusOf(cmd.Wait()); status != statusClosedPipe || stderr.Len() > 0 {
		t.Errorf("status %d, with %q", status, stderr)
	}
}

func TestASignalLeavesTheOldFile(t *testing.T) {
	for _, stopper := range []os.Signal{os.Interrupt, syscall.SIGTERM, syscall.SIGHUP} {
		if !signal.Ignored(stopper) {
			t.Run(stopper.String(), func(t *testing.T) { stopLongTable(t, stopper) })
		}
	}
}

func stopLongTable(t *testing.T, stopper os.Signal) {
	cmd, _, stderr := startLongTable(t, "--out", "old.csv")
	files := func() int {
		entries, _ := os.ReadDir(cmd.Dir)
		return len(entries)
	}
	for deadline := time.Now().Add(time.Minute); files() < 2 && time.Now().Before(deadline); {
		time.Sleep(time.Millisecond)
	}
	must(t, cmd.Process.Signal(stopper))
	status := statusOf(cmd.Wait())
	if text, _ := os.ReadFile(filepath.Join(cmd.Dir, "old.csv")); status != statusInterrupted || string(text) != "old" || files() != 1 || stderr.Len() > 0 {
		t.Errorf("status %d, %d files, %.20q in the old one, and %q", status, files(), text, stderr)
	}
}

// A limit on the size of files stands in for the full disk.
func TestAFullDiskLeavesEveryFileAsItWas(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows has no limit on the size of files")
	}
	padding := strings.Repeat("# a long file\n", 200)
	files := map[string]string{
		"m.savant": "input a: 1..999\nshow b=2 * a\n" + padding,
		"page.md":  "<!-- savant: eval b --><!-- /savant -->\n\n| a | b |\n|---|---|\n| 1 | 2 |\n| 2 | 4 |\n| 3 | 7 |\n\n" + padding,
		"old.csv":  "old", "old.xlsx": "old", "old.svg": "\n", "old.lua": "-- Savant wrote this module",
	}
	t.Chdir(t.TempDir())
	for name, text := range files {
		must(t, os.WriteFile(name, []byte(text), 0o644))
	}
	for _, command := range []string{
		"table -m m.savant --rows a --out old.csv", "table -m m.savant --rows a --out old.xlsx", "table -m m.savant --rows a --out new.csv",
		"eval d100 --plot old.svg", "lua -m m.savant --out old.lua",
		"fmt m.savant", "sync -m m.savant page.md", "check -m m.savant page.md --fix",
	} {
		var stderr bytes.Buffer
		cmd := exec.Command("sh", "-c", "ulimit -f 1 && exec savant "+command)
		cmd.Stderr = &stderr
		if status := statusOf(cmd.Run()); status != statusMistake || !strings.Contains(stderr.String(), "file too large") {
			t.Errorf("%s: status %d, with %q", command, status, &stderr)
		}
		entries, _ := os.ReadDir(".")
		for _, entry := range entries {
			if text, _ := os.ReadFile(entry.Name()); string(text) != files[entry.Name()] || len(entries) != len(files) {
				t.Fatalf("%s left %d files, and %s with %.20q", command, len(entries), entry.Name(), text)
			}
		}
	}
}

func TestReplacingKeepsPermissionsAndLinks(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows has no permission bits")
	}
	t.Chdir(t.TempDir())
	must(t, os.Mkdir("real", 0o755))
	must(t, os.WriteFile("real/file", []byte("x=1"), 0o600))
	must(t, os.Symlink("file", "real/link"))
	must(t, os.Symlink("real/link", "link"))
	output(t, "fmt", "link")
	text, _ := os.ReadFile("real/file")
	info, _ := os.Stat("real/file")
	if target, _ := os.Readlink("link"); string(text) != "x = 1\n" || info.Mode().Perm() != 0o600 || target != "real/link" {
		t.Errorf("the file holds %q with mode %v, and the link leads to %q", text, info.Mode(), target)
	}
}

func TestOutToStandardOutputKeepsTheLog(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows has no /dev/stdout")
	}
	log, err := os.Create(filepath.Join(t.TempDir(), "log"))
	must(t, err)
	defer log.Close()
	fmt.Fprintln(log, "before")
	cmd := exec.Command("savant", "eval", "1", "--out", "/dev/stdout")
	cmd.Stdout = log
	must(t, cmd.Run())
	if text, _ := os.ReadFile(log.Name()); string(text) != "before\n1\n" {
		t.Errorf("the log holds %q", text)
	}
}

// screen is a terminal that two goroutines may use.
type screen struct {
	mu   sync.Mutex
	text strings.Builder
}

func (s *screen) Write(data []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.text.Write(data)
}

func (s *screen) String() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.text.String()
}

func TestTheProgressBarMakesWayForOutput(t *testing.T) {
	var terminal screen
	stdout, stderr := &stream{Writer: &terminal, isTerminal: true}, &stream{Writer: &terminal, isTerminal: true}
	bar := newProgressBar(stdout, stderr)
	bar.start()("table", 1, 4)
	for deadline := time.Now().Add(time.Minute); terminal.String() == "" && time.Now().Before(deadline); {
		time.Sleep(progressTick)
	}
	fmt.Fprintln(stdout, "result")
	bar.stop()
	if text := terminal.String(); !strings.Contains(text, "table ██████░") || !strings.Contains(text, "25%") || !strings.HasSuffix(text, eraseLine+"result\n") {
		t.Errorf("the terminal got %q", text)
	}
	if newApp(nil, &terminal, &terminal).progress.start() != nil {
		t.Error("there is a progress bar with no terminal")
	}
}

func TestEveryCommandHasExamples(t *testing.T) {
	for _, cmd := range newApp(nil, io.Discard, io.Discard).rootCommand().Commands() {
		if !cmd.Hidden && !strings.Contains(output(t, cmd.Name(), "--help"), "Examples:\n  savant "+cmd.Name()) {
			t.Errorf("%s has no examples in its help", cmd.Name())
		}
	}
}
