package budget

import (
	"context"
	"runtime"
	"slices"
	"sync"
	"time"
)

// gate keeps the workers of one command from each taking all the memory that one answer may.
// While the process holds little, they all run. Beyond that they take turns, the lowest rank first.
type gate struct {
	liveBytes func() int64

	mu      sync.Mutex
	isTaken bool
	waiting []*Pass
}

// Pass is one worker's place at a gate. A nil Pass never waits.
type Pass struct {
	gate    *gate
	rank    int
	hasTurn bool
	called  chan struct{}
}

// NewPasses returns a Pass for each worker, all at one gate.
func NewPasses(workers int) []*Pass {
	passes := make([]*Pass, workers)
	if workers == 1 || runtime.GOARCH == "wasm" { // which has one thread, and so need not carry the code
		return passes
	}
	g := &gate{liveBytes: func() int64 { return readMetric("/gc/heap/live:bytes") }}
	for i := range passes {
		passes[i] = &Pass{gate: g, called: make(chan struct{}, 1)}
	}
	return passes
}

// Begin starts a piece of work. Its rank is its place in the order in which the results are wanted.
func (p *Pass) Begin(rank int) {
	if p != nil {
		p.rank = rank
	}
}

// End gives up the worker's turn, if it has had to take one.
func (p *Pass) End() {
	if p == nil || !p.hasTurn {
		return
	}
	p.hasTurn = false
	g := p.gate
	g.mu.Lock()
	defer g.mu.Unlock()
	g.isTaken = len(g.waiting) > 0
	if g.isTaken {
		next := slices.MinFunc(g.waiting, func(a, b *Pass) int { return a.rank - b.rank })
		g.leaveQueue(next)
		next.called <- struct{}{}
	}
}

// mustWait reports whether the worker needs a turn before it takes more bytes, if the process may hold room without any.
func (p *Pass) mustWait(more, room float64) bool {
	return p != nil && !p.hasTurn && float64(p.gate.liveBytes())+more > room
}

// wait returns when it is the worker's turn, or when ctx ends.
func (p *Pass) wait(ctx context.Context) {
	g := p.gate
	g.mu.Lock()
	if !g.isTaken {
		g.isTaken, p.hasTurn = true, true
		g.mu.Unlock()
		return
	}
	g.waiting = append(g.waiting, p)
	g.mu.Unlock()
	select {
	case <-p.called:
		p.hasTurn = true
	case <-ctx.Done():
		g.mu.Lock()
		defer g.mu.Unlock()
		p.hasTurn = !g.leaveQueue(p)
		if p.hasTurn { // it was called meanwhile
			<-p.called
		}
	}
}

func (g *gate) leaveQueue(p *Pass) (wasThere bool) {
	count := len(g.waiting)
	g.waiting = slices.DeleteFunc(g.waiting, func(other *Pass) bool { return other == p })
	return len(g.waiting) < count
}

// takeTurn waits for the other workers if memory is short, or would be after that many more bytes. The clock stands still meanwhile.
func (m *Meter) takeTurn(more float64) {
	if m.Pass.mustWait(more, float64(m.Memory)/4) {
		began := time.Now()
		m.Pass.wait(m.ctx)
		if !m.started.IsZero() {
			m.started = m.started.Add(time.Since(began))
		}
	}
}
