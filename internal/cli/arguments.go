package cli

import (
	"errors"
	"slices"
	"strings"
	"unicode"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/savant/savant/internal/base/diag"
	"github.com/savant/savant/internal/lang/syntax"
	"github.com/savant/savant/models"
)

// takesExpressions is the annotation of a command whose operands may start with a minus.
const takesExpressions = "expressions"

// separateOperands moves a command's operands behind "--", so that `-2^2` and
// `-mean(d6)` are not read as flags. It also rejoins `--rows a=9..1 step -2`,
// which the shell has split unless it was quoted.
func separateOperands(root *cobra.Command, args []string) []string {
	if len(args) == 0 {
		return []string{} // cobra takes nil to mean the arguments of the process
	}
	cmd, _, err := root.Find(args[:1])
	if err != nil || cmd.Annotations[takesExpressions] == "" {
		return args
	}
	flags, operands := []string{args[0]}, []string{"--"}
	for i := 1; i < len(args); i++ {
		if args[i] == "--" {
			return slices.Concat(flags, operands, args[i+1:])
		}
		isFlag, needsValue := readFlag(cmd.Flags(), args[i])
		if !isFlag {
			operands = append(operands, args[i])
			continue
		}
		flags = append(flags, args[i])
		if needsValue {
			i++
			if i == len(args) {
				return flags // which cobra refuses
			}
			flags = append(flags, args[i])
		}
		if last := &flags[len(flags)-1]; strings.Contains(*last, "..") && i+2 < len(args) && args[i+1] == "step" {
			*last += " step " + args[i+2]
			i += 2
		}
	}
	return append(flags, operands...)
}

// readFlag reports whether arg is a flag, and whether the next argument is its value.
func readFlag(flags *pflag.FlagSet, arg string) (isFlag, needsValue bool) {
	name, _, hasValue := strings.Cut(arg, "=")
	var flag *pflag.Flag
	switch {
	case len(name) > 2 && name[:2] == "--" && unicode.IsLetter(rune(name[2])):
		flag, isFlag = flags.Lookup(name[2:]), true
	case len(name) == 2 && name[0] == '-':
		flag = flags.ShorthandLookup(name[1:])
		isFlag = flag != nil || name == "-h"
	}
	return isFlag, flag != nil && flag.NoOptDefVal == "" && !hasValue
}

// refuseMisplaced explains operands that are no expressions: a model without its -m, or what the shell has split at its spaces.
func refuseMisplaced(expressions []string, model string) error {
	parses := func(text string) bool {
		_, err := syntax.Reader{}.ParseExpr(&diag.File{Text: text})
		return err == nil
	}
	isModel := func(text string) bool {
		return strings.HasSuffix(text, modelExtension) || slices.Contains(models.Names(), text)
	}
	isPiece := func(text string) bool { return !strings.Contains(text, " ") && !parses(text) }
	whole := strings.Join(expressions, " ")
	switch i := slices.IndexFunc(expressions, isModel); {
	case i >= 0 && model == "":
		return mistake("`%s` is a model, not an expression", expressions[i]).WithHint("write `-m %s`", expressions[i])
	case len(expressions) < 2:
	case slices.Contains(expressions, "="):
		return mistake("an `=` stands by itself").WithHint("set an input with no spaces, as in `level=3`; to compare, write 'level == 3' in quotes")
	case slices.ContainsFunc(expressions, isPiece) && parses(whole):
		return mistake("the shell has split an expression at its spaces").WithHint("put it in quotes: '%s'", whole)
	}
	return nil
}

func refuseUnknownCommand(root *cobra.Command, args []string) error {
	if len(args) == 0 {
		return nil
	}
	names := []string{"--version"}
	for _, cmd := range root.Commands() {
		if cmd.IsAvailableCommand() {
			names = append(names, cmd.Name())
		}
	}
	return mistake("there is no command `%s`", args[0]).
		WithHint("`savant eval EXPR` works out an expression, and `savant help` lists the commands").Suggest(args[0], names)
}

func explainFlagError(cmd *cobra.Command, err error) error {
	if invalid, ok := errors.AsType[*pflag.InvalidValueError](err); ok {
		flag := invalid.GetFlag()
		wanted := map[string]string{"int": "a whole number", "uint64": "a whole number from 0 up", "bool": "true or false"}[flag.Value.Type()]
		if wanted == "" {
			wanted = invalid.Unwrap().Error()
		}
		return mistake("--%s takes %s, not `%s`", flag.Name, wanted, invalid.GetValue())
	}
	explained := mistake("%s", err).WithHint("`%s --help` lists the flags", cmd.CommandPath())
	if unknown, ok := errors.AsType[*pflag.NotExistError](err); ok {
		var names []string
		cmd.Flags().VisitAll(func(flag *pflag.Flag) { names = append(names, "--"+flag.Name) })
		explained.Suggest("--"+unknown.GetSpecifiedName(), names)
	}
	return explained
}
