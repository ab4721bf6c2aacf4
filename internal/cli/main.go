package cli

import (
	"context"
	"errors"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/savant/savant/internal/base/budget"
	"github.com/savant/savant/internal/base/diag"
)

// Main runs the command line of this process, and returns its exit status.
func Main() int {
	budget.CollectLess()
	signal.Ignore(syscall.SIGPIPE) // so that a closed pipe is an error, and files are still tidied up
	stoppers := []os.Signal{os.Interrupt, syscall.SIGTERM}
	if !signal.Ignored(syscall.SIGHUP) { // as it is under nohup
		stoppers = append(stoppers, syscall.SIGHUP)
	}
	ctx, stop := signal.NotifyContext(context.Background(), stoppers...)
	defer stop()
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)

	a := newApp(os.Stdin, os.Stdout, os.Stderr)
	a.watch = func(memory int64, stage time.Duration) {
		if stop := budget.Watch(ctx, memory, stage); stop != nil {
			cancel(mistake("%s", stop.Message).WithHint("ask for less at once").WithRemedy(diag.Raise(stop.Limit)))
		}
	}
	status := a.runUntilStopped(ctx, os.Args[1:])
	if refusal, ok := errors.AsType[*diag.Error](context.Cause(ctx)); ok && status == statusInterrupted {
		a.printError(refusal)
		return statusMistake
	}
	return status
}

// runUntilStopped does not wait long for a command that is blocked on input, or deep in one long multiplication.
func (a *app) runUntilStopped(ctx context.Context, args []string) int {
	const grace = 250 * time.Millisecond
	status := make(chan int, 2)
	go func() { status <- a.run(ctx, args) }()
	context.AfterFunc(ctx, func() {
		time.Sleep(grace)
		a.progress.stop()
		status <- statusInterrupted
	})
	return <-status
}
