package bundle

import (
	"bytes"
	"debug/buildinfo"
	"encoding/binary"
	"fmt"
	"os"
)

// Runtime is a luagfx command, for any platform.
type Runtime struct {
	OS, Arch, Version string
	// Draws is false for a command that was built without cgo.
	Draws bool

	contents []byte
}

// ReadRuntime refuses a file that could not run a bundle.
func ReadRuntime(path string) (*Runtime, error) {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return nil, fmt.Errorf("the runtime %s is not a regular file", path)
	}
	contents, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	build, err := buildinfo.Read(bytes.NewReader(contents))
	switch {
	case err != nil || !bytes.Contains(contents, []byte(mark)):
		return nil, fmt.Errorf("the runtime %s is not a luagfx command, or is one too old to run built programs", path)
	case isBundle(path):
		return nil, fmt.Errorf("the runtime %s is a built program; give the luagfx command itself", path)
	}
	settings := map[string]string{}
	for _, setting := range build.Settings {
		settings[setting.Key] = setting.Value
	}
	return &Runtime{settings["GOOS"], settings["GOARCH"], build.Main.Version, settings["CGO_ENABLED"] == "1", contents}, nil
}

// HideConsole makes Windows start the program without a console window. It does nothing for other systems.
func (r *Runtime) HideConsole() {
	// The PE format's places, which ReadRuntime has parsed: the signature, the file header, and
	// then the subsystem in the optional header.
	const headerPointer, subsystem, graphical = 0x3c, 4 + 20 + 68, 2
	if bytes.HasPrefix(r.contents, []byte("MZ")) {
		binary.LittleEndian.PutUint16(r.contents[binary.LittleEndian.Uint32(r.contents[headerPointer:])+subsystem:], graphical)
	}
}
