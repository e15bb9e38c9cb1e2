package membuf_test

import (
	"bytes"
	"flag"
	"os"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/luagfx/luagfx/membuf"
)

// TestMain seeds the model test. Flags on the command line still win.
func TestMain(m *testing.M) {
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.steps": "150", "rapid.nofailfile": "true"} {
		if err := flag.Set(name, value); err != nil {
			panic(err)
		}
	}
	os.Exit(m.Run())
}

// The model is plain: bytes never move or get reused, a handoff copies them,
// and every count is found by a scan.
type (
	modelStorage struct {
		bytes            []byte
		owned, perFrame  bool
		host             *membuf.Host
		ended            bool
		frees, readBacks int
		moves            int
	}
	modelView struct {
		real       *membuf.Buffer
		storage    *modelStorage
		start, end int
		open       bool
	}
	modelPointer struct {
		real       membuf.Pointer
		storage    *modelStorage
		start, end int
	}
	modelLoan struct {
		real   membuf.Loan
		view   *modelView
		want   []byte
		moves  int // of the storage, at the handoff
		copied bool
	}
	// modelWindow keeps its bytes for as long as it may, as a typed view does.
	modelWindow struct {
		real           membuf.Window
		view           *modelView
		offset, size   int
		bytes          []byte
		open, writable bool
	}
	modelReadBack struct {
		real *membuf.ReadBack
		view *modelView
	}
	model struct {
		pool      *membuf.Pool
		storages  []*modelStorage
		views     []*modelView
		pointers  []modelPointer
		readBacks []modelReadBack
		windows   []*modelWindow
		// Another goroutine reads and releases the rendering loans, and reports
		// on rendered whether their bytes were right.
		recording, rendering []modelLoan
		endFrame             chan struct{}
		rendered             chan bool
		moves, handoffs      int64
		fill                 byte
	}
)

func TestAgainstAModel(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		m := &model{pool: membuf.NewPool(membuf.Options{Poison: true, Retention: 2048})}
		m.render()
		defer func() { close(m.endFrame) }()
		t.Repeat(map[string]func(*rapid.T){
			"": m.check, "new": m.create, "slice": m.slice, "pointer": m.pointer, "view at pointer": m.viewAtPointer,
			"write": m.write, "write more": m.write, "lend": m.lend, "lend more": m.lend,
			"close": m.close, "finalize": m.finalize, "revoke": m.revoke,
			"window": m.window, "write in window": m.writeInWindow, "write more in window": m.writeInWindow,
			"expect read-back": m.expect, "frame": m.frame,
		})
		m.frame(t)
		m.frame(t)
		for _, view := range m.views {
			require.True(t, view.real.TryFree())
		}
		m.pool.Close()
		require.Equal(t, membuf.Stats{Handoffs: m.handoffs, Releases: m.handoffs, Moves: m.moves}, m.pool.Stats())
		for _, s := range m.storages {
			require.Equal(t, s.host != nil, s.frees == 1)
		}
	})
}

func (m *model) render() {
	loans, endFrame, rendered := m.rendering, make(chan struct{}), make(chan bool, 1)
	m.endFrame, m.rendered = endFrame, rendered
	intact := func() bool {
		return !slices.ContainsFunc(loans, func(l modelLoan) bool { return !bytes.Equal(l.real.Bytes, l.want) })
	}
	go func() {
		early := intact() // unordered with the writes, for the race detector
		<-endFrame
		late := intact()
		for _, loan := range loans {
			loan.real.Release()
		}
		rendered <- early && late
	}()
}

func pick[T any](t *rapid.T, items []T) T {
	if len(items) == 0 {
		t.Skip()
	}
	// Favour the newest, so that operations pile up on one storage.
	return items[len(items)-1-rapid.IntRange(0, len(items)-1).Draw(t, "age")]
}

func drawRange(t *rapid.T, length int) (offset, size int) {
	offset = rapid.IntRange(0, length).Draw(t, "offset")
	return offset, rapid.IntRange(0, length-offset).Draw(t, "size")
}

func (v *modelView) usable() bool { return v.open && !v.storage.ended }

func (m *model) freshBytes(size int) []byte {
	data := make([]byte, size)
	for i := range data {
		m.fill++
		data[i] = m.fill
	}
	return data
}

func (m *model) countLoans(match func(modelLoan) bool) (count int) {
	for _, loan := range slices.Concat(m.recording, m.rendering) {
		if match(loan) {
			count++
		}
	}
	return count
}

func (m *model) inFlight(v *modelView) bool {
	return m.countLoans(func(l modelLoan) bool { return l.view == v }) > 0
}

func (m *model) refs(s *modelStorage) int {
	return m.countLoans(func(l modelLoan) bool { return l.view.storage == s })
}

