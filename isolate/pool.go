package isolate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"

	"github.com/luagfx/luagfx"
	"github.com/luagfx/luagfx/lua"
)

// Pool keeps child processes ready, and replaces those that die or are killed.
type Pool struct {
	options Options
	warm    bool
	jobs    chan *job
	open    context.Context
	close   context.CancelCauseFunc
	keepers sync.WaitGroup
}

// NewPool starts the children, and returns without waiting for them.
func NewPool(options Options) (*Pool, error) { return newPool(options, true) }

func newPool(options Options, warm bool) (*Pool, error) {
	if !mainCalled.Load() {
		// Each child would otherwise run the whole program again.
		return nil, errors.New("isolate: main must call isolate.Main first")
	}
	options, err := options.withDefaults()
	if err != nil {
		return nil, err
	}
	p := &Pool{options: options, warm: warm, jobs: make(chan *job)}
	p.open, p.close = context.WithCancelCause(context.Background())
	for range options.Processes {
		p.keepers.Go(p.keep)
	}
	return p, nil
}

// Run is [Pool.Run] in a process that is started for this request.
func Run(ctx context.Context, options Options, request Request) (Result, error) {
	options.Processes = 1
	p, err := newPool(options, false)
	if err != nil {
		return Result{}, err
	}
	defer p.close(ErrClosed) // without waiting for the system to take a large process apart
	return p.Run(ctx, request)
}

// Close kills the children and waits until they are gone. Requests in progress fail with [ErrClosed].
func (p *Pool) Close() {
	p.close(ErrClosed)
	p.keepers.Wait()
}

// Run waits for a free child and has it run the request. Give ctx a deadline: nothing else
// bounds a script's time. Once ctx is done, Run returns within 100 ms, whatever the child does.
// It does not wait for a call of the request's Files, writers or OnFrame that is blocked then.
func (p *Pool) Run(ctx context.Context, request Request) (Result, error) {
	if request.Source == "" && request.Script == "" {
		return Result{}, errors.New("isolate: the request has neither Source nor Script")
	}
	if err := p.options.checkPicture(request.Width, request.Height); err != nil {
		return Result{}, err
	}
	args, err := plainArgs(request.Args)
	if err != nil {
		return Result{}, fmt.Errorf("isolate: bad Args: %w", err)
	}
	j := &job{ctx: ctx, Request: request, args: args, done: make(chan error, 1)}
	if ctx.Err() == nil && p.open.Err() == nil {
		select {
		case p.jobs <- j:
			if err := <-j.done; err != nil {
				return Result{Output: j.finish().Output}, err
			}
			return j.finish(), nil
		case <-ctx.Done():
		case <-p.open.Done():
		}
	}
	if ctx.Err() == nil {
		return Result{}, ErrClosed
	}
	return Result{}, fmt.Errorf("%w, before a process was free for the script", context.Cause(ctx))
}

// plainArgs passes the arguments through a state that runs nothing, for the bridge's conversions.
func plainArgs(args []any) (data []any, err error) {
	L, values := lua.New(), make([]lua.Value, len(args))
	for i, arg := range args {
		if values[i], err = L.ValueOf(arg); err != nil {
			return nil, err
		}
	}
	data, _, err = plain(L, values)
	return data, err
}

// keep sees to one place in the pool.
func (p *Pool) keep() {
	for p.open.Err() == nil {
		child, err := startProcess(&p.options, p.warm && p.options.Renderer != luagfx.Noop)
		if err == nil {
			err = p.serve(child)
			child.end()
		}
		if err != nil || !p.warm {
			// Waiting for a request to tell keeps a program that cannot start from being tried in a loop.
			select {
			case j := <-p.jobs:
				j.done <- fmt.Errorf("isolate: cannot start a process: %w", cmp.Or(err, ErrCrashed))
			case <-p.open.Done():
			}
		}
	}
}

// serve returns an error if the child never got ready.
func (p *Pool) serve(child *process) error {
	if err := child.awaitReady(p.open, startLimit); err != nil {
		return err
	}
	for {
		select {
		case <-p.open.Done():
			return nil
		case <-child.exited:
			return nil
		case j := <-p.jobs:
			if !child.serve(p.open, j) || child.served == uint64(p.options.Requests) || child.awaitReady(p.open, cleanUpLimit) != nil {
				return nil
			}
		}
	}
}
