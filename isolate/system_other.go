//go:build !linux

package isolate

import "os"

const pipeSize = 64 << 10

func executable() (string, error) { return os.Executable() }

// lendPages lends none: here the pipe copies what is written.
func lendPages(*os.File, []byte) int { return 0 }
