package lua_test

import (
	"context"
	"errors"
	"runtime"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/luagfx/luagfx/lua"
)

func TestAGoErrorSurvivesBeingCaught(t *testing.T) {
	errQuota, errTwin := errors.New("over the quota"), errors.New("over the quota")
	for source, survives := range map[string]bool{
		`local _, err = pcall(save) error(err, 0)`:                                           true,
		`local _, err = pcall(function() save() end) error(err)`:                             true,
		`assert(pcall(function() assert(pcall(save)) end))`:                                  true,
		`error(select(2, xpcall(save, debug.traceback)))`:                                    true,
		`local kept xpcall(save, function(err) kept = err end) error(kept)`:                  true,
		`assert(coroutine.resume(coroutine.create(save)))`:                                   true,
		`assert(pcall(coroutine.wrap(function() assert(pcall(save)) end)))`:                  true,
		`local co = coroutine.create(save) coroutine.resume(co) assert(coroutine.close(co))`: true,
		`local _, err = pcall(save) for _ = 1, 1000 do pcall(twin) end error(err)`:           true,
		`pcall(save) error("over the quota", 0)`:                                             false,
		`pcall(save) twin()`:                                                                 false,
		`xpcall(save, function() return "failed" end) error "failed"`:                        false,
	} {
		L := newState(t)
		bind(L, "save", func() error { return errQuota })
		bind(L, "twin", func() error { return errTwin })
		_, err := L.Run(source, "=test")
		require.Error(t, err, source)
		assert.Equal(t, survives, errors.Is(err, errQuota), source)
	}
}

func TestAScriptThatCannotLoadGivesALuaError(t *testing.T) {
	for source, want := range map[string]string{"x = = 1": "test:1: unexpected symbol near '='", "\x1bLua": "attempt to load a binary chunk (mode is 't')"} {
		_, err := newState(t).Run(source, "=test")
		failure, ok := errors.AsType[*lua.Error](err)
		require.True(t, ok, source)
		assert.Equal(t, []string{want, want}, []string{failure.Message, failure.Value.String()})
	}
}

func faultyLookup(i int) int { return []int{1}[i] }

func TestAGoPanicKeepsItsStack(t *testing.T) {
	L := newState(t)
	bind(L, "lookup", faultyLookup)
	for _, source := range []string{"lookup(3)", "assert(pcall(table.sort, { 3, 4 }, lookup))"} {
		_, err := L.Run(source, "=test")
		cause, ok := errors.AsType[*lua.PanicError](err)
		require.True(t, ok, source)
		assert.Contains(t, cause.Stack, "faultyLookup")
		assert.ErrorAs(t, err, new(runtime.Error))
	}
}

func TestAStateOutlivesGoexit(t *testing.T) {
	for _, source := range []string{
		"leave()", "pcall(coroutine.wrap(function() table.sort({ 1, 2 }, leave) end))", "xpcall(error, leave)",
		"setmetatable({}, { __gc = leave }) collectgarbage()", `debug.sethook(function() debug.sethook() leave() end, "c") type(1)`,
	} {
		L, finalized, ended := newState(t), false, make(chan struct{})
		bind(L, "leave", runtime.Goexit)
		bind(L, "finalized", func() { finalized = true })
		go func() {
			defer close(ended)
			_, _ = L.Run("keep = setmetatable({}, { __gc = finalized }) "+source, "=test")
			t.Errorf("%s returned", source)
		}()
		<-ended
		run(t, L, `assert(select(2, coroutine.running()) and debug.getinfo(2) == nil)
			local hooked debug.sethook(function() hooked = true end, "c") debug.sethook() assert(hooked)`)
		L.Close()
		assert.True(t, finalized, source)
	}
}

func TestCloseStopsTheEndlessFinalizerOfACancelledScript(t *testing.T) {
	L, reached := newState(t), false
	ctx, cancel := context.WithCancel(t.Context())
	L.SetContext(ctx)
	bind(L, "reach", func() { reached = true })
	run(t, L, `keep = setmetatable({}, { __gc = function() reach() while true do end end })`)
	cancel()
	L.Close()
	assert.True(t, reached)
}
