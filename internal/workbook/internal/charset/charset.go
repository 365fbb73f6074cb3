// Package charset finds the encoding of a text file from its bytes.
package charset

import (
	"bytes"
	"errors"
	"io"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const (
	byteOrderMark = "\xef\xbb\xbf"
	headSize      = 512
)

// Text is a file with a known encoding.
type Text struct {
	file *io.SectionReader
	// decoder returns nil for sound UTF-8.
	decoder func() transform.Transformer
}

// Detect reads the whole file, since its only accent may be on the last line.
// It finds UTF-16 and UTF-8, with or without a byte order mark. Anything else is
// taken to be in the legacy encoding.
func Detect(file *io.SectionReader, legacy encoding.Encoding) (Text, error) {
	head := make([]byte, min(headSize, file.Size()))
	if _, err := file.ReadAt(head, 0); err != nil {
		return Text{}, err
	}
	if wide := utf16Of(head); wide != nil {
		return Text{file, decoderOf(wide)}, nil
	}
	if bytes.HasPrefix(head, []byte(byteOrderMark)) {
		file = io.NewSectionReader(file, int64(len(byteOrderMark)), file.Size()-int64(len(byteOrderMark)))
	}
	sound, stray, err := countNonASCII(file)
	switch {
	case stray == 0:
		return Text{file, nil}, err
	case sound > stray:
		return Text{file, func() transform.Transformer { return mixed{} }}, err
	default:
		return Text{file, decoderOf(legacy)}, err
	}
}

func decoderOf(charset encoding.Encoding) func() transform.Transformer {
	return func() transform.Transformer { return charset.NewDecoder() }
}

// Open returns the text as UTF-8, from its start, without a byte order mark.
func (t Text) Open() io.Reader {
	content := io.NewSectionReader(t.file, 0, t.file.Size())
	if t.decoder == nil {
		return content
	}
	return transform.NewReader(content, t.decoder())
}

// Head decodes the first bytes of a file just well enough to find ASCII in them.
func Head(head []byte) []byte {
	if wide := utf16Of(head); wide != nil {
		head, _ = wide.NewDecoder().Bytes(head[:len(head)&^1])
	}
	return bytes.TrimPrefix(head, []byte(byteOrderMark))
}

// utf16Of goes by the byte order mark, or by the zero in every Latin character.
func utf16Of(head []byte) encoding.Encoding {
	head = head[:min(len(head), headSize)]
	var zeros [2]int
	for i, c := range head {
		if c == 0 {
			zeros[i%2]++
		}
	}
	most, few := len(head)/3, len(head)/16
	switch {
	case bytes.HasPrefix(head, []byte("\xff\xfe")), zeros[1] > most && zeros[0] <= few:
		return unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)
	case bytes.HasPrefix(head, []byte("\xfe\xff")), zeros[0] > most && zeros[1] <= few:
		return unicode.UTF16(unicode.BigEndian, unicode.UseBOM)
	default:
		return nil
	}
}

// countNonASCII counts the UTF-8 sequences, and the bytes that are in none.
func countNonASCII(file *io.SectionReader) (sound, stray int, err error) {
	buf := make([]byte, min(file.Size(), 64<<10))
	for offset := int64(0); offset < file.Size(); {
		n, err := file.ReadAt(buf, offset)
		if err != nil && (n == 0 || !errors.Is(err, io.EOF)) {
			return 0, 0, err
		}
		last, i := offset+int64(n) == file.Size(), 0
		for i < n {
			if buf[i] < utf8.RuneSelf {
				i++
				continue
			}
			if !last && !utf8.FullRune(buf[i:n]) {
				break
			}
			_, size := utf8.DecodeRune(buf[i:n])
			if i += size; size > 1 {
				sound++
			} else {
				stray++
			}
		}
		offset += int64(i)
	}
	return sound, stray, nil
}

// mixed decodes UTF-8 into which some Windows-1252 was pasted.
type mixed struct{ transform.NopResetter }

func (mixed) Transform(dst, src []byte, atEOF bool) (written, read int, err error) {
	for read < len(src) {
		if !atEOF && !utf8.FullRune(src[read:]) {
			return written, read, transform.ErrShortSrc
		}
		if written+utf8.UTFMax > len(dst) {
			return written, read, transform.ErrShortDst
		}
		r, size := utf8.DecodeRune(src[read:])
		if size == 1 {
			r = charmap.Windows1252.DecodeByte(src[read])
		}
		written, read = written+utf8.EncodeRune(dst[written:], r), read+size
	}
	return written, read, nil
}
