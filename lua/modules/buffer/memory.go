package buffer

import "github.com/luagfx/luagfx/lua"

// meter counts buffers' bytes as the script's memory, which paces the collector
// and enforces the memory limit.
type meter struct {
	main *lua.State
	// overdraft is set where an error cannot be raised: inside the renderer. What
	// is allocated then is unbilled, and counts against the next allocation.
	overdraft bool
	unbilled  int
}

// Admit refuses by raising Lua's own "not enough memory". The pool asks before
// it changes anything.
func (m *meter) Admit(bytes int) error {
	if !m.overdraft {
		m.main.CheckMemory(bytes + m.unbilled)
	}
	return nil
}

func (m *meter) Add(delta int) {
	switch {
	case delta < 0:
		forgiven := min(-delta, m.unbilled)
		m.unbilled -= forgiven
		m.main.Refund(-delta - forgiven)
	case m.overdraft:
		m.unbilled += delta
	default:
		m.main.Charge(delta)
	}
}

// scratchSize is the most scratch memory that a state keeps between calls.
const scratchSize = 1 << 16

// staging returns bytes, with any contents, for use until the call returns.
func (s *state) staging(L *lua.State, size int) []byte {
	if size <= len(s.scratch) {
		return s.scratch[:size]
	}
	L.CheckMemory(size)
	bytes := make([]byte, size)
	if size <= scratchSize {
		s.scratch = bytes
	}
	return bytes
}
