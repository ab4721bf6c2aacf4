package web

// The server and a worker process talk through a pair of pipes. The server's
// first message is the limits, as JSON; each later one is a request, and gets a reply.

import (
	"bufio"
	"context"
	"encoding/binary"
	"encoding/json"
	"io"
	"net"
	"os"
	"os/exec"
	"runtime/debug"

	"github.com/savant/savant/internal/base/budget"
	"github.com/savant/savant/internal/query/report"
	"github.com/savant/savant/internal/web/api"
)

const statusOutOfMemory = 3

// worker is the server's end of a process that runs Work.
type worker struct {
	process *exec.Cmd
	in      io.Writer
	out     *bufio.Reader
}

func startWorker(command []string, limits api.Limits) (*worker, error) {
	process := exec.Command(command[0], command[1:]...)
	in, err := process.StdinPipe()
	if err != nil {
		return nil, err
	}
	out, err := process.StdoutPipe()
	if err != nil {
		return nil, err
	}
	if err := process.Start(); err != nil {
		return nil, err
	}
	_ = writeMessage(in, report.Encode(limits)) // if the process has died, its first request finds that out
	return &worker{process, in, bufio.NewReader(out)}, nil
}

// ask sends a request. The channel gives the reply, or closes without one if the process ends.
func (w *worker) ask(request []byte) <-chan []byte {
	replies := make(chan []byte, 1)
	go func() {
		defer close(replies)
		if writeMessage(w.in, request) != nil {
			return
		}
		if reply, err := readMessage(w.out); err == nil {
			replies <- reply
		}
	}()
	return replies
}

// end stops the process if it still runs, and returns its exit status.
func (w *worker) end() int {
	_ = w.process.Process.Kill()
	_ = w.process.Wait() // the status says all that matters
	return w.process.ProcessState.ExitCode()
}

// Work answers a server's requests until its input ends, even if that is in the middle of one.
// It is the whole of a worker process, which it ends if that takes too much memory.
func Work(in io.Reader, out io.Writer) {
	var limits api.Limits
	if first, err := readMessage(in); err != nil || json.Unmarshal(first, &limits) != nil {
		return
	}
	requests := make(chan []byte)
	defer close(requests)
	go answerAll(requests, out, limits)
	for {
		request, err := readMessage(in)
		if err != nil {
			return
		}
		requests <- request
	}
}

func answerAll(requests <-chan []byte, out io.Writer, limits api.Limits) {
	const usualReply, worthFreeing = 64 << 20, 64 << 20
	engine := api.NewEngine(limits, api.Full())
	for request := range requests {
		watching, stopWatching := context.WithCancel(context.Background())
		go func() {
			if budget.Watch(watching, limits.EngineMemory(), 0) != nil {
				os.Exit(statusOutOfMemory)
			}
		}()
		reply := engine.Handle(context.Background(), request)
		stopWatching()
		if int64(len(reply)) > max(usualReply, limits.Upload) {
			reply = api.Refusal("the answer is too large to send", uploadLimit)
		}
		_ = writeMessage(out, reply) // if the server has gone, the input ends too
		if budget.MemoryInUse() > worthFreeing {
			debug.FreeOSMemory() // an idle process would not collect it for minutes
		}
	}
}

// A message is its length, in eight bytes, and then its content.
func writeMessage(w io.Writer, message []byte) error {
	parts := net.Buffers{binary.BigEndian.AppendUint64(nil, uint64(len(message))), message}
	_, err := parts.WriteTo(w)
	return err
}

func readMessage(r io.Reader) ([]byte, error) {
	var length uint64
	if err := binary.Read(r, binary.BigEndian, &length); err != nil {
		return nil, err
	}
	message := make([]byte, length)
	_, err := io.ReadFull(r, message)
	return message, err
}
