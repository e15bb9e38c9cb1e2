package mesh

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"

	"golang.org/x/term"
)

// progressDelay keeps a quick load from flashing a bar.
const progressDelay = 300 * time.Millisecond

// A progressBar shows a load on a terminal. The zero one shows nothing. It is drawn here because the
// library for it links net/http, and with that TLS, into every program.
type progressBar struct {
	terminal *os.File
	label    string
	start    time.Time
	shown    string
}

func newProgressBar(output io.Writer, path string) progressBar {
	file, ok := output.(*os.File)
	if !ok || !term.IsTerminal(int(file.Fd())) {
		return progressBar{}
	}
	return progressBar{terminal: file, label: fmt.Sprintf("loading %.30q", filepath.Base(path)), start: time.Now()}
}

func (p *progressBar) show(fraction float64) {
	if p.terminal == nil || time.Since(p.start) < progressDelay {
		return
	}
	const width = 30
	percent := min(max(int(100*fraction), 0), 100)
	if line := fmt.Sprintf("%s %3d%% |%-*s|", p.label, percent, width, strings.Repeat("#", percent*width/100)); line != p.shown {
		p.shown = line
		fmt.Fprint(p.terminal, "\r", line)
	}
}

func (p *progressBar) erase() {
	if p.shown != "" {
		fmt.Fprintf(p.terminal, "\r%*s\r", len(p.shown), "")
		p.shown = ""
	}
}
