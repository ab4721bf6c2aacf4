package cli

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"strings"
	"sync"
	"time"

	"github.com/clipperhouse/displaywidth"

	"github.com/savant/savant/internal/base/budget"
)

const (
	progressDelay = 500 * time.Millisecond // of silence, before the bar appears
	progressTick  = 100 * time.Millisecond
	eraseLine     = "\r\x1b[K"
)

// progressBar is the last line of the terminal while long work goes on. All
// else that goes to the terminal passes through it, so that the two never mix.
type progressBar struct {
	screen io.Writer // nil if standard error is not a terminal
	width  int

	mu          sync.Mutex
	timer       *time.Timer // nil unless work is going on
	began       time.Time
	lastOutput  time.Time
	midLine     bool
	shown       bool
	stage       string
	done, total int64
}

func newProgressBar(stdout, stderr *stream) *progressBar {
	if !stderr.isTerminal {
		return &progressBar{}
	}
	p := &progressBar{screen: stderr.Writer, width: cmp.Or(stderr.width, 80)}
	stderr.Writer = aroundBar{p, stderr.Writer}
	if stdout.isTerminal {
		stdout.Writer = aroundBar{p, stdout.Writer}
	}
	return p
}

// start returns where to report progress, which is nil if nobody would see it.
func (p *progressBar) start() budget.Progress {
	if p.screen == nil {
		return nil
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.timer == nil {
		p.began, p.stage, p.done, p.total = time.Now(), "working", 0, 0
		p.timer = time.AfterFunc(progressDelay, p.draw)
	}
	return func(stage string, done, total int64) {
		p.mu.Lock()
		defer p.mu.Unlock()
		p.stage, p.done, p.total = stage, done, total
	}
}

func (p *progressBar) stop() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.timer != nil {
		p.timer.Stop()
		p.timer = nil
	}
	p.erase()
}

func (p *progressBar) erase() {
	if p.shown {
		fmt.Fprint(p.screen, eraseLine)
		p.shown = false
	}
}

func (p *progressBar) draw() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.timer == nil {
		return
	}
	p.timer.Reset(progressTick)
	if p.midLine || time.Since(p.lastOutput) < progressDelay {
		return
	}
	text := progressText(p.stage, p.done, p.total, time.Since(p.began))
	fmt.Fprint(p.screen, eraseLine+displaywidth.TruncateString(text, p.width-1, ""))
	p.shown = true
}

func progressText(stage string, done, total int64, elapsed time.Duration) string {
	const width = 24
	elapsed = elapsed.Round(time.Second)
	switch {
	case total > 0:
		share := min(1, float64(done)/float64(total))
		filled := int(share * width)
		return fmt.Sprintf("%s %s%s %3d%%  %v", stage, strings.Repeat("█", filled), strings.Repeat("░", width-filled), int(share*100), elapsed)
	case done > 0:
		return fmt.Sprintf("%s: %d  %v", stage, done, elapsed)
	}
	return fmt.Sprintf("%s  %v", stage, elapsed)
}

// aroundBar takes the bar off the screen before it writes.
type aroundBar struct {
	bar *progressBar
	w   io.Writer
}

func (a aroundBar) Write(data []byte) (int, error) {
	a.bar.mu.Lock()
	a.bar.erase()
	a.bar.midLine = true // the lock is not held while writing, as a paused terminal would then hold up Ctrl-C
	a.bar.mu.Unlock()

	n, err := a.w.Write(data)

	a.bar.mu.Lock()
	defer a.bar.mu.Unlock()
	a.bar.lastOutput, a.bar.midLine = time.Now(), len(data) > 0 && !bytes.HasSuffix(data, []byte("\n"))
	return n, err
}
