package window

// A Keeper lends one native window to one borrower after another, so that a program can start
// afresh without its window going away. The zero value has none yet. It is for one goroutine.
type Keeper struct {
	window *Window
	asked  Options // by the last borrower
	loans  int
}

// Open is like the function [Open], but closing its window only hands it back. Later calls get the
// same native window, where the user left it, unless they ask for another size or kind of window.
// Close one loan before asking for the next.
func (k *Keeper) Open(options Options) (*Window, error) {
	if err := options.validate(); err != nil {
		return nil, err
	}
	if options.Fullscreen != k.asked.Fullscreen || options.ExactPixels != k.asked.ExactPixels {
		k.Close()
	}
	if k.window == nil {
		w, err := Open(options)
		if err != nil {
			return nil, err
		}
		k.window = w
	} else {
		k.reuse(options)
	}
	k.asked = options
	k.loans++
	return &Window{surface: k.window.surface, borrowed: true}, nil
}

func (k *Keeper) reuse(options Options) {
	w := k.window
	w.SetTitle(options.Title)
	w.CaptureMouse(false)
	w.SetCursor(Arrow)
	w.SetIcon(nil)
	w.SetFullscreen(options.Fullscreen)
	if options.FixedSize != k.asked.FixedSize {
		w.native.setResizable(!options.FixedSize)
	}
	if !options.Fullscreen && (options.Width != k.asked.Width || options.Height != k.asked.Height) {
		w.native.setSize(options)
	}
	w.Poll(nil) // these events were meant for the last borrower
}

// Window returns the native window, for use between loans, or nil if there is none.
func (k *Keeper) Window() *Window { return k.window }

// Loans returns how many times the window has been lent.
func (k *Keeper) Loans() int { return k.loans }

// Close removes the native window, if there is one. The next Open makes another.
func (k *Keeper) Close() {
	if k.window != nil {
		k.window.Close()
		k.window = nil
	}
}
