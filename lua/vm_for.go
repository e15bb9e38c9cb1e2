package lua

// The parts of the two for loops that the instruction loop leaves to [State.general].

import "math"

// beginNumericLoop replaces an integer loop's limit by the last value that the index
// takes, so that this cannot overflow.
func (L *State) beginNumericLoop() {
	f := L.frame
	r := f.base.at(f.pc.A).run(4)
	if r[0].IsInt() && r[2].IsInt() {
		start, stride := int64(r[0].n), int64(r[2].n)
		if stride == 0 {
			L.runtimeError("'for' step is zero")
		}
		limit, reachable := L.integerLimit(r[1], stride)
		switch {
		case !reachable || stride > 0 && start > limit || stride < 0 && start < limit:
			f.pc = leap(f.pc)
		case stride == 1:
			r[1] = Int(limit)
		case stride > 0:
			r[1] = Int(limit - int64(uint64(limit-start)%uint64(stride)))
		default:
			r[1] = Int(limit + int64(uint64(start-limit)%-uint64(stride)))
		}
		r[3] = r[0]
		return
	}
	limit, stride, start := L.loopFloat(r[1], "limit"), L.loopFloat(r[2], "step"), L.loopFloat(r[0], "initial value")
	if stride == 0 {
		L.runtimeError("'for' step is zero")
	}
	if stride > 0 && limit < start || !(stride > 0) && start < limit {
		f.pc = leap(f.pc)
	}
	r[0], r[1], r[2], r[3] = Float(start), Float(limit), Float(stride), Float(start)
}

// integerLimit rounds a limit towards the start and clips it to the integers.
func (L *State) integerLimit(v Value, stride int64) (limit int64, reachable bool) {
	if v.IsInt() {
		return int64(v.n), true
	}
	if exact, ok := v.ToInt(); ok {
		return exact, true
	}
	bound := L.loopFloat(v, "limit")
	rounded := math.Floor(bound)
	if stride < 0 {
		rounded = math.Ceil(bound)
	}
	if exact, ok := Float(rounded).AsExactInt(); ok {
		return exact, true
	}
	if bound > 0 {
		return math.MaxInt64, stride > 0
	}
	return math.MinInt64, stride < 0
}

func (L *State) loopFloat(v Value, what string) float64 {
	f, ok := v.ToNumber()
	if !ok {
		L.runtimeError("bad 'for' %s (number expected, got %s)", what, v.TypeName())
	}
	return f
}

func (L *State) stepFloatLoop() {
	f := L.frame
	r := f.base.at(f.pc.A).run(4)
	limit, stride := r[1].float(), r[2].float()
	index := r[0].float() + stride
	if stride > 0 && index <= limit || !(stride > 0) && limit <= index {
		r[0].setFloat(index)
		r[3].setFloat(index)
		if f.pc.D++; f.pc.D == 0 {
			L.g.warm(f.closure.proto)
		}
		f.pc = leap(f.pc)
		L.CheckInterrupt()
	}
}

// beginGenericLoop lets a loop over next keep its position in the table where it
// has no closing value, which saves looking each key up again.
func (L *State) beginGenericLoop() {
	f := L.frame
	r := f.base.at(f.pc.A).run(4)
	if r[0].identical(&Next) && r[2].IsNil() && r[3].IsNil() {
		r[3] = Int(0)
	} else if r[3].Truthy() {
		L.markToClose(L.register(f.pc.A) + 3)
	}
	f.pc = leap(f.pc)
}

// iterate does the ForInCall instruction.
func (L *State) iterate() {
	f := L.frame
	r := f.base.at(f.pc.A).plus(-4).run(7) // see adapt
	if r[0].identical(&Next) && r[3].IsInt() {
		if r[1].is(kindTable) && f.pc.C <= 3 && L.hook == nil {
			key, value, position := r[1].table().entryAt(r[3].n)
			r[3].n, r[4], r[5] = position, key, value
			return
		}
		r[3] = Nil // the position is no longer kept up
	}
	r[4], r[5], r[6] = r[0], r[1], r[2]
	L.general()
}
