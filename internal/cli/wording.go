package cli

import (
	"slices"
	"strconv"
	"strings"

	"github.com/savant/savant/internal/base/diag"
	"github.com/savant/savant/internal/publish/sync"
)

// word is the terminal's diag.Wording. It offers only flags that the running command has.
func (a *app) word(r diag.Remedy) string {
	switch r.Kind {
	case diag.RaiseLimit:
		return a.wordOption(diag.Set("max-"+r.Name, r.Text))
	case diag.SetOption:
		return a.wordOption(r)
	case diag.UseMethod:
		return a.wordMethods(r.Values)
	case diag.AskOther:
		return r.Text + " with `savant " + strings.Join(append([]string{r.Name}, r.Values...), " -m ") + "`"
	}
	return r.Text
}

// optionPhrases are shorter than the usual wording. Each key is an option and its values.
var optionPhrases = map[string]string{
	"fraction ":     "--fraction gives them exactly",
	"decimal ":      "add --decimal point or --decimal comma",
	"decimal comma": "--decimal comma makes it a decimal mark",
}

func (a *app) wordOption(r diag.Remedy) string {
	flag := "--" + r.Name
	if r.Name == "model" {
		flag = "-m"
	}
	phrase := optionPhrases[r.Name+" "+strings.Join(r.Values, " ")]
	switch {
	case !a.hasFlag(r.Name):
		return ""
	case phrase != "":
		return phrase
	case len(r.Values) == 0:
		return r.Text + " with " + flag
	}
	examples := make([]string, len(r.Values))
	for i, value := range r.Values {
		if strings.ContainsAny(value, " ()*<>|&;\"") || strings.HasSuffix(value, "=") {
			value = "'" + value + "'"
		}
		examples[i] = flag + " " + value
	}
	return r.Text + ", as in `" + strings.Join(examples, " ") + "`"
}

func (a *app) wordMethods(methods []string) string {
	spellings := map[string]string{diag.Float: "--float", diag.Sample: "--sample " + strconv.Itoa(diag.UsualSamples)}
	var flags []string
	for _, method := range methods {
		if a.hasFlag(method) {
			flags = append(flags, spellings[method])
		}
	}
	if len(flags) == 0 {
		return ""
	}
	return "try " + diag.Join(flags, "or")
}

// hasFlag reports whether the running command takes a flag, or else the markers that it fills do.
func (a *app) hasFlag(name string) bool {
	if a.command == nil || a.command.Flags().Lookup(name) != nil {
		return true
	}
	return a.command.Name() == "sync" && slices.Contains(sync.Options["table"], name)
}
