package isolate_test

import (
	"context"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/luagfx/luagfx/isolate"
)

// BenchmarkDeadline reports the longest that an error came after its deadline.
func BenchmarkDeadline(b *testing.B) {
	pool := onePool(b, noop)
	for name, source := range map[string]string{"in Lua": "while true do end", "killed": "hang()"} {
		b.Run(name, func(b *testing.B) {
			var worst time.Duration
			for b.Loop() {
				values(b, pool, "return")
				deadline := time.Now().Add(20 * time.Millisecond)
				ctx, cancel := context.WithDeadline(b.Context(), deadline)
				_, err := pool.Run(ctx, isolate.Request{Source: source})
				worst = max(worst, time.Since(deadline))
				cancel()
				require.ErrorIs(b, err, context.DeadlineExceeded)
			}
			b.ReportMetric(worst.Seconds()*1000, "ms-late")
		})
	}
}
