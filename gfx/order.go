package gfx

import (
	"math"

	"github.com/luagfx/luagfx/gfx/pipeline"
)

// This file decides the order of the draws in a view.

const (
	// drawBit puts draws after dispatches, whose key is 0.
	drawBit = 1 << 63
	// rankBits is the room for a program's place in the order of creation.
	rankBits = 29
)

func drawKey(mode ViewMode, state pipeline.State, rank, depth uint32) uint64 {
	if state&pipeline.Overlay != 0 {
		return math.MaxUint64
	}
	material := state.BlendClass()<<rankBits | uint64(rank)
	switch mode {
	case ViewDefault:
		return drawBit | material<<32 | uint64(depth)
	case ViewDepthAscending:
		return drawBit | uint64(depth)<<31 | material
	case ViewDepthDescending:
		return drawBit | uint64(math.MaxUint32-depth)<<31 | material
	}
	return drawBit
}

// programOrder ranks programs by when they were first created, for sorting draws.
//
// It never hears of LetGo. A program that is created again thus gets the same rank
// whether or not a collector freed it in between. To stay small it forgets all but
// the latest programs; creating one of the others again ranks it as new.
type programOrder struct {
	entries map[programKey]rankEntry
	recent  []programKey // a ring, by rank
	last    uint32
}

type rankEntry struct {
	rank      uint32
	creations int
}

const rememberedPrograms = 4096

func (o *programOrder) created(key programKey) uint32 {
	entry, known := o.entries[key]
	if !known {
		if o.entries == nil {
			o.entries = map[programKey]rankEntry{}
		}
		place := int(o.last % rememberedPrograms)
		o.last++
		if place == len(o.recent) {
			o.recent = append(o.recent, key)
		} else if old := o.recent[place]; o.entries[old].rank == o.last-rememberedPrograms {
			delete(o.entries, old)
		}
		o.recent[place], entry.rank = key, o.last
	}
	entry.creations++
	o.entries[key] = entry
	return min(entry.rank, 1<<rankBits-1)
}

func (o *programOrder) destroyed(key programKey) {
	if entry := o.entries[key]; entry.creations > 1 {
		entry.creations--
		o.entries[key] = entry
	} else {
		delete(o.entries, key)
	}
}
