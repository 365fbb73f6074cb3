package xmlscan_test

import (
	"encoding/xml"
	"errors"
	"io"
	"math"
	"strconv"
	"strings"
	"testing"
	"testing/iotest"

	"pgregory.net/rapid"

	"github.com/minc-etl/minc-etl/internal/workbook"
	"github.com/minc-etl/minc-etl/internal/workbook/internal/xmlscan"
)

// outline writes a document as `(name attribute=value;text)`.
func outline(document io.Reader) (string, error) {
	var out strings.Builder
	err := xmlscan.Scan(document, "test", func(s *xmlscan.Scanner) error {
		for token := xmlscan.Start; token != xmlscan.Done; token = s.Next() {
			switch token {
			case xmlscan.Start:
				out.WriteString("(" + string(s.Name()))
				for i := range s.Attrs() {
					name, value := s.AttrAt(i)
					out.WriteString(" " + string(name) + "=" + string(value))
				}
				out.WriteString(";")
			case xmlscan.End:
				out.WriteString(")")
			default:
				out.Write(s.Data())
			}
		}
		return nil
	})
	return out.String(), err
}

// standardOutline is outline by encoding/xml.
func standardOutline(document string) (string, error) {
	var out strings.Builder
	decoder, depth := xml.NewDecoder(strings.NewReader(document)), 0
	for {
		token, err := decoder.Token()
		if err != nil {
			if errors.Is(err, io.EOF) {
				err = nil
			}
			return out.String(), err
		}
		switch token := token.(type) {
		case xml.StartElement:
			depth++
			out.WriteString("(" + token.Name.Local)
			for _, a := range token.Attr {
				if a.Name.Space != "xmlns" {
					out.WriteString(" " + a.Name.Local + "=" + a.Value)
				}
			}
			out.WriteString(";")
		case xml.EndElement:
			depth--
			out.WriteString(")")
		case xml.CharData:
			if depth > 0 {
				out.Write(token)
			}
		}
	}
}

const (
	element     = `<x:b xmlns:x="u" x:k = 'a"&lt;>' l="é"><c/><!-- <d> -->t&#xE9;&#10;` + "\r\n" + `<![CDATA[<&]]><?pi ?></x:b >`
	elementRead = `(b k=a"<> l=é;(c;)té` + "\n\n" + `<&)`
)

func TestTokensMayLieAcrossBuffers(t *testing.T) {
	for shift := range len(element) + 8 {
		padding := strings.Repeat("p", 64<<10-shift)
		got, err := outline(strings.NewReader("<a>" + padding + element + "</a>\n"))
		if err != nil || got != "(a;"+padding+elementRead+")" {
			t.Fatalf("shift %d: %q, %v", shift, strings.TrimLeft(got, "(a;p"), err)
		}
	}
}

func TestBrokenXMLIsCorrompido(t *testing.T) {
	for _, document := range []string{
		"", "text", "<a>", "<a", "<a></a", "<a><b></a></b>", "<a></ab>", "<a></a></a>", "<a/><a/>", "<a/>text", "text<a/>", "<a/><", "<a><></a>",
		"<a b></a>", "<a b=c></a>", `<a b="c></a>`, `<a b="c><d e="f"/></a>`, `<a b="&"/>`, "<a/ >", "<a>&nbsp;</a>", "<a>&amp</a>", "<a>&#xFFFFFF;</a>",
		"<a>1 < 2</a>", "<a>\xff</a>", "<a>\x00</a>", "<a><!-- </a>", "<a><![CDATA[</a>", "<a><!x></a>",
		`<!DOCTYPE a [<!ENTITY b "c">]><a>&b;</a>`, strings.Repeat("<a>", 300) + strings.Repeat("</a>", 300),
	} {
		_, err := outline(strings.NewReader(document))
		if refusal, ok := errors.AsType[*workbook.Refusal](err); !ok || refusal.Reason != workbook.Corrompido {
			t.Errorf("%.50q gave %v", document, err)
		}
	}
}

func TestAFailingSourceIsNotBrokenXML(t *testing.T) {
	failure := errors.New("disk")
	if _, err := outline(io.MultiReader(strings.NewReader("<a>"), iotest.ErrReader(failure))); !errors.Is(err, failure) {
		t.Fatal(err)
	}
}

func TestFloatAgreesWithStrconv(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.StringMatching(`-?[0-9]{1,17}(\.[0-9]{0,17})?([eE][-+]?[0-9]{1,2})?`).Draw(t, "text")
		want, _ := strconv.ParseFloat(text, 64)
		if got, ok := xmlscan.Float([]byte(text)); !ok || math.Float64bits(got) != math.Float64bits(want) {
			t.Fatalf("got %v, want %v", got, want)
		}
	})
	for _, text := range []string{"", ".", "1.2.3", "1,5", "NaN", "Inf", "0x10", "1_0", "1e999"} {
		if got, ok := xmlscan.Float([]byte(text)); ok {
			t.Errorf("%q gave %v", text, got)
		}
	}
}

// FuzzAgainstEncodingXML holds that what both accept, both read alike.
func FuzzAgainstEncodingXML(f *testing.F) {
	f.Add(`<?xml version="1.0"?><a>` + element + "</a>")
	f.Fuzz(func(t *testing.T, document string) {
		got, err := outline(strings.NewReader(document))
		want, standardErr := standardOutline(document)
		// The two differ on what is no sound name or document type anyway.
		sound := !strings.Contains(want, ":") &&
			strings.Count(document, "<!") == strings.Count(document, "<![")+strings.Count(document, "<!--")
		if err == nil && standardErr == nil && sound && got != want {
			t.Fatalf("got  %q\nwant %q", got, want)
		}
	})
}
