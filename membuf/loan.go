package membuf

import "sync/atomic"

// A Source is bytes that can be handed to a renderer without being copied.
//
// A receiver validates its call with Bytes, calls Lend only once nothing can
// fail any more, and releases the loan exactly once.
type Source interface {
	// Bytes returns the current contents. The slice is for reading, and only
	// until the receiver's call returns.
	Bytes() []byte
	// Lend hands the contents over. They stay as they are, at the same
	// address, until the loan is released.
	Lend() Loan
}

// A Loan is one handoff. The zero Loan holds nothing, and releasing it does
// nothing.
type Loan struct {
	// Bytes may be read, from any goroutine, until Release. They must not be written.
	Bytes []byte

	count *atomic.Int32
}

// NewLoan adds 1 to count and returns a loan whose Release takes it off again.
// It is for other implementations of [Source].
func NewLoan(bytes []byte, count *atomic.Int32) Loan {
	count.Add(1)
	return Loan{Bytes: bytes, count: count}
}

// Release ends the loan. It takes 1 off a counter, atomically, and touches
// nothing else, so any goroutine may call it. Call it exactly once.
func (l Loan) Release() {
	if l.count != nil {
		l.count.Add(-1)
	}
}

// Static returns a Source for bytes that nobody will change and that Go's
// collector keeps alive. Its loans are not counted.
func Static(bytes []byte) Source { return static(bytes) }

type static []byte

func (s static) Bytes() []byte { return s }
func (s static) Lend() Loan    { return Loan{Bytes: s} }
