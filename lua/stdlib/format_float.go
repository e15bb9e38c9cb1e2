package stdlib

import (
	"bytes"
	"math"
	"math/bits"
	"slices"
	"strconv"
)

// addFloat writes f as glibc's printf does. The buffer has room for it.
func (c *conversion) addFloat(b *buffer, f float64) {
	start := len(b.bytes)
	b.add(c.sign(math.Signbit(f)))
	f = math.Abs(f)
	finite, verb := f <= math.MaxFloat64, c.verb|0x20
	if finite && verb == 'a' {
		b.add("0x")
	}
	digits, precision := len(b.bytes), 6
	if c.has(flagPrecision) {
		precision = c.precision
	}
	switch {
	case math.IsNaN(f):
		b.add("nan")
	case !finite:
		b.add("inf")
	case verb == 'f':
		b.bytes = appendFixed(b.bytes, f, precision)
	case verb == 'a':
		b.bytes = c.appendHexadecimal(b.bytes, f)
	case verb == 'e':
		b.bytes = strconv.AppendFloat(b.bytes, f, 'e', precision, 64)
	case c.has(flagAlternate):
		b.bytes = appendGeneralWithZeros(b.bytes, f, max(precision, 1))
	default:
		b.bytes = strconv.AppendFloat(b.bytes, f, 'g', max(precision, 1), 64)
	}
	if finite && c.has(flagAlternate) && !slices.Contains(b.bytes[digits:], '.') {
		point := bytes.LastIndexAny(b.bytes[digits:], "ep")
		if point < 0 {
			point = len(b.bytes) - digits
		}
		b.insert(digits+point, '.', 1)
	}
	c.matchCase(b.bytes[start:])
	c.pad(b, start, digits, finite)
}

// appendGeneralWithZeros is "%#g", which keeps trailing zeros.
func appendGeneralWithZeros(dst []byte, f float64, significant int) []byte {
	scientific := strconv.AppendFloat(dst, f, 'e', significant-1, 64)
	exponent, _ := strconv.Atoi(string(scientific[bytes.LastIndexByte(scientific, 'e')+1:]))
	if exponent < -4 || exponent >= significant {
		return scientific
	}
	return strconv.AppendFloat(dst, f, 'f', significant-1-exponent, 64)
}

const (
	fractionBits = 52
	exponentBias = 1023
)

// decompose returns the integer that, times 2^(exponent-52), is f.
func decompose(f float64) (mantissa uint64, exponent int) {
	raw := math.Float64bits(f)
	mantissa, exponent = raw&(1<<fractionBits-1), int(raw>>fractionBits)
	if exponent == 0 {
		return mantissa, 1 - exponentBias
	}
	return mantissa | 1<<fractionBits, exponent - exponentBias
}

var powersOfTen = [...]uint64{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9}

// appendFixed is "%f" for f of no sign. Numbers of everyday size take one exact
// multiplication, in place of strconv's general method.
func appendFixed(dst []byte, f float64, precision int) []byte {
	mantissa, exponent := decompose(f)
	shift := fractionBits - exponent
	if precision >= len(powersOfTen) || shift <= 0 || shift >= 64 {
		return strconv.AppendFloat(dst, f, 'f', precision, 64)
	}
	scale, whole := powersOfTen[precision], mantissa>>shift
	decimals, remainder := bits.Mul64(mantissa<<(64-shift), scale)
	const half = 1 << 63
	if remainder > half || remainder == half && (whole*scale+decimals)&1 == 1 {
		decimals++
	}
	if decimals == scale {
		whole, decimals = whole+1, 0
	}
	dst = strconv.AppendUint(dst, whole, 10)
	if precision == 0 {
		return dst
	}
	// Adding the scale keeps the leading zeros, after a 1 that becomes the point.
	point := len(dst)
	dst = strconv.AppendUint(dst, scale+decimals, 10)
	dst[point] = '.'
	return dst
}

// appendHexadecimal is "%a" without its "0x". Unlike strconv, C does not normalize
// subnormal numbers, nor one that rounding carried over.
func (c *conversion) appendHexadecimal(dst []byte, f float64) []byte {
	const fractionDigits = fractionBits / 4
	mantissa, exponent := decompose(f)
	if f == 0 {
		exponent = 0
	}
	digits := max(0, fractionDigits-bits.TrailingZeros64(mantissa)/4)
	if c.has(flagPrecision) {
		digits = c.precision
	}
	if dropped := 4 * (fractionDigits - digits); dropped > 0 {
		mantissa += 1<<(dropped-1) - 1 + mantissa>>dropped&1 // to nearest, ties to even
	}
	dst = append(dst, '0'+byte(mantissa>>fractionBits))
	if digits > 0 {
		dst = append(dst, '.')
	}
	for fraction := mantissa << (64 - fractionBits); digits > 0; digits, fraction = digits-1, fraction<<4 {
		dst = append(dst, "0123456789abcdef"[fraction>>60])
	}
	dst = append(dst, 'p')
	if exponent >= 0 {
		dst = append(dst, '+')
	}
	return strconv.AppendInt(dst, int64(exponent), 10)
}
