package shader

import (
	"fmt"
	"slices"
	"strings"
)

// GLSL counts CR, LF and CRLF as one line end each.
var lineFeeds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// token is a word, a number or one other character. Comments and white space make none.
type token struct {
	text   string
	offset int
}

func (t token) end() int { return t.offset + len(t.text) }

// line is the tokens of one logical line: a backslash or a block comment can make it span several.
type line struct {
	tokens []token
	end    int // just past its line feed
}

// directive returns the name of the preprocessor directive on this line, or "" for code.
func (l line) directive() string {
	switch {
	case l.word(0) != "#":
		return ""
	case len(l.tokens) == 1:
		return "#"
	}
	return l.word(1)
}

func (l line) word(i int) string { return word(l.tokens, i) }

// word returns the text of token i, or "" if there is none.
func word(tokens []token, i int) string {
	if i < 0 || i >= len(tokens) {
		return ""
	}
	return tokens[i].text
}

// scan splits source into the lines that have tokens.
func scan(source string) []line {
	var (
		lines   []line
		current []token
	)
	endLine := func(end int) {
		if len(current) > 0 {
			lines, current = append(lines, line{current, end}), nil
		}
	}
	for i := 0; i < len(source); {
		rest, size := source[i:], 1
		switch {
		case rest[0] == '\n':
			endLine(i + 1)
		case strings.HasPrefix(rest, "\\\n"):
			size = 2
		case strings.HasPrefix(rest, "//"):
			for size < len(rest) && (rest[size] != '\n' || rest[size-1] == '\\') {
				size++
			}
		case strings.HasPrefix(rest, "/*"):
			size = len(rest)
			if end := strings.Index(rest[2:], "*/"); end >= 0 {
				size = end + 4
			}
		case rest[0] > ' ':
			for isWordByte(rest[0]) && size < len(rest) && isWordByte(rest[size]) {
				size++
			}
			current = append(current, token{rest[:size], i})
		}
		i += size
	}
	endLine(len(source))
	return lines
}

func isWordByte(c byte) bool {
	return c == '_' || '0' <= c && c <= '9' || 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z'
}

func isIdentifier(text string) bool { return text != "" && isWordByte(text[0]) && text[0] > '9' }

func lineNumber(source string, offset int) int {
	return 1 + strings.Count(source[:min(offset, len(source))], "\n")
}

func errorAt(source string, at token, format string, args ...any) error {
	return &lineError{"", lineNumber(source, at.offset), fmt.Errorf(format, args...)}
}

// lineError is a mistake at a line, of a file if the path is set.
type lineError struct {
	path string
	line int
	err  error
}

func (e *lineError) Error() string { return fmt.Sprintf("%s: %v", Place(e.path, e.line), e.err) }
func (e *lineError) Unwrap() error { return e.err }

// Place writes what [Shader.Origin] returns as messages have it.
func Place(path string, line int) string {
	if path == "" {
		return fmt.Sprintf("line %d", line)
	}
	return fmt.Sprintf("%s:%d", path, line)
}

// nesting returns by how much a token changes the depth of one kind of bracket.
func nesting(text, opening, closing string) int {
	return int(truth(text == opening) - truth(text == closing))
}

func has(tokens []token, words ...string) bool {
	return slices.ContainsFunc(tokens, func(t token) bool { return slices.Contains(words, t.text) })
}

// upTo cuts tokens before the first of the words.
func upTo(tokens []token, words ...string) []token {
	if end := slices.IndexFunc(tokens, func(t token) bool { return slices.Contains(words, t.text) }); end >= 0 {
		return tokens[:end]
	}
	return tokens
}
