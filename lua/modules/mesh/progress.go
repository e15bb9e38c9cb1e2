package mesh

import (
	"io"
	"os"
	"path/filepath"
	"strconv"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"
)

// progressDelay keeps a quick load from flashing a bar.
const progressDelay = 300 * time.Millisecond

const progressSteps = 1000

// A progressBar shows a load on a terminal. The zero one shows nothing.
type progressBar struct {
	terminal *os.File
	label    string
	start    time.Time
	bar      *progressbar.ProgressBar
}

func newProgressBar(output io.Writer, path string) progressBar {
	file, ok := output.(*os.File)
	if !ok || !term.IsTerminal(int(file.Fd())) {
		return progressBar{}
	}
	return progressBar{terminal: file, label: "loading " + strconv.Quote(filepath.Base(path)), start: time.Now()}
}

// A bar that cannot be drawn is no reason to stop a load, so errors are dropped.
func (p *progressBar) show(fraction float64) {
	if p.terminal == nil || time.Since(p.start) < progressDelay {
		return
	}
	if p.bar == nil {
		p.bar = progressbar.NewOptions(progressSteps, progressbar.OptionSetWriter(p.terminal),
			progressbar.OptionSetDescription(p.label), progressbar.OptionSetWidth(30), progressbar.OptionSetPredictTime(false),
			progressbar.OptionSetElapsedTime(false), progressbar.OptionThrottle(50*time.Millisecond), progressbar.OptionClearOnFinish())
	}
	_ = p.bar.Set(int(fraction * progressSteps))
}

func (p *progressBar) erase() {
	if p.bar != nil {
		_ = p.bar.Clear()
		p.bar = nil
	}
}
