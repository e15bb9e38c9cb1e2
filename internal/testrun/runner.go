// Package testrun finds and runs the Lua tests of "luagfx test", and reports on them.
package testrun

import (
	"context"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"
	"time"

	"github.com/luagfx/luagfx"
	"github.com/luagfx/luagfx/lua"
)

// Runner runs test files one after another, and counts the outcomes.
type Runner struct {
	// Engine sets up each test's engine, which is always headless.
	Engine luagfx.Config
	// Update replaces the golden images that do not match.
	Update bool
	// Match, if set, chooses tests by their title: "file: case", or the file alone if it has no cases.
	Match *regexp.Regexp
	// Timeout bounds each test.
	Timeout time.Duration
	// Report gets a line for each test, and the reasons for failures.
	Report io.Writer

	Passed, Failed, Skipped int

	// goldens lists the images that this run has seen. Two tests must not take turns to update one.
	goldens map[string]bool
}

// RunFile runs each test of a file on a fresh engine. It stops early once ctx is done.
func (r *Runner) RunFile(ctx context.Context, file string) {
	// Only running the file tells which cases it has, so the first run takes the first that it finds.
	first := &run{Runner: r, file: file, title: file}
	err := first.execute(ctx)
	if ctx.Err() == nil && (first.body != nil || err != nil || len(first.declared) == 0 && r.chooses(file)) {
		r.record(first.title, err)
	}
	if !first.loaded {
		return
	}
	for _, title := range first.others {
		next := &run{Runner: r, file: file, title: title}
		err := next.execute(ctx)
		if ctx.Err() != nil {
			return
		}
		r.record(title, err)
	}
}

func (r *Runner) chooses(title string) bool { return r.Match == nil || r.Match.MatchString(title) }

func (r *Runner) record(title string, err error) {
	switch {
	case err == nil:
		r.Passed++
		fmt.Fprintf(r.Report, "ok    %s\n", title)
	case errors.Is(err, errNeedsPicture):
		r.Skipped++
		fmt.Fprintf(r.Report, "skip  %s (%v)\n", title, errNeedsPicture)
	default:
		r.Failed++
		reason := err.Error()
		// A scene's error comes with the traceback of its own coroutine.
		if failure, ok := errors.AsType[*lua.Error](err); ok && !strings.Contains(reason, "\nstack traceback:") {
			reason += "\n" + failure.Traceback
		}
		const indent = "\n      "
		fmt.Fprintf(r.Report, "FAIL  %s%s%s\n", title, indent, strings.ReplaceAll(strings.TrimSpace(reason), "\n", indent))
	}
}

// Summary counts the outcomes in a line.
func (r *Runner) Summary() string {
	summary := fmt.Sprintf("%d passed, %d failed", r.Passed, r.Failed)
	if r.Skipped > 0 {
		summary += fmt.Sprintf(", %d skipped", r.Skipped)
	}
	return summary
}
