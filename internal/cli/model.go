package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"github.com/savant/savant/internal/base/diag"
	"github.com/savant/savant/internal/lang/resolve"
	"github.com/savant/savant/internal/query/library"
	"github.com/savant/savant/internal/query/report"
	"github.com/savant/savant/internal/query/sweep"
	"github.com/savant/savant/internal/table/charset"
)

// stdinName stands for standard input in messages.
const stdinName = "stdin"

// questionFlags are common to the commands that ask something of a model.
type questionFlags struct {
	model  string
	style  report.Style
	output outputFlags
	engine engineFlags
}

func (f *questionFlags) register(cmd *cobra.Command) {
	takeOperands(cmd)
	registerModel(cmd, &f.model)
	f.output.register(cmd)
	registerStyle(cmd, &f.style)
	f.engine.register(cmd)
}

// takeOperands lets a command's operands be expressions and NAME=VALUE.
func takeOperands(cmd *cobra.Command) {
	cmd.Annotations = map[string]string{takesExpressions: "yes"}
	cmd.ValidArgsFunction = completeOperand
}

func registerModel(cmd *cobra.Command, name *string) {
	cmd.Flags().SortFlags = false
	one := &parsedFlag{placeholder: "string", parse: func(text string) error {
		if *name != "" && *name != text {
			return fmt.Errorf("one model only, which is already `%s`", *name)
		}
		*name = text
		return nil
	}}
	cmd.Flags().VarP(one, "model", "m", "the `MODEL`: a file, a built-in name, or - for standard input")
	completeFlag(cmd, "model", completeModel)
}

// loadQuery reads a command's operands, and the model with any data files that they name.
func (a *app) loadQuery(name string, operands []string) (*resolve.Model, sweep.Query, error) {
	query := sweep.ParseQuery(operands)
	if err := refuseMisplaced(query.Expressions, name); err != nil {
		return nil, query, err
	}
	model, err := a.loadModel(name)
	if err == nil {
		model, err = a.loaded(model.WithData(query.Settings))
	}
	return model, query, err
}

func (a *app) source() resolve.Source {
	source := library.WithDisk()
	source.Reading = a.limited(a.dataReading)
	source.Context, source.Time = a.command.Context(), a.limits.StageTime()
	return source
}

// loadModel gives the empty model for "".
func (a *app) loadModel(name string) (*resolve.Model, error) {
	source := a.source()
	switch name {
	case "":
		return source.Parse("", "")
	case "-":
		_, data, err := a.readInput(name)
		if err != nil {
			return nil, err
		}
		text, err := charset.Decode(stdinName, data, a.dataReading.Encoding)
		if err != nil {
			return nil, err
		}
		return a.loaded(source.Parse(stdinName, text))
	}
	return a.loaded(source.Load(name))
}

// loaded records the files that a model was read from.
func (a *app) loaded(model *resolve.Model, err error) (*resolve.Model, error) {
	if err == nil {
		a.filesRead = append(a.filesRead, model.Files...)
	}
	return model, err
}

// readInput reads a file, or standard input for "-", and gives its name for messages.
func (a *app) readInput(path string) (name string, data []byte, err error) {
	if path == "-" && slices.Contains(a.filesRead, path) {
		return stdinName, nil, mistake("only one thing can come from standard input").WithHint("name a file for the other")
	}
	a.filesRead = append(a.filesRead, path)
	name, input := stdinName, a.stdin
	if path != "-" {
		file, err := os.Open(path)
		if err != nil {
			return path, nil, fileError("read", path, err)
		}
		defer file.Close()
		name, input = path, file
	}
	if data, err = a.readingLimits.ReadAll(input); err != nil {
		return name, nil, fileError("read", name, err)
	}
	return name, data, nil
}

// fileError names the user's own path, and not the call or the temporary file that failed.
func fileError(verb, path string, err error) error {
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathError.Err
	}
	return diag.Within(err, "cannot %s %s", verb, path)
}
