package lua

// What the instructions of a hot function have met. It only ever guides the compiler:
// machine code checks each of these facts before it relies on it.

import (
	"math"
	"math/bits"
	"slices"
)

// typeSet is a set of the types that code tells apart.
type typeSet uint16

const (
	nilType typeSet = 1 << iota
	falseType
	trueType
	intType
	floatType
	stringType
	tableType
	closureType
	hostType
	userdataType
	lightType
	threadType

	anyType     = threadType<<1 - 1
	falsyTypes  = nilType | falseType
	boolTypes   = falseType | trueType
	numberTypes = intType | floatType
	// objectTypes are told apart by their addresses alone.
	objectTypes = tableType | closureType | hostType | userdataType | threadType
	// heapTypes point at something that a collector must know of.
	heapTypes = objectTypes | stringType | lightType
)

var kindTypeSets = [16]typeSet{
	kindNil: nilType, kindBool >> kindShift: boolTypes, kindString >> kindShift: stringType, kindTable >> kindShift: tableType,
	kindClosure >> kindShift: closureType, kindHost >> kindShift: hostType, kindUserdata >> kindShift: userdataType,
	kindLight >> kindShift: lightType, kindThread >> kindShift: threadType,
}

func typeOf(v Value) typeSet {
	switch {
	case v.IsInt():
		return intType
	case v.IsFloat():
		return floatType
	case v.p == nil:
		return kindTypeSets[v.n&kindMask>>kindShift] &^ trueType
	}
	return kindTypeSets[v.n&kindMask>>kindShift] &^ falseType
}

func (s typeSet) within(other typeSet) bool { return s&^other == 0 }
func (s typeSet) meets(other typeSet) bool  { return s&other != 0 }
func (s typeSet) isSingle() bool            { return bits.OnesCount16(uint16(s)) == 1 }

// event is something that has happened at an instruction.
type event uint32

const (
	sawItem     event = 1 << iota // a key in the array part
	sawNode                       // a key that has a node
	sawNoNode                     // a key that has neither
	sawHashPart                   // such a key, in a table that has nodes
	sawProbe                      // such a key, which the filter did not rule out
	sawMoved                      // nodes in more than one position
	sawTwin                       // a node whose key is an equal string elsewhere in memory
	sawLongKey
	sawKeyButZero // outside the array part
	sawFraction   // a float key that is no integer
	sawRetyping   // a store other than of a number over one of its subtype
	sawBare       // no metatable
	sawMeta
	sawMetaProbe // a metatable whose filter did not rule out the metamethod
	sawHandler
	sawHandlerCall // an __index that is a function, or a return from a metamethod
	sawManyViews   // views of different elements or strides
	sawOutside     // an index outside a view or a string
	sawFrame       // a host function that needed its frame
	sawWantAll
	sawVararg     // a callee that is one
	sawLongList   // an item that is a table, of more than the caches are likely to hold
	sawOtherLight // a light userdata that is no vector
	sawSlowCase   // operands for which the instruction's short cut does not hold
)

// countSet has a bit for each number of values that has been seen, and every bit if one was too large.
type countSet uint32

func (s *countSet) add(count int) {
	if *s |= 1 << uint(count); uint(count) > maxStaticValues {
		*s = math.MaxUint32
	}
}

func (s countSet) size() int     { return bits.OnesCount32(uint32(s)) }
func (s countSet) least() int    { return bits.TrailingZeros32(uint32(s)) }
func (s countSet) areFew() bool  { return s != 0 && !s.areMany() }
func (s countSet) areMany() bool { return s.size() > 4 }

// samples are the first few objects that have been seen in some place.
type samples struct {
	list *[maxSamples]Value
	// count is how many are listed. added also counts those that have died or found no room.
	count, added uint8
}

const maxSamples = 4

func (s *samples) all() []Value {
	if s.count == 0 {
		return nil
	}
	return s.list[:s.count]
}

// isComplete reports whether the list has all that were seen and still live, and few have died.
func (s *samples) isComplete() bool { return s.count > 0 && s.added <= 2*maxSamples }

// only returns the sample if there is no other.
func (s *samples) only() (Value, bool) {
	if s.count != 1 || !s.isComplete() {
		return Nil, false
	}
	return s.list[0], true
}

func (s *samples) has(v Value) bool {
	return slices.ContainsFunc(s.all(), func(seen Value) bool { return seen.p == v.p })
}

func (s *samples) add(v Value) {
	if s.added == math.MaxUint8 || s.has(v) {
		return
	}
	if s.list == nil {
		s.list = new([maxSamples]Value)
	}
	if s.added++; s.count == maxSamples {
		s.giveUp()
		return
	}
	s.list[s.count] = v
	s.count++
}

// giveUp keeps only host functions, so that the rest may be freed.
func (s *samples) giveUp() {
	s.added, s.count = math.MaxUint8, uint8(len(slices.DeleteFunc(s.all(), func(v Value) bool { return !v.is(kindHost) || v.isObject() })))
}

// Upvalues and prototypes are sampled as values of this kind, which no script can have.
func sampleOf[T any](object *T) Value { return Value{p: erase(object), n: kindDeadKey} }

func (s *samples) forgetDead(isDead func(*header) bool) {
	s.count = uint8(len(slices.DeleteFunc(s.all(), func(v Value) bool {
		return (v.isObject() || v.n == kindDeadKey) && isDead(v.header())
	})))
}

// access is what has been seen of the objects that something was looked up in.
type access struct {
	events event
	found  typeSet // what the lookup gave, without metamethods
	// The mask of the table and the position of the node, or a view's element and stride.
	// In a long list, position is the size of an item.
	mask, position uint32
	metas          samples
}

func (a *access) saw(e event) bool { return a.events&e != 0 }

// facts is the part of a site that only grows.
type facts struct {
	access
	reached bool
	depth   uint8 // the most tables that __index led through, parameters of a callee, or results wanted of a return
	// counts are those of the values taken up to a variable top, or of extra arguments. lengths are of lists unpacked.
	counts, lengths countSet
	operands        [3]typeSet
	result          typeSet
	// targets has the functions called, or else the objects found. Of closures, protos has the prototypes.
	targets, protos, classes samples
}

// site is what is known of one instruction.
type site struct {
	facts
	// registers, at the start of a loop, has their types.
	registers *[]typeSet
	upvalues  samples
	version   uint16 // changes with any of the rest
	// heat counts the arrivals at a loop during the call that countedIn tells.
	heat, countedIn uint8
	// startsUnit is set for the first instruction of the function and of each loop.
	startsUnit bool
	// After failures: pinned guards are not hoisted, a blind site relies on no particular object,
	// and a generic one has the interpreter do the instruction where a guard would fail.
	pinned, blind, generic bool
	// built is set once code has been built for it, and slow once that leaves it to the interpreter.
	built, slow bool
}

func (t *tier) forgetDead(isDead func(*header) bool) {
	t.closure.forgetDead(isDead)
	for i := range t.sites {
		if s := &t.sites[i]; s.metas.count|s.targets.count|s.protos.count|s.upvalues.count != 0 {
			for _, list := range [...]*samples{&s.metas, &s.targets, &s.protos, &s.upvalues} {
				list.forgetDead(isDead)
			}
		}
	}
}
