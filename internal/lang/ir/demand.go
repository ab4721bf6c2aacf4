package ir

import "slices"

// Demand says what is wanted of a value, which decides how much of it has to be worked out.
type Demand struct {
	Needs Reads
	// Tests are expressions that read the value as Hole. Only the values that they tell apart have to be.
	Tests []*Expr
	// IfOpen is needed as well if the tests tell apart values with no end, as `max(0, hole - 5)` does.
	IfOpen Reads
	// Share is set if all that is wanted of a process is that quantile of this field.
	Share *Expr
}

// Hole stands for the value that a test is made of.
var Hole = &Var{Name: "hole"}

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

// IsRead reports whether the value matters at all.
func (d Demand) IsRead() bool { return d.Needs != 0 || d.Tests != nil }

// Equal reports whether two demands ask for the same, with their tests in the same order.
func (d Demand) Equal(other Demand) bool {
	return d.Needs == other.Needs && d.IfOpen == other.IfOpen && d.Share == other.Share && slices.EqualFunc(d.Tests, other.Tests, SameCode)
}

// ListsValues reports whether more than moments are wanted.
func (d Demand) ListsValues() bool { return d.Needs&(ReadsValues|ReadsAll) != 0 || d.Tests != nil }

// Steering returns the expressions that say how far a use of the process must be worked out. They are not among its operands.
func (p *Process) Steering() []*Expr {
	if p == nil {
		return nil
	}
	all := slices.Clone(p.Cutoffs)
	for _, d := range p.Demands {
		all = append(all, d.Tests...)
		if d.Share != nil {
			all = append(all, d.Share)
		}
	}
	return all
}
