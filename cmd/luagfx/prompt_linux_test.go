package main

import (
	"bufio"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sys/unix"
)

// terminal is the user's side of a command's pseudo-terminal.
type terminal struct {
	t      *testing.T
	keys   *os.File
	screen *bufio.Reader
}

func startOnTerminal(t *testing.T, cmd *exec.Cmd) terminal {
	descriptor, err := unix.Open("/dev/ptmx", unix.O_RDWR|unix.O_NONBLOCK|unix.O_CLOEXEC|unix.O_NOCTTY, 0)
	require.NoError(t, err)
	keys := os.NewFile(uintptr(descriptor), "terminal")
	t.Cleanup(func() { keys.Close() })
	require.NoError(t, keys.SetReadDeadline(time.Now().Add(2*time.Minute)))
	require.NoError(t, unix.IoctlSetPointerInt(descriptor, unix.TIOCSPTLCK, 0))
	require.NoError(t, unix.IoctlSetWinsize(descriptor, unix.TIOCSWINSZ, &unix.Winsize{Row: 24, Col: 80}))
	number, err := unix.IoctlGetUint32(descriptor, unix.TIOCGPTN)
	require.NoError(t, err)
	inner, err := os.OpenFile(fmt.Sprint("/dev/pts/", number), os.O_RDWR|unix.O_NOCTTY, 0)
	require.NoError(t, err)
	defer inner.Close()
	cmd.Stdin, cmd.Stdout, cmd.Stderr, cmd.Env = inner, inner, inner, append(cmd.Env, "TERM=xterm")
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true, Setctty: true}
	require.NoError(t, cmd.Start())
	return terminal{t, keys, bufio.NewReader(keys)}
}

// press types, and waits for each answer in turn.
func (term terminal) press(keys string, answers ...string) {
	term.t.Helper()
	_, err := term.keys.WriteString(keys)
	require.NoError(term.t, err)
	for _, answer := range answers {
		for seen := ""; !strings.HasSuffix(seen, answer); {
			next, err := term.screen.ReadByte()
			require.NoError(term.t, err, "waiting for %q after %q", answer, seen)
			seen += string(rune(next))
		}
	}
}

func TestThePromptOnATerminal(t *testing.T) {
	home := t.TempDir()
	first := command(t, nil)
	keepSavesIn(first, home)
	term := startOnTerminal(t, first)
	term.press("", "Lua 5.4", "> ")
	term.press("kept = math.maxi\t // 2\r", "\n", "> ")
	term.press("print(6 * 7) while true do end\r", "42\r\n")
	term.press("\x03", "interrupted", "\n> ")
	term.press("half typed", "typed")
	term.press("\x03", "interrupted", "\n> ")
	term.press("kept\r", "4611686018427387903", "> ")
	term.press("print(7 * 7) return io.read():upper()\r", "49\r\n")
	term.press("typed\r", "TYPED", "> ")
	term.press("111 * 3\r", "333", "> ")
	term.press("\x04")
	require.NoError(t, first.Wait())

	second := command(t, nil, "run")
	keepSavesIn(second, home)
	term = startOnTerminal(t, second)
	term.press("", "> ")
	term.press("\x1b[A\r", "333", "> ")
	term.press("os.exit(5)\r")
	assert.EqualError(t, second.Wait(), "exit status 5")
}
