package bytecode

// Meter watches the making of a [Proto], which takes many times the memory of its
// input. It is told now and then of an estimate of the total so far, and stops the
// work by returning an error, which becomes the result. Small inputs never call it.
type Meter func(bytes int) error

// Unmetered is a [Meter] that allows anything.
func Unmetered(int) error { return nil }
