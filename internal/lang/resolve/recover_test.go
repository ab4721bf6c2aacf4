package resolve_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/savant/savant/internal/base/diag"
	"github.com/savant/savant/internal/lang/resolve"
	"github.com/savant/savant/internal/lang/syntax"
	"github.com/savant/savant/models"
)

var slips = flag.Int("slips", 15, "how many slips to make in each built-in model")

func salvage(t *testing.T, name, text string) (*resolve.Model, diag.List) {
	t.Helper()
	model, mistakes, err := resolve.Source{Files: models.FS, Builtins: models.FS}.Salvage(name, text, nil)
	if err != nil {
		t.Fatal(err)
	}
	return model, mistakes
}

func TestEveryMistakeIsReportedOnce(t *testing.T) {
	file, err := os.ReadFile("testdata/several.txt")
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range strings.Split(string(file), "\n-- ")[1:] {
		title, marked, _ := strings.Cut(c, "\n")
		var code, wanted []string
		for line := range strings.SplitSeq(marked, "\n") {
			text, messages, _ := strings.Cut(line, "  #! ")
			code, wanted = append(code, text), append(wanted, messages)
		}
		_, mistakes := salvage(t, "m.savant", strings.Join(code, "\n"))
		got := make([][]string, len(code))
		for _, mistake := range mistakes {
			line, _ := mistake.Span.Position()
			got[line-1] = append(got[line-1], mistake.Message)
		}
		for i, messages := range wanted {
			want := slices.DeleteFunc(strings.Split(messages, " | "), func(message string) bool { return message == "" })
			if !slices.EqualFunc(got[i], want, strings.Contains) {
				t.Errorf("%s: %s\ngot  %q\nwant %q", title, code[i], got[i], want)
			}
		}
	}
}

func TestAModelKeepsWhatNoMistakeReaches(t *testing.T) {
	model, _ := salvage(t, "m.savant", "input n: 1..9 = 2\nbad = 1 +* 2\nf(x) = x + bad\nshow a = f(n)\nshow b = n * 2\ncheck a == 1\ncheck b == 4\n")
	if len(model.Results) != 1 || model.Results[0].Name != "b" || len(model.Checks) != 1 || model.Checks[0].Span.Source() != "b == 4" {
		t.Fatalf("got the results %v and the checks %v", model.Results, model.Checks)
	}
	if _, err := model.Compile(resolve.Request{Exprs: []string{"b"}, Checks: model.Checks}); err != nil {
		t.Error(err)
	}
}

func TestVeryManyMistakesAreCutShort(t *testing.T) {
	for _, line := range []string{"a%d = b%d", "@ %d %d", "a%d = %d +* 1", ") %d %d"} {
		if _, mistakes := salvage(t, "m.savant", lines(3000, line)); len(mistakes) < 100 || len(mistakes) > syntax.MostMistakes {
			t.Errorf("%s: got %d mistakes", line, len(mistakes))
		}
	}
}

// One slip in a sound model is nearly always one mistake. What remains of the model must still compile.
func TestASlipHasNoCascade(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var cascades []string
	for _, name := range models.Names() {
		data, _ := models.FS.ReadFile(name + ".savant")
		file := &diag.File{Text: string(data)}
		tokens := syntax.Reader{}.Lexemes(file)
		for range *slips {
			slip := []string{"@", "(", ")", "[", "]", "* /", "&&", `"`}[random.IntN(8)]
			at := tokens[random.IntN(len(tokens))]
			model, mistakes := salvage(t, name+".savant", file.Apply([]diag.Edit{at.Append(" " + slip + " ")}))
			if len(mistakes) != 1 {
				line, _ := at.Position()
				cascades = append(cascades, fmt.Sprintf("%s:%d, with %s after %s, has %d mistakes", name, line, slip, at.Source(), len(mistakes)))
			}
			request := resolve.Request{Checks: model.Checks}
			for _, result := range model.Results {
				request.Exprs = append(request.Exprs, result.Name)
			}
			if _, _, _, err := model.Resolve(request); err != nil {
				t.Errorf("%s: %v", name, err)
			}
		}
	}
	t.Logf("of %d slips:\n%s", *slips*len(models.Names()), strings.Join(cascades, "\n"))
	if 30*len(cascades) > *slips*len(models.Names()) {
		t.Fail()
	}
}
