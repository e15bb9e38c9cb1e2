package testrun

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"math"
	"os"
	"path/filepath"
	"strings"

	"github.com/luagfx/luagfx"
	"github.com/luagfx/luagfx/lua"
	"github.com/luagfx/luagfx/lua/modules/test"
)

// run is one run of a file on its own engine.
type run struct {
	*Runner
	file string
	// title is that of the case to run. While it is the file's, any chosen case will do.
	title string

	engine   *luagfx.Engine
	declared map[string]bool
	body     *lua.Ref // of the case to run
	others   []string // the titles of the other chosen cases
	loaded   bool     // the file has run to its end

	warning      strings.Builder
	finalizerErr error

	frame       image.Image
	frameNumber int
}

func (r *run) execute(ctx context.Context) error {
	config := r.Engine
	// The picture must outlast a scene that ends by itself, and the test decides when windows close.
	config.Headless, config.Screenshot, config.Frames = true, true, math.MaxInt
	// Each test is a first run, and leaves the user's own saves alone.
	saves, err := os.MkdirTemp("", "luagfx-saves-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(saves)
	config.SaveRoot = saves
	engine, err := luagfx.New(config)
	if err != nil {
		return err
	}
	r.engine, r.declared = engine, map[string]bool{}
	ctx, cancel := context.WithTimeoutCause(ctx, r.Timeout, fmt.Errorf("the test did not end within %v (see --timeout)", r.Timeout))
	defer cancel()
	engine.State().SetContext(ctx)
	engine.State().SetWarningHandler(r.warn)

	err = r.runScripts()
	if exit, ok := errors.AsType[*lua.ExitError](err); ok {
		err = fmt.Errorf("os.exit(%d) cut the test short", exit.Code)
		if exit.Code == 0 && engine.State().Loaded().GetString("test").IsNil() { // how a plain script may say that it passed
			err = nil
		}
	}
	closeErr := engine.Shutdown()
	engine.State().CloseContext(ctx) // a finalizer may never end
	closeErr = errors.Join(closeErr, engine.Close())
	return cmp.Or(err, closeErr, context.Cause(ctx), r.finalizerErr)
}

func (r *run) runScripts() error {
	stopScene, err := test.Install(r.engine.State(), test.Config{
		Declare: r.declare, Load: r.loadScene, Picture: r.picture, Golden: r.golden, Windows: r.engine.Windows,
	})
	if err != nil {
		return err
	}
	if err := r.engine.SetArg([]string{r.file}, 0); err != nil {
		return err
	}
	if _, err := r.engine.RunString("seed", "math.randomseed(0)"); err != nil {
		return err
	}
	if _, err := r.engine.RunFile(r.file); err != nil {
		r.title = r.file // the fault is not the case's
		return err
	}
	r.loaded = true
	if r.body != nil {
		if _, err := r.engine.Call(r.body.Value()); err != nil {
			return err
		}
	} else if r.title != r.file {
		return errors.New("the file did not declare this case again; its cases must be the same in every run")
	}
	_, err = r.engine.Call(stopScene)
	return err
}

func (r *run) declare(name string, body lua.Value) error {
	switch {
	case r.loaded:
		return errors.New("test.case cannot be called from inside a case")
	case r.declared[name]:
		return fmt.Errorf("there is already a case %q", name)
	}
	r.declared[name] = true
	switch title := r.file + ": " + name; {
	case !r.chooses(title):
	case r.title == r.file || r.title == title:
		r.title, r.body = title, r.engine.State().NewRef(body)
	default:
		r.others = append(r.others, title)
	}
	return nil
}

func (r *run) loadScene(path string) (lua.Value, error) {
	if !filepath.IsAbs(path) {
		path = filepath.Join(filepath.Dir(r.file), path)
	}
	if err := r.engine.SetArg([]string{path}, 0); err != nil {
		return lua.Nil, err
	}
	return r.engine.LoadFile(path)
}

// warn fails the test for an error in a finalizer, which Lua reports only as a warning.
func (r *run) warn(piece string, continued bool) {
	r.warning.WriteString(piece)
	if continued {
		return
	}
	switch message := r.warning.String(); {
	case strings.HasPrefix(message, "error in __gc"):
		r.finalizerErr = cmp.Or(r.finalizerErr, errors.New(message))
	case !strings.HasPrefix(message, "@"):
		fmt.Fprintln(r.Report, "Lua warning:", message)
	}
	r.warning.Reset()
}
