package membuf

// An Event is a step in the life of a buffer.
type Event uint8

// The events.
const (
	Made        Event = iota
	HandedOver        // by [Buffer.Lend]
	Released          // seen by [Pool.EndFrame]
	Resurrected       // [Buffer.TryFree] found it in flight
	Copied            // a write through it moved the storage, which was in flight
	Closed            // by [Buffer.Close], while in flight
	Freed
	FrameEnded // comes with no buffer, after the frame's releases
)

// Observe tells observer of every event in the pool from now on, or with nil stops. It is called
// in the middle of the pool's work, so it may ask a buffer for its length, but no more.
func (p *Pool) Observe(observer func(Event, *Buffer)) { p.observer = observer }

func (p *Pool) report(event Event, b *Buffer) {
	if p.observer != nil {
		p.observer(event, b)
	}
}