func (m *model) live(v *modelView) bool { return v.open || m.inFlight(v) }

func (m *model) exists(s *modelStorage) bool {
	if !s.owned {
		return !s.ended
	}
	return s.readBacks > 0 || slices.ContainsFunc(m.views, func(v *modelView) bool { return v.storage == s && m.live(v) })
}

func (m *model) create(t *rapid.T) {
	size := rapid.SampledFrom([]int{40, 48, 16, 100, 0}).Draw(t, "size")
	s := &modelStorage{bytes: m.freshBytes(size)}
	buffer := new(membuf.Buffer)
	switch rapid.SampledFrom([]string{"pool", "owning", "host", "frame"}).Draw(t, "kind") {
	case "pool":
		s.owned, s.bytes = true, make([]byte, size)
		require.NoError(t, buffer.InitZeroed(m.pool, size))
	case "owning":
		s.owned = true
		require.NoError(t, buffer.InitOwning(m.pool, bytes.Clone(s.bytes)))
	case "host":
		memory := bytes.Clone(s.bytes)
		host, err := m.pool.Borrow(membuf.HostMemory{Bytes: memory, Free: func() { s.frees++; clear(memory) }})
		require.NoError(t, err)
		s.host = host
		require.NoError(t, buffer.InitAt(host.Pointer(), size))
	case "frame":
		s.perFrame = true
		pointer, err := m.pool.FramePointer(bytes.Clone(s.bytes))
		require.NoError(t, err)
		m.pointers = append(m.pointers, modelPointer{pointer, s, 0, size})
		require.NoError(t, buffer.InitAt(pointer, size))
	}
	m.storages = append(m.storages, s)
	m.views = append(m.views, &modelView{buffer, s, 0, size, true})
}

func (m *model) slice(t *rapid.T) {
	parent, buffer := pick(t, m.views), new(membuf.Buffer)
	offset, size := drawRange(t, parent.end-parent.start)
	require.Equal(t, parent.usable(), buffer.InitSlice(parent.real, offset, size) == nil)
	if parent.usable() {
		m.views = append(m.views, &modelView{buffer, parent.storage, parent.start + offset, parent.start + offset + size, true})
	}
}

func (m *model) pointer(t *rapid.T) {
	view := pick(t, m.views)
	offset, _ := drawRange(t, view.end-view.start)
	pointer, err := view.real.Pointer(offset)
	require.Equal(t, view.usable(), err == nil)
	if err == nil {
		m.pointers = append(m.pointers, modelPointer{pointer, view.storage, view.start + offset, view.end})
	}
}

func (m *model) viewAtPointer(t *rapid.T) {
	pointer, buffer := pick(t, m.pointers), new(membuf.Buffer)
	size := rapid.IntRange(0, pointer.end-pointer.start+1).Draw(t, "size")
	fits := m.exists(pointer.storage) && pointer.start+size <= pointer.end
	require.Equal(t, fits, buffer.InitAt(pointer.real, size) == nil)
	if fits {
		m.views = append(m.views, &modelView{buffer, pointer.storage, pointer.start, pointer.start + size, true})
	}
}

// store applies a write to the model, and reports whether it is allowed.
func (m *model) store(s *modelStorage, start int, data []byte) bool {
	if s.ended {
		return false
	}
	overlaps := m.countLoans(func(l modelLoan) bool {
		return l.view.storage == s && !l.copied && l.moves == s.moves && max(start, l.view.start) < min(start+len(data), l.view.end)
	})
	if overlaps > 0 && s.host != nil {
		return false
	}
	if overlaps > 0 && s.owned {
		s.moves++
		m.moves++
	}
	copy(s.bytes[start:], data)
	return true
}

func (m *model) write(t *rapid.T) {
	view := pick(t, m.views)
	offset, size := drawRange(t, view.end-view.start)
	data := m.freshBytes(size)
	require.Equal(t, view.open && m.store(view.storage, view.start+offset, data), view.real.Write(offset, data) == nil)
}

func (w *modelWindow) Shut() { w.bytes, w.open, w.writable = nil, false, false }

func (w *modelWindow) reopen(t *rapid.T) {
	var err error
	w.bytes, w.writable, err = w.view.real.OpenWindow(&w.real, w.offset, w.size)
	w.open = err == nil
	require.Equal(t, w.view.usable(), w.open)
}

func (m *model) window(t *rapid.T) {
	w := &modelWindow{view: pick(t, m.views)}
	w.real.Holder = w
	w.offset, w.size = drawRange(t, w.view.end-w.view.start)
	w.reopen(t)
	m.windows = append(m.windows, w)
}

