package cli

import (
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/savant/savant/internal/table/write"
)

// headingFlags say what stands above a table's figures.
type headingFlags struct {
	caption string
	labels  bool
}

func (f *headingFlags) register(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.caption, "caption", "", "the `TEXT` above the table")
	cmd.Flags().BoolVar(&f.labels, "labels", false, "head the table with the model's labels, in place of its names")
}

// registerLook adds the flags that arrange and colour a table.
func registerLook(cmd *cobra.Command, look *write.Look) {
	flags := cmd.Flags()
	flags.BoolVar(&look.Transpose, "transpose", false, "put the headers on the left, and run the rows across")
	flags.Var(countFlag(&look.Wrap, 0), "wrap", "start the table again after this many values")
	flags.Var(&parsedFlag{"WHAT", "", look.SetColours}, "colour", "axes, to tell them apart, or values, to shade them; also spelled --color")
	flags.SetNormalizeFunc(spellColour)
	completeFlag(cmd, "colour", fixed("axes", "values", "axes,values"))
}

func spellColour(_ *pflag.FlagSet, name string) pflag.NormalizedName {
	return pflag.NormalizedName(strings.Replace(name, "color", "colour", 1))
}

// colourNote says what the format leaves out of the colours that were asked for, or is "".
func colourNote(look write.Look, format write.Format) string {
	if look.ColourValues && !format.Shades || look.ColourAxes && !format.Shades && format.Name != "bbcode" {
		return format.Name + " cannot colour a cell; wikitext, html and xlsx can"
	}
	return ""
}
