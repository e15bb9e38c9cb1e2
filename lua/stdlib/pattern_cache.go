package stdlib

import "github.com/luagfx/luagfx/lua"

// patternCache keeps the patterns that come again. Others are compiled in one place, which
// allocates nothing, so that it does not matter much how many different ones a script uses.
type patternCache struct {
	kept [cachedPatterns]*pattern
	// missed is a part of the hash of the pattern that last missed each place.
	missed  [cachedPatterns]uint16
	items   int // in all that are kept
	scratch pattern
}

var patternCacheKey = lua.NewKey[patternCache]()

const (
	cachedPatterns  = 1 << 11
	maxCachedLength = 256
	maxCachedItems  = 1 << 16
)

// patternOf returns the pattern of an argument, whose text is source. Unless it is to be
// lasting, it is valid only until the next call.
func patternOf(L *lua.State, argument lua.Value, source string, lasting bool) *pattern {
	if len(source) > maxCachedLength {
		return new(pattern).compile(L, source)
	}
	cache, hash := patternCacheKey.Get(L), argument.Hash()
	place, mark := hash%cachedPatterns, uint16(hash/cachedPatterns)
	old := cache.kept[place]
	if old != nil && old.source == source {
		return old
	}
	p := cache.scratch.compile(L, source)
	if !lasting && cache.missed[place] != mark {
		cache.missed[place] = mark
		return p
	}
	if old != nil {
		cache.items -= len(old.items)
	}
	if cache.items += len(p.items); cache.items > maxCachedItems {
		cache.items = len(p.items)
		clear(cache.kept[:])
	}
	cache.kept[place] = p.clone()
	return cache.kept[place]
}
