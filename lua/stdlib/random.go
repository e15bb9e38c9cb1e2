package stdlib

import (
	"math"
	"math/bits"
	"math/rand/v2"

	"github.com/luagfx/luagfx/lua"
)

// xoshiro is Blackman and Vigna's xoshiro256**. It is seeded and scaled as in C Lua,
// so that a seed gives the same numbers.
type xoshiro [4]uint64

func (g *xoshiro) next() uint64 {
	a, b, c, d := g[0], g[1], g[2]^g[0], g[3]^g[1]
	g[0], g[1], g[2], g[3] = a^d, b^c, c^b<<17, bits.RotateLeft64(d, 45)
	return bits.RotateLeft64(b*5, 7) * 9
}

func (g *xoshiro) seed(first, second int64) {
	*g = xoshiro{uint64(first), 0xff, uint64(second), 0}
	for range 16 { // spreads the seed over the whole state
		g.next()
	}
}

func (g *xoshiro) seedAtRandom() (first, second int64) {
	first, second = rand.Int64(), rand.Int64()
	g.seed(first, second)
	return first, second
}

func (g *xoshiro) randomSeed(L *lua.State, args lua.Args) lua.Value {
	var first, second int64
	if len(args) == 0 {
		first, second = g.seedAtRandom()
	} else {
		first, second = args.Int(1), args.OptInt(2, 0)
		g.seed(first, second)
	}
	return L.Return(lua.Int(first), lua.Int(second))
}

func (g *xoshiro) random(L *lua.State, args lua.Args) lua.Value {
	draw := g.next()
	var low, high int64
	switch len(args) {
	case 0:
		return lua.Float(float64(int64(draw>>11)) * 0x1p-53)
	case 1:
		if low, high = 1, args.Int(1); high == 0 {
			return lua.Int(int64(draw))
		}
	case 2:
		low, high = args.Int(1), args.Int(2)
	default:
		L.Errorf("wrong number of arguments")
	}
	if low > high {
		args.Errorf(1, "interval is empty")
	}
	// Drawing again, in place of a remainder, keeps every result equally likely.
	width := uint64(high - low)
	mask := uint64(math.MaxUint64) >> bits.LeadingZeros64(width)
	for draw&mask > width {
		draw = g.next()
	}
	return lua.Int(low + int64(draw&mask))
}