func (m *model) writeInWindow(t *rapid.T) {
	w := pick(t, m.windows)
	if !w.writable {
		w.reopen(t)
	}
	offset, size := drawRange(t, w.size)
	data := m.freshBytes(size)
	allowed := w.view.open && m.store(w.view.storage, w.view.start+w.offset+offset, data)
	if w.writable {
		require.True(t, allowed)
		copy(w.bytes[offset:], data)
	} else {
		require.Equal(t, allowed, w.view.real.Write(w.offset+offset, data) == nil)
	}
}

func (m *model) lend(t *rapid.T) {
	view := pick(t, m.views)
	require.Equal(t, view.usable(), view.real.CanLend() == nil)
	if s := view.storage; view.usable() {
		copied := s.perFrame || s.moves > 0 && view.end-view.start < len(s.bytes)/4
		m.recording = append(m.recording, modelLoan{view.real.Lend(), view, bytes.Clone(s.bytes[view.start:view.end]), s.moves, copied})
		m.handoffs++
	}
}

func (m *model) close(t *rapid.T) {
	view := pick(t, m.views)
	view.real.Close()
	view.open = false
}

func (m *model) finalize(t *rapid.T) {
	view := pick(t, m.views)
	require.Equal(t, !m.inFlight(view), view.real.TryFree())
	view.open = view.open && m.inFlight(view)
}

func (m *model) revoke(t *rapid.T) {
	if s := pick(t, m.storages); s.host != nil {
		s.host.Revoke()
		s.ended = true
	}
}

func (m *model) expect(t *rapid.T) {
	view := pick(t, m.views)
	readBack, err := view.real.ExpectReadBack()
	require.Equal(t, view.usable() && !view.storage.perFrame, err == nil)
	if err == nil {
		view.storage.readBacks++
		m.readBacks = append(m.readBacks, modelReadBack{readBack, view})
	}
}

func (m *model) frame(t *rapid.T) {
	m.endFrame <- struct{}{}
	require.True(t, <-m.rendered, "lent bytes changed")
	m.recording, m.rendering = nil, m.recording
	m.render()
	for _, readBack := range m.readBacks {
		view := readBack.view
		data := m.freshBytes(view.end - view.start)
		require.Equal(t, m.store(view.storage, view.start, data), readBack.real.Deliver(data) == nil)
		view.storage.readBacks--
	}
	m.readBacks = nil
	m.pool.EndFrame()
	for _, s := range m.storages {
		s.ended = s.ended || s.perFrame
	}
}

func (m *model) check(t *rapid.T) {
	want := membuf.Stats{Handoffs: m.handoffs, Moves: m.moves, InFlight: len(m.recording) + len(m.rendering)}
	want.Releases = m.handoffs - int64(want.InFlight)
	for i, view := range m.views {
		if m.live(view) {
			want.Live++
		}
		if view.real.Valid() != view.usable() {
			t.Fatalf("view %d: valid is %v", i, view.real.Valid())
		}
		if contents := view.storage.bytes[view.start:view.end]; view.usable() &&
			(!bytes.Equal(contents, view.real.Bytes()) || view.real.Refs() != m.refs(view.storage)) {
			t.Fatalf("view %d: %v with %d refs, want %v with %d", i, view.real.Bytes(), view.real.Refs(), contents, m.refs(view.storage))
		}
	}
	for i, w := range m.windows {
		if w.open && (!w.view.usable() || !bytes.Equal(w.bytes, w.view.storage.bytes[w.view.start+w.offset:][:w.size])) {
			t.Fatalf("window %d is open on %v, which are not its buffer's bytes", i, w.bytes)
		}
	}
	for i, s := range m.storages {
		if s.owned && m.exists(s) {
			want.Bytes += len(s.bytes)
		}
		if due := s.host != nil && s.ended && m.refs(s) == 0; due != (s.frees == 1) {
			t.Fatalf("storage %d was freed %d times", i, s.frees)
		}
	}
	want.Bytes += m.snapshotBytes()
	got := m.pool.Stats()
	want.Retained = min(got.Retained, 2048)
	if got != want {
		t.Fatalf("stats are %+v, want %+v", got, want)
	}
}

// snapshotBytes sums the old blocks and the copies that loans hold.
func (m *model) snapshotBytes() (sum int) {
	type block struct {
		storage *modelStorage
		moves   int
	}
	seen := map[block]bool{}
	for _, loan := range slices.Concat(m.recording, m.rendering) {
		s := loan.view.storage
		if loan.copied {
			sum += len(loan.want)
		} else if old := (block{s, loan.moves}); loan.moves != s.moves && !seen[old] {
			seen[old] = true
			sum += len(s.bytes)
		}
	}
	return sum
}
