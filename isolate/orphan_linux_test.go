package isolate_test

import (
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

func TestAChildDiesWithItsHost(t *testing.T) {
	host := exec.CommandContext(t.Context(), os.Args[0])
	host.Env = append(os.Environ(), asHost+"=1")
	output, err := host.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, host.Start())
	var child int
	_, err = fmt.Fscan(output, &child)
	require.NoError(t, err)
	running := func() bool {
		status, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", child))
		return err == nil && !strings.Contains(string(status), ") Z ")
	}
	require.True(t, running())
	require.NoError(t, host.Process.Kill())
	require.Error(t, host.Wait())
	require.Eventually(t, func() bool { return !running() }, time.Minute, 5*time.Millisecond)
}
