package scan

import "slices"

// MaxWhole is the largest number in a Corner.
const MaxWhole = 1 << 29

// A Corner is up to three whole numbers with slashes between. One that is left out
// is 0, which the first cannot be.
type Corner [3]int32

// Corners appends the corners that are left on the line, and reports whether any
// number in them is negative. It stops before a word that is no corner.
func (s *Scanner) Corners(corners []Corner) (_ []Corner, anyNegative bool) {
	for {
		corners = slices.Grow(corners, 8)
		count, negative := s.spacedCorners(corners[len(corners):cap(corners)])
		corners, anyNegative = corners[:len(corners)+count], anyNegative || negative
		if before := s.offset; s.NextIs('\n') || !s.More() || count == 0 && s.offset == before {
			return corners, anyNegative
		}
	}
}

// spacedCorners reads corners while at most a space comes before each. It calls
// nothing, so that its variables stay in registers.
func (s *Scanner) spacedCorners(into []Corner) (count int, anyNegative bool) {
	text, offset := s.text, uint(s.offset)
	for b := byteAt(text, offset); count < len(into) && b != '\n'; count++ {
		if b == ' ' {
			offset++
		}
		corner := &into[count]
		*corner = Corner{}
		for i := 0; ; i, offset = i+1, offset+1 {
			sign, number := int32(1), uint(0)
			if b = byteAt(text, offset); b < '.' && (b == '-' || b == '+') && byteAt(text, offset+1)-'0' < 10 {
				if offset++; b == '-' {
					sign, anyNegative = -1, true
				}
			}
			for b = byteAt(text, offset); b-'0' < 10 && number <= MaxWhole; b = byteAt(text, offset) {
				number, offset = number*10+uint(b-'0'), offset+1
			}
			if number > MaxWhole {
				return count, anyNegative
			}
			if corner[i] = sign * int32(number); b != '/' || i == len(corner)-1 {
				break
			}
		}
		if corner[0] == 0 || b > '#' && b != '\\' {
			break
		}
		s.offset = int(offset)
	}
	return count, anyNegative
}
