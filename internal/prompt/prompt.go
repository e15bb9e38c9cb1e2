// Package prompt reads, evaluates and prints Lua, as the lua command does.
package prompt

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"strings"
	"sync"

	"github.com/luagfx/luagfx"
	"github.com/luagfx/luagfx/lua"
	"github.com/luagfx/luagfx/lua/stdlib"
)

// errInterrupted is Ctrl-C, which ends a statement or its typing, and not the prompt.
var errInterrupted = errors.New("interrupted")

// Run returns at the end of standard input, or with the error that ends the program: os.exit, or
// that of the state's context. Other errors go to report. It takes Ctrl-C over from the process.
func Run(engine *luagfx.Engine, greeting string, report func(error)) error {
	L := engine.State()
	input, err := openInput(L)
	if err != nil {
		return err
	}
	defer input.close()
	interrupts := make(chan os.Signal, 1)
	signal.Reset(os.Interrupt)
	signal.Notify(interrupts, os.Interrupt)
	defer signal.Stop(interrupts)

	_ = stdlib.Flush(L) // a failure is reported at the end
	fmt.Println(greeting)
	for {
		statement, err := readStatement(L, input)
		if errors.Is(err, io.EOF) {
			fmt.Println()
			return nil
		}
		if err == nil {
			err = evaluate(engine, statement, interrupts)
		}
		_ = stdlib.Flush(L)
		if _, exits := errors.AsType[*lua.ExitError](err); exits || L.Context().Err() != nil {
			return err
		}
		if err != nil {
			report(err)
		}
	}
}

// readStatement takes a line as an expression if it is one, and asks for more while it is incomplete.
func readStatement(L *lua.State, input input) (lua.Value, error) {
	source, err := input.readLine(promptOf(L, "_PROMPT", "> "))
	if err != nil {
		return lua.Nil, err
	}
	for {
		if expression, err := L.Load("return "+source+";", "=stdin"); err == nil {
			return expression, nil
		}
		statement, syntaxErr := L.Load(source, "=stdin")
		if syntaxErr == nil || !strings.HasSuffix(syntaxErr.Error(), "<eof>") {
			return statement, syntaxErr
		}
		line, err := input.readLine(promptOf(L, "_PROMPT2", ">> "))
		if errors.Is(err, io.EOF) {
			return lua.Nil, syntaxErr
		} else if err != nil {
			return lua.Nil, err
		}
		source += "\n" + line
	}
}

func promptOf(L *lua.State, global, standard string) string {
	if text, ok := L.Globals().GetString(global).ToString(); ok {
		return text
	}
	return standard
}

func evaluate(engine *luagfx.Engine, statement lua.Value, interrupts chan os.Signal) error {
	L, outer, windows := engine.State(), engine.State().Context(), len(engine.Windows())
	ctx, cancel := context.WithCancelCause(outer)
	var watching sync.WaitGroup
	defer watching.Wait() // or it could take the next statement's Ctrl-C
	defer cancel(nil)
	for len(interrupts) > 0 {
		<-interrupts
	}
	watching.Go(func() {
		select {
		case <-interrupts:
			cancel(errInterrupted)
		case <-ctx.Done():
		}
	})
	L.SetContext(ctx)
	defer L.SetContext(outer)

	results, err := L.Call(statement)
	if err == nil && len(results) > 0 {
		_, err = L.Call(L.Globals().GetString("print"), results...)
	}
	if ctx.Err() != nil && len(engine.Windows()) > windows { // nothing would ever poll or close it
		err = errors.Join(err, engine.Shutdown())
	}
	return err
}
