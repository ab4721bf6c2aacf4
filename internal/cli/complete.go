package cli

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/savant/savant/internal/lang/ir"
	"github.com/savant/savant/internal/lang/resolve"
	"github.com/savant/savant/internal/query/library"
	"github.com/savant/savant/internal/query/report"
	"github.com/savant/savant/internal/table/write"
	"github.com/savant/savant/models"
)

func completeFlag(cmd *cobra.Command, name string, complete cobra.CompletionFunc) {

	if err := cmd.RegisterFlagCompletionFunc(name, complete); err != nil {
		panic(err)
	}
}

func fixed(choices ...string) cobra.CompletionFunc {
	return cobra.FixedCompletions(choices, cobra.ShellCompDirectiveNoFileComp)
}

// completeModel offers the built-in names. Where none fits, the shell offers files.
func completeModel(_ *cobra.Command, _ []string, typed string) ([]string, cobra.ShellCompDirective) {
	return startingWith(typed, models.Names()), cobra.ShellCompDirectiveDefault
}

// completeOperand offers a model's names, with `=` after an input, and an input's choices after that.
func completeOperand(cmd *cobra.Command, _ []string, typed string) ([]string, cobra.ShellCompDirective) {
	model := modelBeingTyped(cmd)
	if model == nil || strings.Contains(typed, "=") {
		return completeChoice(model, typed)
	}
	var offers []string
	for _, name := range model.Names() {
		if input := model.Input(name); input != nil {
			offers = append(offers, name+"=\t"+input.Label)
		} else if result := model.Result(name); result != nil {
			offers = append(offers, name+"\t"+result.Label)
		} else if typed != "" {
			offers = append(offers, name)
		}
	}
	offers = startingWith(typed, offers)
	if slices.ContainsFunc(offers, func(offer string) bool { return strings.Contains(offer, "=\t") }) {
		return offers, cobra.ShellCompDirectiveNoFileComp | cobra.ShellCompDirectiveNoSpace
	}
	return offers, cobra.ShellCompDirectiveNoFileComp
}

func completeAxis(cmd *cobra.Command, _ []string, typed string) ([]string, cobra.ShellCompDirective) {
	model := modelBeingTyped(cmd)
	if model == nil || strings.Contains(typed, "=") {
		return completeChoice(model, typed)
	}
	var offers []string
	for _, input := range model.Inputs {
		offers = append(offers, input.Name+"\t"+input.Label)
	}
	return startingWith(typed, offers), cobra.ShellCompDirectiveNoFileComp | cobra.ShellCompDirectiveNoSpace
}

// completeChoice finishes the last value in `name=a,b`.
func completeChoice(model *resolve.Model, typed string) ([]string, cobra.ShellCompDirective) {
	name, _, _ := strings.Cut(typed, "=")
	if model == nil || model.Input(name) == nil {
		return nil, cobra.ShellCompDirectiveNoFileComp
	}
	domain := model.Input(name).Domain
	choices := report.Choices(domain, write.Programs)
	if domain.Kind == ir.DomainBool {
		choices = []string{"false", "true"}
	}
	before := typed[:strings.LastIndexAny(typed, "=,")+1]
	for i, choice := range choices {
		choices[i] = before + choice
	}
	return startingWith(typed, choices), cobra.ShellCompDirectiveNoFileComp
}

// modelBeingTyped returns the model that -m names so far, or nil.
func modelBeingTyped(cmd *cobra.Command) *resolve.Model {
	name := cmd.Flag("model").Value.String()
	if name == "" {
		return nil
	}
	model, _ := library.WithDisk().Load(name) // a model with a mistake has nothing to offer
	return model
}

func startingWith(typed string, offers []string) []string {
	return slices.DeleteFunc(offers, func(offer string) bool {
		return !strings.HasPrefix(strings.ToLower(offer), strings.ToLower(typed))
	})
}
