package prompt

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/peterh/liner"
	"golang.org/x/term"

	"github.com/luagfx/luagfx/internal/savefolder"
	"github.com/luagfx/luagfx/internal/wholefile"
	"github.com/luagfx/luagfx/lua"
)

type input interface {
	// readLine gives io.EOF once there will be no more.
	readLine(prompt string) (string, error)
	close()
}

func openInput(L *lua.State) (input, error) {
	if width, _, _ := term.GetSize(int(os.Stdout.Fd())); width > 0 && term.IsTerminal(int(os.Stdin.Fd())) {
		return openEditor(L)
	}
	read, err := L.Run("local stdin, read = io.stdin, io.stdin.read return function() return (read(stdin)) end", "=prompt")
	if err != nil {
		return nil, err
	}
	return plainInput{L, L.NewRef(read[0])}, nil
}

// plainInput reads through io.stdin, so that the prompt and io.read share one buffer.
type plainInput struct {
	L    *lua.State
	read *lua.Ref
}

func (p plainInput) readLine(prompt string) (string, error) {
	fmt.Print(prompt)
	results, err := p.L.Call(p.read.Value())
	if err != nil && p.L.Context().Err() != nil {
		return "", err
	}
	if line, ok := lua.Args(results).Get(1).AsString(); ok {
		return line, nil
	}
	return "", io.EOF
}

func (p plainInput) close() { p.read.Release() }

// editor is a terminal's line, with history and completion.
type editor struct {
	*liner.State
	// The terminal is as scripts expect it, except while a line is edited.
	normal, editing liner.ModeApplier
	historyPath     string
}

func openEditor(L *lua.State) (input, error) {
	normal, err := liner.TerminalMode()
	if err != nil {
		return nil, err
	}
	e := &editor{State: liner.NewLiner(), normal: normal}
	e.editing, err = liner.TerminalMode()
	e.SetCtrlCAborts(true)
	e.SetMultiLineMode(true)
	e.SetTabCompletionStyle(liner.TabPrints)
	e.SetWordCompleter(func(line string, at int) (string, []string, string) {
		before, after := string([]rune(line)[:at]), string([]rune(line)[at:])
		head, words := complete(L, before)
		return head, words, after
	})
	// The prompt works without its history, so failures to read and write that are passed over.
	if folder, err := savefolder.Path("", "prompt"); err == nil {
		e.historyPath = filepath.Join(folder, "history")
		history, _ := os.ReadFile(e.historyPath)
		_, _ = e.ReadHistory(strings.NewReader(string(history)))
	}
	return e, err
}

func (e *editor) readLine(prompt string) (string, error) {
	if err := e.editing.ApplyMode(); err != nil {
		return "", io.EOF // the terminal has gone
	}
	line, err := e.Prompt(prompt)
	if errors.Is(err, liner.ErrInvalidPrompt) { // it has colours or line breaks
		line, err = e.Prompt("> ")
	}
	switch err = errors.Join(err, e.normal.ApplyMode()); {
	case errors.Is(err, liner.ErrPromptAborted):
		return "", errInterrupted
	case err != nil:
		return "", io.EOF
	case strings.TrimSpace(line) != "":
		e.AppendHistory(line)
	}
	return line, nil
}

func (e *editor) close() {
	if e.historyPath != "" && os.MkdirAll(filepath.Dir(e.historyPath), 0o700) == nil {
		_ = wholefile.Write(e.historyPath, func(w io.Writer) error {
			_, err := e.WriteHistory(w)
			return err
		})
	}
	_ = e.Close()
}
