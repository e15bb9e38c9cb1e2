package stdlib_test

import (
	"testing"
	"time"
	_ "time/tzdata"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/luagfx/luagfx/lua/stdlib"
)

func TestDaylightSavingTime(t *testing.T) {
	zone, err := time.LoadLocation("America/New_York")
	require.NoError(t, err)
	defer func(local *time.Location) { time.Local = local }(time.Local)
	time.Local = zone

	L, _ := newState(t, stdlib.Options{})
	for fields, want := range map[string]string{
		"month = 7, day = 1":                           "12:00 EDT",
		"month = 7, day = 1, isdst = false":            "13:00 EDT",
		"month = 1, day = 1, isdst = true":             "11:00 EST",
		"month = 3, day = 14, hour = 2":                "03:00 EDT", // skipped
		"month = 11, day = 7, hour = 1, isdst = true":  "01:00 EDT", // repeated
		"month = 11, day = 7, hour = 1, isdst = false": "01:00 EST",
	} {
		assert.Equal(t, want, run(t, L, `return os.date("%R %Z", os.time { year = 2021, `+fields+` })`).String(1), fields)
	}
}
