package ir

// Reading says how one field of a process's outcome is read, which decides how much has to be worked out.
type Reading struct {
	Needs Reads
	// Thresholds are the fixed numbers that it is compared with. Only the values up to those have to be told apart.
	Thresholds []*Expr
	// Share is set if all that is wanted of the process is that quantile of this field.
	Share *Expr
}

// Reads is a set of the things that are wanted of a random number.
type Reads uint8

// What can be wanted.
const (
	ReadsMean Reads = 1 << iota
	ReadsVariance
	ReadsProducts // the means of its products with itself and with other fields
	ReadsValues   // as many as the depth says
	ReadsAll      // and all of them, if they come to an end
)

// IsRead reports whether the field matters at all.
func (r Reading) IsRead() bool { return r.Needs != 0 || len(r.Thresholds) > 0 }

// ListsValues reports whether more than moments are wanted.
func (r Reading) ListsValues() bool {
	return r.Needs&(ReadsValues|ReadsAll) != 0 || len(r.Thresholds) > 0
}

// thresholdNeeds returns what a process needs in order to know how far to list its values.
func thresholdNeeds(e *Expr) (needs Needs) {
	if e.Process == nil {
		return 0
	}
	for _, cutoff := range e.Process.Cutoffs {
		needs |= cutoff.Needs
	}
	for _, read := range e.Process.Reads {
		if read.Share != nil {
			needs |= read.Share.Needs
		}
		for _, threshold := range read.Thresholds {
			needs |= threshold.Needs
		}
	}
	return needs
}
