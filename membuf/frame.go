package membuf

// maxSpareRegions bounds the per-frame regions kept for the next frame.
const maxSpareRegions = 1 << 16

// frameRegions are the per-frame memory in use. They are reused from frame to
// frame, so that a steady frame allocates nothing.
type frameRegions struct {
	regions []*region
	used    int
	stamp   uint32
}

// FramePointer returns a pointer to writable memory that the renderer lends
// until the next [Pool.EndFrame]. A buffer made at it expires with it, and
// handing that buffer over copies its bytes.
func (p *Pool) FramePointer(bytes []byte) (Pointer, error) {
	if err := checkSize(len(bytes)); err != nil {
		return Pointer{}, err
	}
	frame := &p.frame
	if frame.used == len(frame.regions) {
		frame.regions = append(frame.regions, nil)
	}
	r := frame.regions[frame.used]
	if r == nil {
		r = &region{storage: storage{pool: p, kind: perFrame}, view: Buffer{recycled: true}}
		frame.regions[frame.used] = r
	}
	frame.used++
	r.storage.bytes = bytes
	r.describeWhole(false)
	return Pointer{&r.view, frame.stamp}, nil
}

func (f *frameRegions) expire() {
	for i, r := range f.regions[:f.used] {
		r.storage.end()
		if r.storage.users > 0 {
			f.regions[i] = nil // its views keep it
		}
	}
	f.used = 0
	f.stamp++
	// When the stamp wraps, an old pointer could match a reused region.
	if f.stamp == 0 || len(f.regions) > maxSpareRegions {
		f.regions = nil
	}
}
