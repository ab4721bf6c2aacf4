package cli

// Each folder in testdata/frozen holds what one release promised:
//
//	flags.txt     each command, with its flags
//	names.txt     each built-in model, with its inputs and results
//	answers.txt   `$ savant …` lines, each with its JSON, which may gain fields
//	requests.txt  the same for the calculator's requests
//	*.savant      models, whose checks must pass

import (
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/savant/savant/internal/query/library"
)

func TestFrozenReleasesStillWork(t *testing.T) {
	releases, _ := filepath.Glob("testdata/frozen/*")
	if len(releases) == 0 {
		t.Fatal("no release is frozen")
	}
	for _, release := range releases {
		t.Run(filepath.Base(release), func(t *testing.T) {
			t.Chdir(release)
			output(t, "test", ".")
			checkFrozenFlags(t)
			checkFrozenNames(t)
			checkFrozenAnswers(t)
		})
	}
}

// frozenEntries yields the lines of a file, each written `key: word word…`.
func frozenEntries(t *testing.T, path string, visit func(key string, words []string)) {
	text, err := os.ReadFile(path)
	must(t, err)
	for line := range strings.Lines(string(text)) {
		key, words, _ := strings.Cut(line, ":")
		visit(key, strings.Fields(words))
	}
}

func checkFrozenFlags(t *testing.T) {
	root := newApp(strings.NewReader(""), io.Discard, io.Discard).rootCommand()
	frozenEntries(t, "flags.txt", func(name string, flags []string) {
		cmd, rest, err := root.Find(strings.Fields(name))
		if err != nil || len(rest) > 0 {
			t.Fatalf("the command `%s` is gone", name)
		}
		for _, flag := range flags {
			if cmd.Flag(flag) == nil {
				t.Errorf("`%s` has lost --%s", name, flag)
			}
		}
	})
}

func checkFrozenNames(t *testing.T) {
	frozenEntries(t, "names.txt", func(name string, names []string) {
		model, err := library.Builtins().Load(name)
		must(t, err)
		for _, promised := range names {
			if model.Input(promised) == nil && model.Result(promised) == nil {
				t.Errorf("%s has lost `%s`", name, promised)
			}
		}
	})
}

func checkFrozenAnswers(t *testing.T) {
	text, err := os.ReadFile("answers.txt")
	must(t, err)
	for _, entry := range strings.Split("\n"+string(text), "\n$ savant ")[1:] {
		command, answer, _ := strings.Cut(entry, "\n")
		var want, got any
		must(t, json.Unmarshal([]byte(answer), &want))
		printed := output(t, append(strings.Fields(command), "--format", "json")...)
		if must(t, json.Unmarshal([]byte(printed), &got)); !holdsAll(got, want) {
			t.Errorf("savant %s\ngot  %swant %s", command, printed, answer)
		}
	}
}

// holdsAll reports whether got equals want, apart from any further fields in its objects.
func holdsAll(got, want any) bool {
	switch want := want.(type) {
	case map[string]any:
		fields, isObject := got.(map[string]any)
		for name, field := range want {
			isObject = isObject && holdsAll(fields[name], field)
		}
		return isObject
	case []any:
		items, isList := got.([]any)
		return isList && slices.EqualFunc(items, want, holdsAll)
	}
	return got == want
}
