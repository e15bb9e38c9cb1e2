// Package scan reads the words and numbers of line-based mesh formats. It
// allocates nothing for well-formed text.
//
// Lines end with LF, CRLF or CR. A backslash at the end of a line joins the next
// to it. A '#' where a word would start makes the rest of the line a comment.
package scan

import (
	"bytes"
	"strings"
)

// A Scanner is a position in some text. Only NextLine leaves a line.
type Scanner struct {
	text   []byte
	offset int
	line   int
}

// New returns a Scanner at the start of line 1.
func New(text []byte) Scanner { return Scanner{text: text, line: 1} }

// Line returns the number of the current line.
func (s *Scanner) Line() int { return s.line }

// Offset returns the number of bytes read.
func (s *Scanner) Offset() int { return s.offset }

// Done reports whether all the text has been read.
func (s *Scanner) Done() bool { return s.offset >= len(s.text) }

// endOfFileMark is the Ctrl-Z with which some DOS programs end a text.
const endOfFileMark = 0x1a

const blanks = " \t\v\f" + string(rune(endOfFileMark))

func isBlank(b byte) bool {
	return b == ' ' || b == '\t' || b == '\v' || b == '\f' || b == endOfFileMark
}

func isBreak(b byte) bool { return b == '\n' || b == '\r' }

// More skips blanks and reports whether the line has another word.
func (s *Scanner) More() bool {
	for s.offset < len(s.text) {
		switch b := s.text[s.offset]; {
		case b > '#' && b != '\\':
			return true
		case isBlank(b):
			s.offset++
		case b == '\\' && s.continuesAt(s.offset):
			s.NextLine()
		default:
			return b != '#' && !isBreak(b)
		}
	}
	return false
}

// continuesAt reports whether only blanks follow the backslash at offset.
func (s *Scanner) continuesAt(offset int) bool {
	for offset++; offset < len(s.text) && isBlank(s.text[offset]); {
		offset++
	}
	return offset == len(s.text) || isBreak(s.text[offset])
}

// endsWordAt reports whether a word cannot go on at offset.
func (s *Scanner) endsWordAt(offset int) bool {
	if offset >= len(s.text) {
		return true
	}
	b := s.text[offset]
	return b == ' ' || isBreak(b) || isBlank(b) || b == '\\' && s.continuesAt(offset)
}

// NextLine moves to the start of the next line.
func (s *Scanner) NextLine() {
	text, offset := s.text, s.offset
	for offset < len(text) && !isBreak(text[offset]) {
		offset++
	}
	if offset < len(text) {
		if text[offset] == '\r' && offset+1 < len(text) && text[offset+1] == '\n' {
			offset++
		}
		offset++
		s.line++
	}
	s.offset = offset
}

// NextWord moves over empty lines and reports whether another word follows.
func (s *Scanner) NextWord() bool {
	for !s.More() {
		if s.Done() {
			return false
		}
		s.NextLine()
	}
	return true
}

// Word returns the line's next word, which is empty at its end.
func (s *Scanner) Word() []byte {
	if !s.More() {
		return nil
	}
	start := s.offset
	for !s.endsWordAt(s.offset) {
		s.offset++
	}
	return s.text[start:s.offset]
}

// SkipKeyword moves over a word if it comes next and a space follows. With a
// constant, it is a few instructions.
func (s *Scanner) SkipKeyword(word string) bool {
	rest := s.text[s.offset:]
	if len(rest) <= len(word) || string(rest[:len(word)]) != word || rest[len(word)] != ' ' {
		return false
	}
	s.offset += len(word)
	return true
}

// Comment returns the comment at which More has stopped, with its '#'.
func (s *Scanner) Comment() []byte {
	start := s.offset
	for !s.atLineEnd() {
		s.offset++
	}
	return s.text[start:s.offset]
}

// NextIs reports whether the next byte is b.
func (s *Scanner) NextIs(b byte) bool { return s.offset < len(s.text) && s.text[s.offset] == b }

// Rest returns the rest of the line as a name, which may hold spaces. Names such
// as "Material #25" are common, so here a comment needs a blank after its '#'.
func (s *Scanner) Rest() string {
	var name strings.Builder
	for {
		start, line := s.offset, s.line
		if !s.More() && (s.atLineEnd() || s.endsWordAt(s.offset+1)) {
			return name.String()
		}
		if name.Len() > 0 && s.line == line {
			name.Write(s.text[start:s.offset])
		} else if name.Len() > 0 {
			name.WriteByte(' ')
		}
		for ; !s.endsWordAt(s.offset); s.offset++ {
			name.WriteByte(s.text[s.offset])
		}
	}
}

// atLineEnd reports whether the line has no bytes left, not even a comment.
func (s *Scanner) atLineEnd() bool { return s.Done() || isBreak(s.text[s.offset]) }

// WholeLines returns the length of the longest start of text that is sure to
// end with a whole line, whatever text follows.
func WholeLines(text []byte) int {
	// A final CR may be the first half of a CRLF.
	end := len(bytes.TrimSuffix(text, []byte("\r")))
	for {
		lineEnd := bytes.LastIndexAny(text[:end], "\r\n") + 1
		if lineEnd == 0 {
			return 0
		}
		line := bytes.TrimSuffix(text[:lineEnd], []byte("\n"))
		line = bytes.TrimRight(bytes.TrimSuffix(line, []byte("\r")), blanks)
		if !bytes.HasSuffix(line, []byte(`\`)) {
			return lineEnd
		}
		end = len(line)
	}
}
