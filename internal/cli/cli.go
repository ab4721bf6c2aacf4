// Package cli is the terminal: the commands, their flags, and how results and mistakes are printed.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"runtime/debug"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/savant/savant/internal/base/budget"
	"github.com/savant/savant/internal/base/diag"
	"github.com/savant/savant/internal/table/read"
)

// The exit statuses. The last two are what a shell reports for SIGINT and SIGPIPE.
const (
	statusOK          = 0
	statusNegative    = 1
	statusMistake     = 2
	statusInterrupted = 130
	statusClosedPipe  = 141
)

// errNegative ends a command that has already given its answer, which is no.
var errNegative = errors.New("a negative answer")

// version is set by a release build, with -ldflags "-X".
var version string

// app is what every command shares.
type app struct {
	stdin          io.Reader
	stdout, stderr *stream
	readingLimits  budget.FileLimits
	progress       *progressBar
	filesRead      []string // which --out must not replace; "-" is standard input
	dataReading    read.Options
	command        *cobra.Command // the one that is running
	limits         budget.Limits  // the time and the memory that the running command's flags allow
	// watch holds the whole process to limits until it ends. It is nil where the process is not the command's own.
	watch func(memory int64, stage time.Duration)
}

func newApp(stdin io.Reader, stdout, stderr io.Writer) *app {
	a := &app{stdin: stdin, stdout: newStream(stdout), stderr: newStream(stderr)}
	a.progress = newProgressBar(a.stdout, a.stderr)
	return a
}

func (a *app) run(ctx context.Context, args []string) (status int) {
	defer func() {
		a.progress.stop()
		if cause := recover(); cause != nil {
			a.printError(diag.Bug(cause))
			status = statusMistake
		}
	}()
	root := a.rootCommand()
	root.SetArgs(separateOperands(root, args))
	switch err := root.ExecuteContext(ctx); {
	case err == nil:
		return statusOK
	case errors.Is(err, errNegative):
		return statusNegative
	case ctx.Err() != nil:
		return statusInterrupted
	case isClosedPipe(err):
		return statusClosedPipe
	default:
		a.printError(err)
		return statusMistake
	}
}

func (a *app) rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "savant",
		Short: "Exact odds and tables from a game's rules",
		Long: `Savant works out exact odds and tables from a game's rules, written as a short text model.

Exit status: 0 fine, 1 a negative answer such as a failed check, 2 bad usage or input.`,
		Example: `  savant eval 4d6kh3
  savant list
  savant table -m crawl/spells-0.16 shown_percent --rows spellcasting --cols intelligence=20,30`,
		Version:       buildVersion(),
		Args:          refuseUnknownCommand,
		RunE:          func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.SetIn(a.stdin)
	root.SetOut(a.stdout)
	root.SetErr(a.stderr)
	root.SetFlagErrorFunc(explainFlagError)
	root.AddCommand(
		a.evalCommand(),
		a.tableCommand(),
		a.explainCommand(),
		a.checkCommand(),
		a.solveCommand(),
		a.weightsCommand(),
		a.breakpointsCommand(),
		a.diffCommand(),
		a.sampleCommand(),
		a.planCommand(),
		a.serveCommand(),
		a.siteCommand(),
		a.workerCommand(),
		a.syncCommand(),
		a.luaCommand(), a.formulaCommand(),
		a.fitCommand(),
		a.wikiCommand(),
		a.listCommand(),
		a.testCommand(),
		a.fmtCommand(),
	)
	registerDataReading(root)
	a.registerHiddenLimits(root)
	root.PersistentPreRunE = func(cmd *cobra.Command, _ []string) error { return a.begin(cmd, limitsOf(cmd)) }
	return root
}

func buildVersion() string {
	if version != "" {
		return version
	}
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}

// mistake returns an error that has no place in a file.
func mistake(format string, args ...any) *diag.Error {
	return diag.Unplaced(format, args...)
}

func (a *app) printError(err error) {
	p := a.stderr.palette
	fmt.Fprintln(a.stderr, diag.All(err).Render(diag.Style{Place: p.bold, Error: p.bad, Marker: p.bad, Hint: p.accent, Wording: a.word}))
}

// note tells the user something that is not part of the result.
func (a *app) note(text string) { fmt.Fprintln(a.stderr, a.stderr.dim("note: "+printable(text))) }

func (a *app) noteAll(notes []diag.Note) {
	for _, note := range notes {
		a.note(note.Words(a.word))
	}
}

func isClosedPipe(err error) bool {
	const windowsPipeClosing = syscall.Errno(232)
	return errors.Is(err, syscall.EPIPE) || errors.Is(err, windowsPipeClosing)
}
