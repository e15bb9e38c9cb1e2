package chunk

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/luagfx/luagfx/lua/internal/bytecode"
)

type code = []bytecode.Instruction

const (
	slot      = bytecode.SlotSize
	frameSize = 8
	last      = (frameSize - 1) * slot
	// The offsets of the constants of function.
	numberK, shortK, longK = 0, slot, 2 * slot
)

// function is valid if its code is. Its one closure captures register 1.
func function(body code) *bytecode.Proto {
	end := bytecode.Instruction{Op: bytecode.Return0}
	return &bytecode.Proto{
		FrameSize: frameSize,
		Code:      append(body, end),
		Upvalues:  []bytecode.Upvalue{{}},
		Constants: []bytecode.Constant{
			{Kind: bytecode.IntConstant},
			{Kind: bytecode.StringConstant},
			{Kind: bytecode.StringConstant, String: strings.Repeat("x", bytecode.MaxShortString+1)},
		},
		Protos: []*bytecode.Proto{{FrameSize: 2, Code: code{end}, Upvalues: []bytecode.Upvalue{{InRegister: true, Index: 1}}}},
	}
}

func wide(op bytecode.Op, a uint16, w int32) bytecode.Instruction {
	i := bytecode.Instruction{Op: op, A: a}
	i.SetWide(w)
	return i
}

func TestVerifyRefusesCode(t *testing.T) {
	producer := bytecode.Instruction{Op: bytecode.Call, A: slot, B: 1}
	returnAll := bytecode.Instruction{Op: bytecode.Return}
	for fault, bodies := range map[string][]code{
		"unknown opcode": {{{Op: bytecode.Trap}}},
		"register out of range": {
			{{Op: bytecode.Move, A: last + slot}},
			{{Op: bytecode.Move, B: slot / 2}},
		},
		"constant out of range": {
			{wide(bytecode.LoadK, 0, -slot)},
			{{Op: bytecode.EqK, B: longK + slot, C: 1}},
		},
		"constant of the wrong kind": {
			{{Op: bytecode.AddK, C: shortK}},
			{{Op: bytecode.GetField, C: numberK}},
			{{Op: bytecode.Self, C: longK}},
		},
		"upvalue out of range":   {{{Op: bytecode.GetUpvalue, B: 1}}},
		"function out of range":  {{wide(bytecode.Closure, 0, 1)}},
		"negative count":         {{{Op: bytecode.SetList, C: 0x8000, D: 1}}},
		"flag out of range":      {{{Op: bytecode.Test, C: 1, D: 2}}},
		"unused operand is set":  {{{Op: bytecode.GetField, C: shortK, D: 1}}},
		"nothing to concatenate": {{{Op: bytecode.Concat}}},
		"loop without variables": {{{Op: bytecode.ForInCall}, {Op: bytecode.ForInLoop}}},
		"jump out of range": {
			{wide(bytecode.Jump, 0, 0)},
			{wide(bytecode.Jump, 0, 2)},
			{wide(bytecode.Loop, 0, 1)},
			{wide(bytecode.Loop, 0, -1)},
			{{Op: bytecode.Test}},
		},
		"registers out of range": {
			{{Op: bytecode.LoadNil, A: last, B: 2}},
			{{Op: bytecode.SetList, A: last, D: 1}},
			{{Op: bytecode.Self, A: last, C: shortK}},
			{{Op: bytecode.Call, A: last, B: 2, C: 1}},
			{{Op: bytecode.Call, A: last, B: 1, C: 3}},
			{{Op: bytecode.Return, A: last, B: 3}},
			{{Op: bytecode.Vararg, A: last, C: 3}},
			{{Op: bytecode.ForLoop, A: last - 2*slot}},
			{{Op: bytecode.ForInLoop, A: last - 5*slot}},
			{{Op: bytecode.ForInCall, C: 5}, {Op: bytecode.ForInLoop}},
		},
		"control runs off the end":        {{{Op: bytecode.LoadFalseSkip}}},
		"jump into a list of values":      {{wide(bytecode.Jump, 0, 2), producer, returnAll}},
		"no list of values to take":       {{returnAll}},
		"list of values is not taken":     {{producer}, {producer, {Op: bytecode.Call, A: slot, C: 1}}},
		"tail call without a return":      {{{Op: bytecode.TailCall, A: slot, B: 1}, {Op: bytecode.SetList}}},
		"malformed loop":                  {{wide(bytecode.ForInPrep, 0, 1)}, {{Op: bytecode.ForInCall, C: 1}, {Op: bytecode.ForInLoop, A: slot}}},
		"'...' outside a vararg function": {{{Op: bytecode.Vararg, C: 2}}},
		"leaves a variable open": {
			{{Op: bytecode.Closure}},
			{{Op: bytecode.Closure}, {Op: bytecode.Close, A: 2 * slot}},
			{{Op: bytecode.ToClose}, {Op: bytecode.Test, C: 2}, {Op: bytecode.Close}},
			{{Op: bytecode.Test, C: 3}, {Op: bytecode.Closure}, wide(bytecode.Loop, 0, -2)},
			{{Op: bytecode.ToClose}, {Op: bytecode.TailCall, B: 1}, returnAll},
		},
	} {
		for _, body := range bodies {
			assert.ErrorContains(t, Verify(function(body)), fault, "%+v", body)
		}
	}
}

func TestVerifyRefusesShapes(t *testing.T) {
	assert.NoError(t, Verify(function(code{{Op: bytecode.Closure}, {Op: bytecode.Close, A: slot}})))
	for _, c := range []struct {
		fault string
		spoil func(p *bytecode.Proto)
	}{
		{"bad frame size", func(p *bytecode.Proto) { p.Params = frameSize + 1 }},
		{"bad frame size", func(p *bytecode.Proto) { p.Protos[0].FrameSize = bytecode.MaxRegisters + 1 }},
		{"too many upvalues", func(p *bytecode.Proto) { p.Upvalues = make([]bytecode.Upvalue, bytecode.MaxUpvalues+1) }},
		{"does not exist", func(p *bytecode.Proto) { p.Protos[0].Upvalues[0].Index = frameSize }},
		{"does not exist", func(p *bytecode.Proto) { p.Protos[0].Upvalues[0].InRegister = false }},
		{"lines do not match", func(p *bytecode.Proto) { p.Lines = []int32{1, 2} }},
		{"outside the code", func(p *bytecode.Proto) { p.Locals = []bytecode.Local{{End: 2}} }},
		{"more local variables", func(p *bytecode.Proto) { p.Protos[0].Locals = []bytecode.Local{{End: 1}, {End: 1}, {End: 1}} }},
		{"runs off the end", func(p *bytecode.Proto) { p.Code[0].Op = bytecode.Move }},
		{"plain return", func(p *bytecode.Proto) { p.IsVararg = true }},
	} {
		p := function(nil)
		c.spoil(p)
		assert.ErrorContains(t, Verify(p), c.fault)
	}
}
