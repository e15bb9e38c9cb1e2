package luagfx

import (
	"errors"
	"io"
	"os"
	"strings"
	"sync"

	"github.com/luagfx/luagfx/gfx/driver"
	"github.com/luagfx/luagfx/lua"
	"github.com/luagfx/luagfx/lua/modules/bgfx"
	"github.com/luagfx/luagfx/lua/modules/jobs"
	"github.com/luagfx/luagfx/lua/modules/math3d"
	"github.com/luagfx/luagfx/lua/stdlib"
)

var errJobDraws = errors.New("a job has no renderer: return buffers from it, and draw them in the caller")

// engineKey finds the engine of a state. That of a job's worker has only a state, a config and a folder.
var engineKey = lua.NewKey[*Engine]()

// installJobs comes after the modules that workers have too.
func (e *Engine) installJobs() {
	config := e.config
	config.Stdlib.BufferStdout = true // so that each print is one write
	*engineKey.Get(e.state) = e
	jobs.Install(e.state, jobs.Config{
		Modules: []string{"bgfx", "bgfx.util", "files", "image", "math3d", "math3d.adapter", "mesh"},
		Cores:   config.Cores,
		Open: func(L *lua.State) {
			worker := &Engine{config: config, state: L, isWorker: true}
			worker.config.Stdlib.Stdin = strings.NewReader("")
			*engineKey.Get(L) = worker
			worker.openLibraries()
			bgfx.Install(L, bgfx.Config{
				NewDriver:  func(string, driver.Window) (driver.Driver, error) { return nil, errJobDraws },
				NoRenderer: errJobDraws, Stderr: config.Stdlib.Stderr,
			})
		},
		Inherit: func(caller *lua.State) func(*lua.State) {
			folder, flags := (*engineKey.Get(caller)).folder, math3d.Inherit(caller)
			return func(worker *lua.State) {
				(*engineKey.Get(worker)).folder = folder
				flags(worker)
			}
		},
	})
}

// takingTurns lets a script and its jobs use the host's writers and its callback, one at a time.
func takingTurns(options stdlib.Options) stdlib.Options {
	turns := new(sync.Mutex)
	for _, w := range []*io.Writer{&options.Stdout, &options.Stderr} {
		if _, isFile := (*w).(*os.File); !isFile && *w != nil {
			*w = turnWriter{*w, turns}
		}
	}
	if onFile := options.OnFile; onFile != nil {
		options.OnFile = func(path string, writes bool) {
			turns.Lock()
			defer turns.Unlock()
			onFile(path, writes)
		}
	}
	return options
}

type turnWriter struct {
	io.Writer
	turns *sync.Mutex
}

func (w turnWriter) Write(p []byte) (int, error) {
	w.turns.Lock()
	defer w.turns.Unlock()
	return w.Writer.Write(p)
}
