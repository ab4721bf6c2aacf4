package budget

import (
	"bytes"
	"math"
	"os"
	"strconv"
	"syscall"
)

// roomForHeap returns what a cap on the address space, as set by `ulimit -v`, leaves for Go's own memory.
// The runtime and the C library reserve more than a gigabyte, and more with each thread.
func roomForHeap() (room int64, isCapped bool) {
	var limit syscall.Rlimit
	if syscall.Getrlimit(syscall.RLIMIT_AS, &limit) != nil || limit.Cur > math.MaxInt64 {
		return 0, false
	}
	sizes, _ := os.ReadFile("/proc/self/statm") // without it, nothing is known
	first, _, _ := bytes.Cut(sizes, []byte(" "))
	pages, err := strconv.ParseInt(string(first), 10, 64)
	reserved := pages*int64(os.Getpagesize()) - readMetric("/memory/classes/total:bytes")
	return int64(limit.Cur) - reserved, err == nil
}
