package lua

import "sync"

// LightClass makes light userdata: a *T and a number, held in the value itself. It
// costs no allocation, and has no finalizer and no metatable of its own. Two are
// equal if class, pointer and number are.
type LightClass[T any] struct{ tag uint64 }

// MaxLightWord is the largest number that a light userdata carries.
const MaxLightWord = 1<<48 - 1

// A light userdata's n holds, from the top: 32 bits of its word, the kind, 12 bits
// of class id, and the word's other 16 bits.
const (
	lightTagMask    = 0xffff << 16
	maxLightClasses = 1 << 12
)

type lightInfo struct {
	name    string
	size    int
	travels bool
}

// lightClasses is an array so that an entry can be read while another is added.
var lightClasses struct {
	sync.Mutex
	count int
	info  [maxLightClasses]lightInfo
}

// NewLightClass declares a class; make one in a package-level variable. Error
// messages use its name. Each reachable value counts as size bytes of the script's memory.
func NewLightClass[T any](name string, size int) LightClass[T] {
	lightClasses.Lock()
	defer lightClasses.Unlock()
	lightClasses.count++
	lightClasses.info[lightClasses.count] = lightInfo{name: name, size: size}
	return LightClass[T]{tag: kindLight | uint64(lightClasses.count)<<16}
}

// New returns a light userdata. p must not be nil, nor word above [MaxLightWord].
func (c LightClass[T]) New(p *T, word uint64) Value {
	if p == nil || word > MaxLightWord || c.tag == 0 {
		panic("lua: a light userdata needs a declared class, a pointer and a word of 48 bits")
	}
	return Value{p: erase(p), n: word>>16<<32 | c.tag | word&0xffff}
}

// Get returns what v was made from, if it is of this class.
func (c LightClass[T]) Get(v Value) (p *T, word uint64, ok bool) {
	if v.n&lightTagMask != c.tag || v.IsNumber() {
		return nil, 0, false
	}
	return restore[T](v.p), v.lightWord(), true
}

func (v Value) lightWord() uint64 { return v.n>>32<<16 | v.n&0xffff }

func (v Value) lightInfo() *lightInfo { return &lightClasses.info[v.n>>16%maxLightClasses] }
