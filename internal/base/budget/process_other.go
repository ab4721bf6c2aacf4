//go:build !linux

package budget

// roomForHeap knows of no cap on the address space here.
func roomForHeap() (room int64, isCapped bool) { return 0, false }
