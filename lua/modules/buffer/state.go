package buffer

import (
	"github.com/luagfx/luagfx/lua"
	"github.com/luagfx/luagfx/membuf"
)

// state is what the package keeps for each Lua state.
type state struct {
	main  *lua.State
	pool  *membuf.Pool
	meter meter

	layouts layoutCache
	scratch []byte
	strings lentStrings
	// keeper is the newest one, unless it has been finalized. This is no root.
	keeper *keeper
	// rooted lists the anchored buffers that are in flight.
	rooted []*anchored
	// undelivered is the first read-back of this frame that could not be written.
	undelivered   error
	resurrections int64
	travel        travelState
}

var stateKey = lua.NewKey[state]()

// closerClass closes the pool with the state. Its one userdata is older than
// every buffer, so its finalizer runs after theirs.
var closerClass = lua.NewClass[*membuf.Pool]("BufferPool").Define(lua.Spec[*membuf.Pool]{
	Finalize: func(_ *lua.State, pool **membuf.Pool, _ lua.Value) { (*pool).Close() },
})

func stateOf(L *lua.State) *state {
	s := stateKey.Get(L)
	if s.pool == nil {
		s.open(L, membuf.Options{})
	}
	return s
}

func (s *state) open(L *lua.State, options membuf.Options) {
	pool, closer := closerClass.New(L)
	s.main = L.Main()
	s.meter.main, options.Meter = s.main, &s.meter
	s.pool = membuf.NewPool(options)
	*pool = s.pool
	L.NewRef(closer)
}

// Configure sets the options of the state's pool, apart from the meter, which
// is always the state's. It panics if the pool is already in use.
func Configure(L *lua.State, options membuf.Options) {
	s := stateKey.Get(L)
	if s.pool != nil {
		panic("buffer: Configure called after the first use of a buffer")
	}
	s.open(L, options)
}

// Pool returns the state's pool.
func Pool(L *lua.State) *membuf.Pool { return stateOf(L).pool }

// EndFrame must follow each of the renderer's Frame and Shutdown calls that ends
// a frame, even one in which the driver failed, and come before any Lua code or
// finalizer runs. It expires per-frame pointers, takes note of the releases,
// and lets their anchors go.
//
// The error tells of a read-back whose bytes could not be written; all the rest
// has been done regardless. EndFrame works on a closed state too.
func EndFrame(L *lua.State) error {
	s := stateKey.Get(L)
	if s.pool == nil {
		return nil
	}
	s.pool.EndFrame()
	s.unrootAnchors()
	s.strings.endFrame(L)
	err := s.undelivered
	s.undelivered = nil
	return err
}

func bufferStats(L *lua.State, _ lua.Args) lua.Value {
	s := stateOf(L)
	stats, table := s.pool.Stats(), L.NewTable(0, 8)
	set := func(name string, value int64) { table.SetString(L, name, lua.Int(value)) }
	set("live", int64(stats.Live))
	set("bytes", int64(stats.Bytes))
	set("retained", int64(stats.Retained))
	set("in_flight", int64(stats.InFlight))
	set("handoffs", stats.Handoffs)
	set("releases", stats.Releases)
	set("resurrections", s.resurrections)
	set("moves", stats.Moves)
	return table.Value()
}
