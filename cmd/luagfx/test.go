package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"regexp"
	"strings"
	"time"

	"github.com/luagfx/luagfx"
	"github.com/luagfx/luagfx/internal/testrun"
)

type testCommand struct {
	Update      bool           `help:"Write the golden images that are missing or do not match."`
	Match       *regexp.Regexp `name:"run" placeholder:"REGEXP" help:"Run only the tests whose file or name matches."`
	Renderer    renderer       `placeholder:"gl|noop" help:"Override the scripts' renderer. With noop, a test that looks at a picture is skipped."`
	Size        size           `placeholder:"WxH" help:"The size of the pictures, in pixels."`
	Timeout     time.Duration  `default:"2m" help:"Fail a test that takes longer."`
	MemoryLimit byteCount      `placeholder:"SIZE" help:"The most memory that a test may use, such as 512M (default 4G)."`
	Paths       []string       `arg:"" optional:"" name:"path" default:"." help:"Test files, or folders to search for *_test.lua (default: the current one)."`
}

// Validate is called by kong.
func (c *testCommand) Validate() error {
	if c.Timeout <= 0 {
		return fmt.Errorf("--timeout: expected a time above 0, such as 30s, got %v", c.Timeout)
	}
	if c.Update && luagfx.Renderer(c.Renderer) == luagfx.Noop {
		return errors.New("--update needs pictures, and --renderer noop draws none")
	}
	return nil
}

func (c *testCommand) Run() error {
	files, err := testrun.Find(c.Paths...)
	if err != nil {
		return err
	}
	if len(files) == 0 {
		return fmt.Errorf("no tests found: there is no *_test.lua in %s", strings.Join(c.Paths, ", "))
	}
	tuneCollector(cmp.Or(int64(c.MemoryLimit), luagfx.DefaultMemoryLimit))
	runner := testrun.Runner{
		Engine: luagfx.Config{
			Renderer: luagfx.Renderer(c.Renderer), Width: c.Size.width, Height: c.Size.height, MemoryLimit: int64(c.MemoryLimit),
		},
		Update: c.Update, Match: c.Match, Timeout: c.Timeout, Report: os.Stdout,
	}
	ctx := untilSignal()
	for _, file := range files {
		runner.RunFile(ctx, file)
	}
	fmt.Println(runner.Summary())
	switch {
	case ctx.Err() != nil:
		return context.Cause(ctx)
	case runner.Failed > 0:
		return failed
	case runner.Passed > 0:
		return nil
	case runner.Skipped > 0:
		return errors.New("every test was skipped")
	}
	return fmt.Errorf("no tests found: none matches %q", c.Match)
}
