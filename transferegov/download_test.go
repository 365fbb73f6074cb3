package transferegov

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"strings"
	"testing"
	"testing/iotest"
)

func TestDecodeDownload(t *testing.T) {
	for body, want := range map[string]string{
		`{"id": 7, "nome": "a", "arquivo": "b2zDoQ=="}`:                                     "olá",
		`{ "arquivo" : "Pz8\/\r\nPj4\u002b", "nome": null }`:                                "???>>>",
		`{"nome": "\"arquivo\": \"eA==\\", "tipo": {"arquivo": "eA=="}, "arquivo": "b2s="}`: "ok",
	} {
		var file bytes.Buffer
		if err := decodeDownload(iotest.OneByteReader(strings.NewReader(body)), "7", 100, &file); err != nil || file.String() != want {
			t.Errorf("%s gives %q, %v", body, &file, err)
		}
	}
	for body, says := range map[string]string{
		`{"nome": "a"}`:                     "no arquivo",
		`{"arquivo": null}`:                 "no arquivo",
		`{"arquivo": ""}`:                   "no bytes",
		`{"arquivo": "b2s!"}`:               "base64",
		`{"arquivo": "b2s"}`:                "base64",
		`{"arquivo": "b2tr`:                 "cut short",
		`{"arquivo": "b2tr", "nome": "a`:    "cut short",
		`{"id": 8, "arquivo": "b2tr"}`:      "attachment 8 instead",
		`{"arquivo": "b2trb2trb2trb2tr"}`:   "larger than",
		"\n<!DOCTYPE html><p>Just a moment": "HTML",
	} {
		if err := decodeDownload(strings.NewReader(body), "7", 10, new(bytes.Buffer)); err == nil || !strings.Contains(err.Error(), says) {
			t.Errorf("%s gives %v, want %q", body, err, says)
		}
	}
}

// Whatever the streaming decoder accepts, the standard library must read the same.
func FuzzDecodeDownload(f *testing.F) {
	f.Add(`{"id": 7, "nome": "a\"", "x": [{"y": 1}], "arquivo": "b2zD\noQ\u003d="}`)
	f.Fuzz(func(t *testing.T, body string) {
		var file bytes.Buffer
		if decodeDownload(strings.NewReader(body), "7", 1<<20, &file) != nil || strings.Count(body, "arquivo") != 1 {
			return
		}
		var answer struct{ Arquivo string }
		if json.Unmarshal([]byte(body), &answer) != nil {
			return // raw line breaks in the base64 are let through
		}
		if want, err := base64.StdEncoding.DecodeString(answer.Arquivo); err == nil && !bytes.Equal(file.Bytes(), want) {
			t.Errorf("got %q, want %q", file.Bytes(), want)
		}
	})
}
