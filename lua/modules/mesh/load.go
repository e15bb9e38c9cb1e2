package mesh

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/luagfx/luagfx/gfx/mesh"
	"github.com/luagfx/luagfx/lua"
	"github.com/luagfx/luagfx/lua/modules/buffer"
	"github.com/luagfx/luagfx/lua/modules/internal/spelling"
)

type loadOptions struct {
	mesh.Options
	name            string
	progress, quiet bool
}

var optionNames = []string{"root", "format", "name", "progress", "quiet"}

func readOptions(args lua.Args) (options loadOptions) {
	table := args.OptTable(2)
	if table == nil {
		return options
	}
	for key, value := range table.All() {
		name, _ := key.AsString()
		text := func() string {
			text, ok := value.AsString()
			if !ok {
				args.Errorf(2, "field '%s': string expected, got %s", name, value.TypeName())
			}
			return text
		}
		var err error
		switch name {
		case "root":
			options.Root = cmp.Or(text(), ".")
		case "format":
			options.Format, err = mesh.ParseFormat(text())
		case "name":
			options.name = text()
		case "progress":
			options.progress = value.Truthy()
		case "quiet":
			options.quiet = value.Truthy()
		default:
			err = spelling.Unknown("option", key.String(), optionNames)
		}
		if err != nil {
			args.Errorf(2, "%w", err)
		}
	}
	return options
}

// isContents tells a file's contents from its path. Every binary mesh has a zero
// byte, and every text has a line break, except JSON on one line.
func isContents(text string) bool {
	return strings.ContainsAny(text, "\x00\n\r") || strings.HasSuffix(strings.TrimSpace(text), "}") && strings.Contains(text, `"asset"`)
}

// loadPath looks among a packed script's files, in the working directory, and then beside the script.
// A relative root starts wherever the file was found.
func (h *host) loadPath(args lua.Args, name string, options mesh.Options) (*mesh.Model, error) {
	if h.ScriptFolder != nil && !filepath.IsAbs(name) {
		files, folder := h.ScriptFolder()
		if files != nil {
			if _, err := fs.Stat(files, path.Join(folder, name)); err == nil {
				if options.Root != "" {
					options.Root = path.Join(folder, options.Root)
				}
				return mesh.LoadFS(files, path.Join(folder, name), options)
			}
		} else if !h.NoFiles && !h.exists(name) && h.exists(filepath.Join(folder, name)) {
			if name = filepath.Join(folder, name); options.Root != "" && !filepath.IsAbs(options.Root) {
				options.Root = filepath.Join(folder, options.Root)
			}
		}
	}
	if h.NoFiles {
		args.Errorf(1, "cannot read %s: %w", name, fs.ErrPermission)
	}
	return mesh.Load(name, options)
}

// exists tells the host of a file that is missing, since its arrival would change the load.
func (h *host) exists(name string) bool {
	_, err := os.Stat(name)
	missing := errors.Is(err, fs.ErrNotExist)
	if missing && h.Reading != nil {
		h.Reading(name)
	}
	return !missing
}

func load(L *lua.State, args lua.Args) lua.Value {
	source, options, host := args.Get(1), readOptions(args), hostKey.Get(L)
	if !buffer.IsData(source) {
		args.TypeError(1, "path, string or memory buffer")
	}
	builder := newModelBuilder(L)
	path, isString := source.AsString()
	isPath := isString && !isContents(path)
	if !isPath {
		path = cmp.Or(options.name, "(mesh data)")
		builder.input, builder.inputBytes = source, buffer.Bytes(args, 1)
	}

	var bar progressBar
	if options.progress {
		bar = newProgressBar(host.stderr(), path)
	}
	defer bar.erase()
	// No callback runs Lua code, so the input stays as it is.
	options.Reading, options.Context, options.OneCore = host.Reading, L.Context(), host.OneCore
	options.Progress = func(fraction float64) {
		L.CheckInterrupt()
		bar.show(fraction)
	}
	options.CheckMemory = func(bytes int) error {
		L.CheckMemory(bytes - len(builder.inputBytes))
		return nil
	}

	var model *mesh.Model
	var err error
	switch {
	case path == "":
		args.Errorf(1, "the path or the contents are empty")
	case isPath:
		model, err = host.loadPath(args, path, options.Options)
	case host.NoFiles && options.Root != "":
		args.Errorf(2, "field 'root': cannot read %s: %w", options.Root, fs.ErrPermission)
	default:
		model, err = mesh.Decode(path, builder.inputBytes, options.Options)
	}
	L.CheckInterrupt() // no pcall may catch a deadline
	L.Check(err)
	bar.erase()

	for _, warning := range model.Warnings {
		if !options.quiet {
			host.warn(warning)
		}
	}
	return builder.build(model, path, options.quiet)
}
