package cli

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/savant/savant/internal/base/budget"
	"github.com/savant/savant/internal/web"
	"github.com/savant/savant/internal/web/api"
)

const (
	usualAddress = "127.0.0.1:8420"
	workerName   = "serve-worker"
)

type serveFlags struct {
	models  []string
	address string
	noOpen  bool
	limits  api.Limits
}

func (a *app) serveCommand() *cobra.Command {
	f := serveFlags{limits: api.DefaultLimits}
	cmd := &cobra.Command{
		Use:   "serve [-m MODEL...] [--addr HOST:PORT]",
		Short: "Open the calculator in a browser",
		Long: `Serve the calculator on this machine, and open it. With no model it shows the built-in ones.
A model's page follows its files as they are saved.`,
		Example: `  savant serve
  savant serve -m mine.savant
  savant serve -m crawl/spells-0.16 --addr 127.0.0.1:9000 --no-open`,
		// The flags are for the workers' answers. The server runs for good, and never has less memory than a command.
		PersistentPreRunE: func(cmd *cobra.Command, _ []string) error {
			return a.begin(cmd, budget.Limits{Time: -1, Memory: max(f.limits.Answer.Memory, budget.Default.Memory)})
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			f.models = append(f.models, args...)
			return a.serve(cmd.Context(), f, cmd.Flags().Changed("addr"))
		},
	}
	registerModels(cmd, &f.models)
	cmd.Flags().StringVar(&f.address, "addr", usualAddress, "listen at `HOST:PORT`; port 0 takes any free one")
	cmd.Flags().BoolVar(&f.noOpen, "no-open", false, "only print the address")
	registerLimits(cmd, &f.limits.Answer, "time for one answer; 0 for no limit")
	cmd.Flags().Var(countFlag(&f.limits.Cells, f.limits.Cells), "max-cells", "cells of one table")
	cmd.Flags().Var(countFlag(&f.limits.Cases, f.limits.Cases), "max-cases", "cases that one search tries")
	cmd.Flags().Var(sizeFlag(&f.limits.Upload, f.limits.Upload), "max-upload", "size of one request, with its model and data")
	return cmd
}

func registerModels(cmd *cobra.Command, names *[]string) {
	cmd.Flags().SortFlags = false
	cmd.Flags().StringArrayVarP(names, "model", "m", nil, "a `MODEL`: a file or a built-in name; repeat it for several")
	cmd.ValidArgsFunction = completeModel
	completeFlag(cmd, "model", completeModel)
}

// offer adds what the flags that every command has say about reading.
func (a *app) offer(models []string, limits api.Limits) web.Offer {
	data := a.dataReading
	limits.Reading = a.readingLimits
	reading := api.ReadOptions{Table: data.Table, Delimiter: data.Delimiter, Decimal: data.Decimal, Encoding: data.Encoding}
	return web.Offer{Models: models, Reading: reading, Limits: limits}
}

// workerCommand is what the server starts to answer its requests.
func (a *app) workerCommand() *cobra.Command {
	return &cobra.Command{
		Use: workerName, Hidden: true, Args: cobra.NoArgs,
		PersistentPreRun: func(*cobra.Command, []string) {}, // it keeps to the limits that its server sends
		Run:              func(*cobra.Command, []string) { web.Work(a.stdin, a.stdout) },
	}
}

func (a *app) serve(ctx context.Context, f serveFlags, addressGiven bool) error {
	host, _, err := net.SplitHostPort(f.address)
	if err != nil {
		return mistake("--addr takes HOST:PORT, not `%s`", f.address).WithHint("for example, --addr %s", usualAddress)
	}
	self, err := os.Executable()
	if err != nil {
		return err
	}
	calculator, err := web.NewServer(a.offer(f.models, f.limits), host, []string{self, workerName})
	if err != nil {
		return err
	}
	defer calculator.Close()
	listener, err := net.Listen("tcp", f.address)
	if err != nil && !addressGiven { // another calculator is probably open
		listener, err = net.Listen("tcp", net.JoinHostPort(host, "0"))
	}
	if err != nil {
		return mistake("cannot listen at %s: %v", f.address, errors.Unwrap(err)).WithHint("choose another address with --addr")
	}
	a.announce(listener.Addr().(*net.TCPAddr), !f.noOpen)

	server := &http.Server{Handler: calculator, ReadHeaderTimeout: 10 * time.Second, ReadTimeout: 2 * time.Minute}
	defer context.AfterFunc(ctx, func() { server.Close() })()
	if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}

func (a *app) announce(at *net.TCPAddr, open bool) {
	url := "http://" + at.String() + "/"
	if at.IP.IsUnspecified() {
		url = fmt.Sprintf("http://localhost:%d/", at.Port)
	}
	fmt.Fprintf(a.stdout, "The calculator is at %s\n", url)
	if !at.IP.IsLoopback() {
		a.note("anyone who can reach this address can use the calculator, and read the models that it serves")
	}
	a.note("press Ctrl-C to stop")
	if open && a.stdout.isTerminal {
		openBrowser(url)
	}
}

// openBrowser does its best: the address has been printed, should it fail.
func openBrowser(url string) {
	opener := map[string]string{"darwin": "open", "windows": "rundll32 url.dll,FileProtocolHandler"}[runtime.GOOS]
	if opener == "" {
		if os.Getenv("DISPLAY") == "" && os.Getenv("WAYLAND_DISPLAY") == "" {
			return // xdg-open would start a text browser in this terminal
		}
		opener = "xdg-open"
	}
	words := append(strings.Fields(opener), url)
	go func() { _ = exec.Command(words[0], words[1:]...).Run() }()
}
