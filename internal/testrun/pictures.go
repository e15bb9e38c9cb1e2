package testrun

import (
	"errors"
	"fmt"
	"image"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/luagfx/luagfx"
	"github.com/luagfx/luagfx/internal/picture"
)

var errNeedsPicture = errors.New("it needs a picture, and --renderer noop draws none")

// picture reads each frame back once, however many pixels a test probes.
func (r *run) picture() (image.Image, error) {
	if r.Engine.Renderer == luagfx.Noop {
		r.engine.State().Abort(errNeedsPicture)
	}
	if r.frame == nil || r.frameNumber != r.engine.Frames() {
		frame, err := r.engine.Screenshot()
		if err != nil {
			return nil, err
		}
		r.frame, r.frameNumber = frame, r.engine.Frames()
	}
	return r.frame, nil
}

func (r *run) golden(name string) error {
	if !filepath.IsLocal(name) {
		return fmt.Errorf("the name %q leads outside the folder golden", name)
	}
	frame, err := r.picture()
	if err != nil {
		return err
	}
	path := filepath.Join(filepath.Dir(r.file), "golden", strings.TrimSuffix(name, ".png")+".png")
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	if r.goldens == nil {
		r.goldens = map[string]bool{}
	}
	seen := r.goldens[path]
	r.goldens[path] = true

	err = picture.CheckGolden(path, frame, false)
	switch {
	case err == nil:
	case r.Update && seen:
		err = fmt.Errorf("%w\nan earlier check uses the same name for another picture", err)
	case r.Update:
		if err = picture.CheckGolden(path, frame, true); err == nil {
			fmt.Fprintf(r.Report, "wrote %s\n", path)
		}
	case errors.Is(err, fs.ErrNotExist):
		err = fmt.Errorf("%w\nif it looks right, store it with --update", err)
	}
	return err
}
