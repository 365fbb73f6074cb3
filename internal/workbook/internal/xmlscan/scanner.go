// Package xmlscan reads XML in place, without allocating, several times faster
// than encoding/xml. It checks what tells a damaged file from a whole one (tag
// and attribute syntax, nesting, entities, UTF-8, a complete root element) and
// ignores namespaces: names are local names.
package xmlscan

import (
	"bytes"
	"errors"
	"io"
	"sync"

	"github.com/minc-etl/minc-etl/internal/workbook"
	"github.com/minc-etl/minc-etl/internal/workbook/internal/grid"
)

const (
	bufferSize = 64 << 10
	maxToken   = 32 << 20
	maxDepth   = 256
	maxName    = 1024
	maxAttrs   = 1024
)

// Token is what Next found.
type Token uint8

// The tokens. An empty element gives a Start and an End.
const (
	// Done follows the end of the document, or an error.
	Done Token = iota
	Start
	End
	CharData
	more    // the token goes past the buffer
	ignored // a comment or a declaration
)

type span struct{ from, to int }

type attribute struct {
	name, value span
	escaped     bool
}

// Scanner reads one document. The bytes that it returns are valid until it
// moves on. Its first error ends the scan and is kept for Err.
type Scanner struct {
	src    io.Reader
	label  string
	buf    []byte
	pos    int
	offset int64 // of buf in the document
	eof    bool
	err    error

	name    span
	attrs   []attribute
	data    []byte
	empty   bool // the current start tag closes itself
	hasRoot bool

	open    []byte // the names of the open elements, end to end
	starts  []int  // where each starts in open
	scratch []byte
	text    []byte
}

var pool = sync.Pool{New: func() any { return &Scanner{buf: make([]byte, 0, bufferSize)} }}

// Scan calls read on the root element of the document in src, then checks the
// rest of the document. Broken XML is refused as Corrompido, naming label.
func Scan(src io.Reader, label string, read func(*Scanner) error) error {
	s, _ := pool.Get().(*Scanner)
	*s = Scanner{
		src: src, label: label, buf: s.buf[:0], attrs: s.attrs[:0],
		open: s.open[:0], starts: s.starts[:0], scratch: s.scratch[:0], text: s.text[:0],
	}
	defer func() {
		if s.src = nil; cap(s.buf) == bufferSize {
			pool.Put(s)
		}
	}()
	s.fill()
	s.decode()
	if s.Child(0) {
		if err := read(s); err != nil && s.err == nil {
			return err
		}
	}
	for s.Next() != Done { //nolint:revive // only checking
	}
	return s.err
}

// Err returns the error that ended the scan, if any.
func (s *Scanner) Err() error { return s.err }

// Depth counts the open elements: 1 on the root's start tag.
func (s *Scanner) Depth() int { return len(s.starts) }

// Name returns the local name of the current start tag.
func (s *Scanner) Name() []byte { return s.buf[s.name.from:s.name.to] }

// Is reports whether the current start tag has this local name.
func (s *Scanner) Is(name string) bool { return string(s.Name()) == name }

// Data returns the current character data, with its entities replaced.
func (s *Scanner) Data() []byte { return s.data }

// Attrs counts the attributes of the current start tag.
func (s *Scanner) Attrs() int { return len(s.attrs) }

// AttrAt returns the local name and the value of an attribute. A value with an
// entity in it is valid only until the next one is asked for.
func (s *Scanner) AttrAt(i int) (name, value []byte) {
	a := &s.attrs[i]
	value = s.buf[a.value.from:a.value.to]
	if a.escaped {
		value = s.unescape(value)
	}
	return s.buf[a.name.from:a.name.to], value
}

// Attr returns the value of the first attribute with this local name, or nil.
func (s *Scanner) Attr(name string) []byte {
	for i := range s.attrs {
		if a := &s.attrs[i]; string(s.buf[a.name.from:a.name.to]) == name {
			_, value := s.AttrAt(i)
			return value
		}
	}
	return nil
}

// Child moves to the next child of the element that was opened at depth,
// passing over what is left of the previous child. It returns false at that
// element's end.
func (s *Scanner) Child(depth int) bool {
	for len(s.starts) >= depth {
		switch s.Next() {
		case Start:
			if len(s.starts) == depth+1 {
				return true
			}
		case Done:
			return false
		default:
		}
	}
	return false
}

// Descendant is like Child, but stops at every element inside.
func (s *Scanner) Descendant(depth int) bool {
	for len(s.starts) >= depth {
		switch s.Next() {
		case Start:
			return true
		case Done:
			return false
		default:
		}
	}
	return false
}

// Skip moves to the end of the current element.
func (s *Scanner) Skip() {
	for depth := len(s.starts); len(s.starts) >= depth && s.Next() != Done; { //nolint:revive // only moving
	}
}

// Text moves to the end of the current element and returns all the character
// data in it.
func (s *Scanner) Text() []byte {
	if text, ok := s.plainText(); ok {
		return text
	}
	s.text = s.text[:0]
	for depth := len(s.starts); len(s.starts) >= depth; {
		switch s.Next() {
		case CharData:
			if len(s.text)+len(s.data) > workbook.MaxCellLength {
				s.err = grid.CellTooLong()
				return nil
			}
			s.text = append(s.text, s.data...)
		case Done:
			return nil
		default:
		}
	}
	return s.text
}

// Next moves to the next token.
func (s *Scanner) Next() Token {
	if s.empty {
		s.empty = false
		s.starts = s.starts[:len(s.starts)-1]
		return End
	}
	for s.err == nil {
		switch token := s.token(); token {
		case ignored:
		case more:
			if s.eof {
				return s.finish()
			}
			s.fill()
		default:
			return token
		}
	}
	return Done
}

func (s *Scanner) finish() Token {
	if !s.hasRoot || len(s.starts) > 0 || !blank(s.buf[s.pos:]) {
		return s.broken("it is cut short")
	}
	return Done
}

// blank allows the padding that some programs leave around a document.
func blank(text []byte) bool { return len(bytes.Trim(text, " \t\r\n\x00\x1a")) == 0 }

// fill keeps the unread bytes and reads until the buffer is full.
func (s *Scanner) fill() {
	rest := s.buf[s.pos:]
	s.offset += int64(s.pos)
	if len(rest) == cap(s.buf) {
		if len(rest) >= maxToken {
			s.err = workbook.Refuse(workbook.Limite, "%s: a tag or cell is longer than the limit of %d MB of XML", s.label, maxToken>>20)
			return
		}
		s.buf = make([]byte, 0, 2*len(rest))
	}
	s.buf, s.pos, s.name, s.attrs = append(s.buf[:0], rest...), 0, span{}, s.attrs[:0]
	for len(s.buf) < cap(s.buf) && !s.eof {
		n, err := s.src.Read(s.buf[len(s.buf):cap(s.buf)])
		s.buf = s.buf[:len(s.buf)+n]
		if s.eof = err != nil; s.eof && !errors.Is(err, io.EOF) {
			s.err = err
		}
	}
}

func (s *Scanner) broken(why string) Token {
	if s.err == nil {
		s.err = workbook.Refuse(workbook.Corrompido, "%s has broken XML near byte %d: %s", s.label, s.offset+int64(s.pos), why)
	}
	return Done
}
