package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/luagfx/luagfx"
	"github.com/luagfx/luagfx/gfx/hotswap"
	"github.com/luagfx/luagfx/gfx/window"
	"github.com/luagfx/luagfx/internal/watch"
	"github.com/luagfx/luagfx/lua"
)

// watchFlags are the flags of the commands that run the user's own files.
type watchFlags struct {
	sceneFlags
	Watch bool `help:"Start again, in the same window, whenever a file that the script read is saved. Shaders and textures are swapped in place."`
}

func (f *watchFlags) runOrWatch(run func(*luagfx.Engine) error) error {
	if !f.Watch {
		return f.withEngine(run)
	}
	return f.watch(f.prepareProcess(), run)
}

// reloader runs a script again and again. Each run has a new engine, and only the window passes
// from one to the next, so a reload behaves as a fresh start does, and cannot leak.
type reloader struct {
	flags  *sceneFlags
	run    func(*luagfx.Engine) error
	keeper window.Keeper
	// folder is the path of the working directory, which may come to lead to another.
	folder string
	// wantsWindow is set once a run has opened one.
	wantsWindow bool
}

// reloading ends a run as a signal would: with no message and no screenshot.
const reloading exitStatus = -1

// watch returns when the user closes the window or quits the scene, or when ctx ends.
func (f *sceneFlags) watch(ctx context.Context, run func(*luagfx.Engine) error) error {
	folder, err := os.Getwd()
	if err != nil {
		return err
	}
	r := &reloader{flags: f, run: run, folder: folder}
	defer r.keeper.Close()
	for {
		if err := r.runUntilChange(ctx); !errors.Is(err, reloading) {
			return err
		}
	}
}

func (r *reloader) runUntilChange(ctx context.Context) error {
	unchanged, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	_ = os.Chdir(r.folder) // If it is gone, the run fails or uses the old one, and its return is a change.
	swaps := hotswap.New(r.reportSwap)
	// A run that ends by itself is for its last picture, which a swap could come too late for.
	swapping := r.flags.Frames == 0 && r.flags.Screenshot == ""
	files := watch.New(r.folder, func(path string) bool {
		if swapping && swaps.Changed(path) {
			return true
		}
		fmt.Fprintf(os.Stderr, "luagfx: %s changed; reloading\n", r.shortPath(path))
		cancel(reloading)
		return false
	})
	defer files.Close()

	loans := r.keeper.Loans()
	status, failure := r.runScript(unchanged, files, swaps)
	hadWindow := r.keeper.Loans() > loans
	r.wantsWindow = r.wantsWindow || hadWindow
	switch {
	case r.userClosedWindow():
		return max(status, 0)
	case unchanged.Err() != nil:
	case failure == nil && hadWindow && r.flags.Frames == 0:
		return status
	default:
		fmt.Fprintln(os.Stderr, "luagfx: waiting for a change")
		if closed := r.await(unchanged, failure, hadWindow); closed {
			return status
		}
	}
	return cmp.Or(context.Cause(ctx), error(reloading))
}

func (r *reloader) reportSwap(path string, err error) {
	if err != nil {
		fmt.Fprintf(os.Stderr, "luagfx: %s changed, but the old one stays: %v\n", r.shortPath(path), err)
	} else {
		fmt.Fprintf(os.Stderr, "luagfx: %s changed; swapped\n", r.shortPath(path))
	}
}

func (r *reloader) runScript(ctx context.Context, files *watch.Watcher, swaps *hotswap.Set) (exitStatus, error) {
	config := r.flags.config()
	config.Window, config.Swaps = &r.keeper, swaps
	config.Stdlib.OnFile = func(path string, writes bool) {
		if files.Note(path, writes); !writes {
			swaps.Read(path)
		}
		if project, ok := config.Stdlib.Files.(projectFolder); ok && filepath.IsLocal(path) {
			files.Note(filepath.Join(project.path, path), writes)
		}
	}
	closed := make(chan struct{})
	defer close(closed)
	return r.flags.runOnce(ctx, config, func(engine *luagfx.Engine) error {
		stopEndlessFinalizers(ctx, engine.State(), closed)
		return r.run(engine)
	})
}

// stopEndlessFinalizers does for a closing state, which heeds no context, what ctx does for a script.
func stopEndlessFinalizers(ctx context.Context, L *lua.State, closed <-chan struct{}) {
	const patience = 500 * time.Millisecond
	poller := L.NewPoller(func(L *lua.State, _ bool) {
		if L.InFinalizer() {
			L.Abort(reloading)
		}
	})
	context.AfterFunc(ctx, func() {
		for wait := patience; ; wait /= 2 { // there may be thousands
			select {
			case <-closed:
				return
			case <-time.After(wait):
				poller.Request()
			}
		}
	})
}

func (r *reloader) userClosedWindow() bool {
	return r.keeper.Window() != nil && r.keeper.Window().ShouldClose()
}

// await waits for ctx to end, and reports whether the user closed the window first.
func (r *reloader) await(ctx context.Context, failure error, hadWindow bool) (closed bool) {
	config := r.flags.config()
	switch headless := config.Headless || config.Renderer == luagfx.Noop; {
	case failure == nil && !r.wantsWindow:
		r.keeper.Close() // it was opened only to show an error
	case failure != nil && !headless && r.keeper.Window() == nil:
		// With no display, the terminal has said it all.
		_, _ = r.keeper.Open(window.Options{
			Title: "luagfx", Width: cmp.Or(config.Width, 1280), Height: cmp.Or(config.Height, 720), ExactPixels: config.Width > 0,
		})
	}
	w := r.keeper.Window()
	if w == nil {
		<-ctx.Done()
		return false
	}
	var shown *notice // nil leaves the script's last frame
	if failure != nil || !hadWindow {
		shown = newNotice(w, failure, "Save to reload. Escape quits.")
		defer shown.close()
	}
	return waitInWindow(ctx, w, shown)
}

func waitInWindow(ctx context.Context, w *window.Window, shown *notice) (closed bool) {
	w.CaptureMouse(false)
	w.Poll(nil)
	ticker := time.NewTicker(100 * time.Millisecond)
	defer ticker.Stop()
	for {
		for _, event := range w.Poll(nil) {
			closed = closed || event.Kind == window.KeyEvent && event.Down && event.Key.String() == "escape"
		}
		if closed || w.ShouldClose() {
			return true
		}
		shown.draw()
		select {
		case <-ctx.Done():
			return false
		case <-ticker.C:
		}
	}
}

// shortPath is relative to the working directory, if the file lies there.
func (r *reloader) shortPath(path string) string {
	if relative, err := filepath.Rel(r.folder, path); err == nil && filepath.IsLocal(relative) {
		return relative
	}
	return path
}
