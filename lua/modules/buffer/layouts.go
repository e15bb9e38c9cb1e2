package buffer

import (
	"github.com/luagfx/luagfx/layout"
	"github.com/luagfx/luagfx/lua"
)

// These bound the cache, since a script can build any number of layout strings.
const (
	maxCachedLayouts = 256
	maxCachedText    = 256
	maxCachedFields  = 1024
)

// layoutCache compiles each layout string once.
type layoutCache struct {
	last   *layout.Record
	byText map[string]*layout.Record
}

// layout returns argument n, a layout string, compiled.
func (s *state) layout(args lua.Args, n int) *layout.Record {
	text, ok := args.Get(n).AsString()
	if !ok {
		args.TypeError(n, "layout string")
	}
	cache := &s.layouts
	if cache.last == nil || cache.last.String() != text {
		record, err := cache.compile(text)
		check(args, n, err)
		cache.last = record
	}
	return cache.last
}

func (c *layoutCache) compile(text string) (*layout.Record, error) {
	if record := c.byText[text]; record != nil {
		return record, nil
	}
	record, err := layout.Parse(text)
	if err != nil || len(text) > maxCachedText || len(record.Fields()) > maxCachedFields {
		return record, err
	}
	if c.byText == nil || len(c.byText) == maxCachedLayouts {
		c.byText = map[string]*layout.Record{}
	}
	c.byText[text] = record
	return record, nil
}
