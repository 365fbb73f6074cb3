package simulator

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
)

// rowWriter appends one JSON object to a buffer, without reflection.
type rowWriter struct {
	buf   []byte
	marks []mark // where each field lies in buf; kept only when not nil
}

type mark struct {
	name        string
	start, from int
}

func (w *rowWriter) open()  { w.buf = append(w.buf, '{') }
func (w *rowWriter) close() { w.buf = append(w.buf, '}') }

func (w *rowWriter) key(name string) {
	start := len(w.buf)
	if w.buf[start-1] != '{' {
		w.buf = append(w.buf, ',')
	}
	w.buf = append(append(append(w.buf, '"'), name...), '"', ':')
	if w.marks != nil {
		w.marks = append(w.marks, mark{name, start, len(w.buf)})
	}
}

func (w *rowWriter) raw(name, value string) { w.key(name); w.buf = append(w.buf, value...) }
func (w *rowWriter) str(name, value string) { w.key(name); w.buf = appendString(w.buf, value) }

func (w *rowWriter) int(name string, value int) {
	w.key(name)
	w.buf = strconv.AppendInt(w.buf, int64(value), 10)
}

func (w *rowWriter) null(names ...string) {
	for _, name := range names {
		w.raw(name, "null")
	}
}

// strOrNull writes null for an empty string.
func (w *rowWriter) strOrNull(name, value string) {
	if value == "" {
		w.null(name)
		return
	}
	w.str(name, value)
}

// money writes an amount as Python writes a float: 12000.0, 6800.5, 4683.01.
func (w *rowWriter) money(name string, cents int64) {
	w.key(name)
	w.buf = appendMoney(w.buf, cents)
}

func (w *rowWriter) date(name string, t time.Time, layout string) {
	w.key(name)
	w.buf = append(t.AppendFormat(append(w.buf, '"'), layout), '"')
}

func appendMoney(buf []byte, cents int64) []byte {
	if cents < 0 {
		buf, cents = append(buf, '-'), -cents
	}
	buf = append(strconv.AppendInt(buf, cents/100, 10), '.', byte('0'+cents/10%10))
	if cents%10 != 0 {
		buf = append(buf, byte('0'+cents%10))
	}
	return buf
}

// decimal is an amount as the tables store it.
func decimal(cents int64) string { return strings.TrimSuffix(string(appendMoney(nil, cents)), ".0") }

func appendString(buf []byte, s string) []byte {
	buf = append(buf, '"')
	from := 0
	for i := range len(s) {
		if c := s[i]; c < ' ' || c == '"' || c == '\\' {
			buf = fmt.Appendf(append(buf, s[from:i]...), `\u%04x`, c)
			from = i + 1
		}
	}
	return append(append(buf, s[from:]...), '"')
}

// object is a JSON object in field order: the slow form of a row, for changing it and for the truth.
type object []field

type field struct {
	name  string
	value json.RawMessage
}

// objectOf returns the fields that write writes.
func objectOf(write func(*rowWriter)) object {
	w := rowWriter{buf: make([]byte, 0, 1024), marks: make([]mark, 0, 16)}
	w.open()
	write(&w)
	o, end := make(object, len(w.marks)), len(w.buf)
	for i, m := range slices.Backward(w.marks) {
		o[i], end = field{m.name, w.buf[m.from:end]}, m.start
	}
	return o
}

func parseObject(data []byte) (object, error) {
	dec := json.NewDecoder(bytes.NewReader(data))
	if t, err := dec.Token(); err != nil || t != json.Delim('{') {
		return nil, errors.New("not a JSON object")
	}
	var o object
	for dec.More() {
		name, err := dec.Token()
		if err != nil {
			return nil, err
		}
		f := field{name: fmt.Sprint(name)}
		if err := dec.Decode(&f.value); err != nil {
			return nil, err
		}
		o = append(o, f)
	}
	return o, nil
}

// get returns nil for a missing field.
func (o object) get(name string) json.RawMessage {
	for _, f := range o {
		if f.name == name {
			return f.value
		}
	}
	return nil
}

// text is a field as a table stores it, and "" for null.
func (o object) text(name string) string {
	s, _ := storedText(o.get(name))
	return s
}

// with returns o with the field set, or removed when its value is nil.
func (o object) with(f field) object {
	o = slices.Clone(o)
	i := slices.IndexFunc(o, func(g field) bool { return g.name == f.name })
	switch {
	case i >= 0 && f.value == nil:
		return slices.Delete(o, i, i+1)
	case i >= 0:
		o[i] = f
	case f.value != nil:
		o = append(o, f)
	}
	return o
}

func (o object) appendTo(buf []byte) []byte {
	buf = append(buf, '{')
	for i, f := range o {
		if i > 0 {
			buf = append(buf, ',')
		}
		buf = append(append(appendString(buf, f.name), ':'), f.value...)
	}
	return append(buf, '}')
}
