package cli

import (
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/savant/savant/internal/base/budget"
	"github.com/savant/savant/internal/base/diag"
)

func TestACommandOffersOnlyItsOwnFlags(t *testing.T) {
	err := mistake("no").WithHint("ask for less").WithRemedy(
		diag.Try(diag.Float, diag.Sample), diag.Set("for", "narrow it", "n=1..9 step 2"), diag.Raise(budget.Cases), diag.Raise(budget.Work))
	for command, want := range map[string]string{
		"list":  "ask for less",
		"eval":  "ask for less, or try --float or --sample 100000",
		"solve": "ask for less, try --float or --sample 100000, narrow it, as in `--for 'n=1..9 step 2'`, or raise the limit with --max-cases",
	} {
		a := newApp(nil, io.Discard, io.Discard)
		a.command, _, _ = a.rootCommand().Find([]string{command})
		if got := err.Help(a.word); got != want {
			t.Errorf("%s: got %q", command, got)
		}
	}
}

// A remedy with a misspelt name would never be offered.
func TestEveryRemedyNamesAFlagOrACommand(t *testing.T) {
	known := map[string]bool{}
	var learn func(cmd *cobra.Command)
	learn = func(cmd *cobra.Command) {
		known["Ask "+cmd.Name()] = true
		cmd.Flags().VisitAll(func(flag *pflag.Flag) { known["Set "+flag.Name] = true })
		for _, inner := range cmd.Commands() {
			learn(inner)
		}
	}
	learn(newApp(nil, io.Discard, io.Discard).rootCommand())
	remedy := regexp.MustCompile(`diag\.(Set|Ask)\("([^"]+)",`)
	err := filepath.WalkDir("..", func(path string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(path, ".go") {
			return err
		}
		text, err := os.ReadFile(path)
		for _, match := range remedy.FindAllStringSubmatch(string(text), -1) {
			if !known[match[1]+" "+match[2]] {
				t.Errorf("%s: the terminal cannot word %s", path, match[0])
			}
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}
