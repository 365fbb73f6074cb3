package transferegov

import (
	"bufio"
	"bytes"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strconv"

	"github.com/tidwall/gjson"

	"github.com/minc-etl/minc-etl/internal/remote"
)

// maxEnvelope caps all of a download's JSON but the file itself.
const maxEnvelope = 1 << 20

var (
	errCutShort  = errors.New("the answer is not valid JSON, or was cut short")
	errBadBase64 = errors.New("arquivo is not valid base64")
	fileFieldEnd = regexp.MustCompile(`[{,]\s*"arquivo"\s*:\s*$`)
)

// decodeDownload writes the base64 in the top-level "arquivo" to file. No JSON
// library streams a string, so this walks the text, diverts that one value, and
// validates the small remainder.
func decodeDownload(body io.Reader, id string, maxSize int64, file io.Writer) error {
	reader, err := remote.RejectHTML(body)
	if err != nil {
		return err
	}
	var (
		envelope          []byte
		depth             int
		inString, escaped bool
		found             bool
		size              int64
	)
	for {
		b, err := reader.ReadByte()
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil {
			return err
		}
		switch {
		case len(envelope) > maxEnvelope:
			return errors.New("the answer is too large to be an attachment's")
		case inString:
			inString, escaped = escaped || b != '"', !escaped && b == '\\'
		case b == '"' && depth == 1 && !found && fileFieldEnd.Match(envelope[max(len(envelope)-256, 0):]):
			if size, err = decodeFile(reader, maxSize, file); err != nil {
				return err
			}
			found, envelope = true, append(envelope, '"')
		case b == '"':
			inString = true
		case b == '{' || b == '[':
			depth++
		case b == '}' || b == ']':
			depth--
		}
		envelope = append(envelope, b)
	}

	envelope = bytes.TrimPrefix(envelope, []byte("\uFEFF"))
	switch sentID := gjson.GetBytes(envelope, "id"); {
	case !gjson.ValidBytes(envelope):
		return errCutShort
	case sentID.Type != gjson.Null && sentID.String() != id:
		return remote.Answered(fmt.Errorf("the portal sent attachment %.20s instead", sentID))
	case !found:
		return remote.Answered(errors.New("the answer has no arquivo"))
	case size == 0:
		return remote.Answered(ErrEmptyFile)
	}
	return nil
}

// decodeFile consumes a JSON string of base64, up to and with its closing quote.
func decodeFile(reader *bufio.Reader, maxSize int64, file io.Writer) (int64, error) {
	text := &jsonString{reader: reader}
	size, err := io.Copy(file, io.LimitReader(base64.NewDecoder(base64.StdEncoding, text), maxSize+1))
	_, corrupt := errors.AsType[base64.CorruptInputError](err)
	switch {
	case size > maxSize:
		return size, remote.Answered(ErrTooLarge)
	case text.err != nil:
		return size, text.err
	case corrupt, errors.Is(err, io.ErrUnexpectedEOF):
		return size, remote.Answered(errBadBase64)
	case err != nil:
		return size, remote.Answered(err) // our disk, not the portal
	}
	return size, nil
}

// jsonString reads the inside of a JSON string, undoing its escapes.
type jsonString struct {
	reader *bufio.Reader
	ended  bool
	err    error
}

func (s *jsonString) Read(p []byte) (int, error) {
	if s.ended {
		return 0, io.EOF
	}
	if _, err := s.reader.Peek(1); err != nil {
		return 0, s.fail(err)
	}
	plain, _ := s.reader.Peek(min(len(p), s.reader.Buffered()))
	for _, special := range []byte{'"', '\\'} {
		if at := bytes.IndexByte(plain, special); at >= 0 {
			plain = plain[:at]
		}
	}
	if len(plain) > 0 {
		return s.reader.Discard(copy(p, plain))
	}
	if b, _ := s.reader.ReadByte(); b == '"' {
		s.ended = true
		return 0, io.EOF
	}
	b, err := s.unescape()
	if err != nil {
		return 0, s.fail(err)
	}
	p[0] = b
	return 1, nil
}

// unescape gives '?' for whatever base64 has no use for, which its decoder then rejects.
func (s *jsonString) unescape() (byte, error) {
	b, err := s.reader.ReadByte()
	switch b {
	case '/':
		return '/', err
	case 'n', 'r':
		return '\n', err
	case 'u':
		var digits [4]byte
		_, err = io.ReadFull(s.reader, digits[:])
		if code, parseErr := strconv.ParseUint(string(digits[:]), 16, 7); parseErr == nil {
			return byte(code), err
		}
	}
	return '?', err
}

func (s *jsonString) fail(err error) error {
	if s.err = err; errors.Is(err, io.EOF) {
		s.err = errCutShort
	}
	return s.err
}
