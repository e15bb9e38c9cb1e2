package stdlib

func isDigit(c byte) bool { return c-'0' < 10 }

// byteSet has a bit for each byte.
type byteSet [4]uint64

var everyByte = byteSet{}.complement()

func (s *byteSet) has(c byte) bool { return s[c>>6]&(1<<(c&63)) != 0 }

func (s *byteSet) add(c byte) { s[c>>6] |= 1 << (c & 63) }

func (s *byteSet) addRange(first, last byte) {
	for word := first >> 6; word <= last>>6; word++ {
		from, to := max(first, word<<6)&63, min(last, word<<6|63)&63
		s[word] |= ^uint64(0) << from & (^uint64(0) >> (63 - to))
	}
}

func (s *byteSet) addAll(other *byteSet) {
	for i := range s {
		s[i] |= other[i]
	}
}

func (s byteSet) complement() byteSet { return byteSet{^s[0], ^s[1], ^s[2], ^s[3]} }

func (s *byteSet) overlaps(other *byteSet) bool {
	return s[0]&other[0]|s[1]&other[1]|s[2]&other[2]|s[3]&other[3] != 0
}

func setOf(members string) (s byteSet) {
	for i := range len(members) {
		s.add(members[i])
	}
	return s
}

// classes gives the set for each letter that may follow "%" in a pattern, as in C's
// own locale, and nil for any other byte.
var classes = func() (all [256]*byteSet) {
	// Each pair of bytes is a range.
	for letter, ranges := range map[byte]string{
		'a': "AZaz", 'c': "\x00\x1f\x7f\x7f", 'd': "09", 'g': "!~", 'l': "az", 'p': "!/:@[`{~",
		's': "\t\r  ", 'u': "AZ", 'w': "09AZaz", 'x': "09AFaf", 'z': "\x00\x00",
	} {
		var members byteSet
		for i := 0; i < len(ranges); i += 2 {
			members.addRange(ranges[i], ranges[i+1])
		}
		others := members.complement()
		all[letter], all[letter-'a'+'A'] = &members, &others
	}
	return all
}()
