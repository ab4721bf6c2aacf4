package web

// Requests are answered in other processes. Budgets stop ordinary excess with
// a good message, but nothing inside a Go process survives running out of
// memory or stack, or can stop a loop that does not look at its context. A
// process can always be ended, and the page treats its web workers the same way.

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/savant/savant/internal/base/budget"
	"github.com/savant/savant/internal/web/api"
)

const (
	mostWorkers = 4
	// Long requests may not take every worker, so that quick ones still get through.
	mostLong = mostWorkers - 1
	// A request counts as long after this.
	trialTime   = 500 * time.Millisecond
	longestWait = time.Minute
)

var errNoPlace = errors.New("too many long requests are at work")

// slots lets only so many goroutines do something at once.
type slots chan struct{}

func (s slots) take(ctx context.Context) error {
	select {
	case s <- struct{}{}:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (s slots) tryTake() bool {
	select {
	case s <- struct{}{}:
		return true
	default:
		return false
	}
}

func (s slots) release() { <-s }

// pool lends out workers, and starts them as they are needed.
type pool struct {
	command       []string
	limits        api.Limits
	patience      time.Duration
	working, long slots

	mu     sync.Mutex
	idle   []*worker
	closed bool
}

func newPool(command []string, limits api.Limits) *pool {
	const grace = 5 * time.Second // for the worker to give up by itself, with a better message
	return &pool{
		command: command, limits: limits, patience: limits.RequestTime() + grace,
		working: make(slots, mostWorkers), long: make(slots, mostLong),
	}
}

// ask returns the reply to a request, or an error if no worker comes free. If ctx ends first, so does the work.
// A request that proves long when there is no place for another is stopped, and starts again when there is.
func (p *pool) ask(ctx context.Context, request []byte) ([]byte, error) {
	waiting, cancel := context.WithTimeout(ctx, longestWait)
	defer cancel()
	reply, err := p.attempt(ctx, waiting, request, false)
	if !errors.Is(err, errNoPlace) {
		return reply, err
	}
	if err := p.long.take(waiting); err != nil {
		return nil, err
	}
	defer p.long.release()
	return p.attempt(ctx, waiting, request, true)
}

// attempt runs a request on a worker. Unless the caller has a place for a long request, it takes one when it needs it.
func (p *pool) attempt(ctx, waiting context.Context, request []byte, hasPlace bool) ([]byte, error) {
	if err := p.working.take(waiting); err != nil {
		return nil, err
	}
	defer p.working.release()
	w, err := p.borrow()
	if err != nil {
		return api.Refusal("the server cannot start its engine: "+err.Error(), ""), nil
	}
	replies := w.ask(request)
	overdue := time.After(p.patience)
	var proved <-chan time.Time
	if !hasPlace {
		proved = time.After(trialTime)
	}
	for {
		select {
		case reply, alive := <-replies:
			if !alive {
				return p.replyAfterExit(w.end()), nil
			}
			p.giveBack(w)
			return reply, nil
		case <-proved:
			if !p.long.tryTake() {
				w.end()
				return nil, errNoPlace
			}
			defer p.long.release()
		case <-overdue:
			w.end()
			return api.Refusal("this takes too long", budget.Time), nil
		case <-ctx.Done():
			w.end()
			return nil, ctx.Err()
		}
	}
}

// replyAfterExit is the reply to a request whose worker ended with the given status.
func (p *pool) replyAfterExit(status int) []byte {
	if status == statusOutOfMemory {
		return api.Refusal("this needs more than "+budget.Size(p.limits.EngineMemory())+" of memory", budget.Memory)
	}
	return api.Refusal("the engine could not finish this; the machine may be short of memory", "")
}

// borrow prefers the worker that was used last, which has the model in hand.
func (p *pool) borrow() (*worker, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if last := len(p.idle) - 1; last >= 0 {
		w := p.idle[last]
		p.idle = p.idle[:last]
		return w, nil
	}
	return startWorker(p.command, p.limits)
}

func (p *pool) giveBack(w *worker) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.closed {
		w.end()
	} else {
		p.idle = append(p.idle, w)
	}
}

func (p *pool) close() {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, w := range p.idle {
		w.end()
	}
	p.idle, p.closed = nil, true
}
