package xls

import (
	"slices"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/japanese"
	"golang.org/x/text/encoding/korean"
	"golang.org/x/text/encoding/simplifiedchinese"
	"golang.org/x/text/encoding/traditionalchinese"
	"golang.org/x/text/encoding/unicode"

	"github.com/minc-etl/minc-etl/internal/workbook"
)

var codePages = map[int]encoding.Encoding{
	// None, ASCII and UTF-16 say nothing of a BIFF5 string's upper half.
	0: charmap.Windows1252, 367: charmap.Windows1252, 1200: charmap.Windows1252,

	437: charmap.CodePage437, 850: charmap.CodePage850, 852: charmap.CodePage852, 855: charmap.CodePage855,
	858: charmap.CodePage858, 860: charmap.CodePage860, 862: charmap.CodePage862, 863: charmap.CodePage863,
	865: charmap.CodePage865, 866: charmap.CodePage866, 874: charmap.Windows874,
	932: japanese.ShiftJIS, 936: simplifiedchinese.GBK, 949: korean.EUCKR, 950: traditionalchinese.Big5,
	1250: charmap.Windows1250, 1251: charmap.Windows1251, 1252: charmap.Windows1252, 1253: charmap.Windows1253,
	1254: charmap.Windows1254, 1255: charmap.Windows1255, 1256: charmap.Windows1256, 1257: charmap.Windows1257,
	1258: charmap.Windows1258, 10000: charmap.Macintosh, 10007: charmap.MacintoshCyrillic, 28591: charmap.Windows1252,
	32768: charmap.Macintosh, 32769: charmap.Windows1252, 65001: unicode.UTF8,
}

// x/text lacks this code page. macCentralEuropean is its upper half.
const macCentralEuropeanPage = 10029

var macCentralEuropean = []rune("ÄĀāÉĄÖÜáąČäčĆćéŹźĎíďĒēĖóėôöõúĚěü" +
	"†°Ę£§•¶ß®©™ę¨≠ģĮįĪ≤≥īĶ∂∑łĻļĽľĹĺŅ" +
	"ņŃ¬√ńŇ∆«»…\u00a0ňŐÕőŌ–—“”‘’÷◊ōŔŕŘ‹›řŖ" +
	"ŗŠ‚„šŚśÁŤťÍŽžŪÓÔūŮÚůŰűŲųÝýķŻŁżĢˇ")

// decodeCodePage turns a BIFF5 string into UTF-8.
func decodeCodePage(page int, text []byte) ([]byte, error) {
	if !slices.ContainsFunc(text, func(c byte) bool { return c >= utf8.RuneSelf }) {
		return text, nil
	}
	if page == macCentralEuropeanPage {
		var out []byte
		for _, c := range text {
			if c < utf8.RuneSelf {
				out = append(out, c)
			} else {
				out = utf8.AppendRune(out, macCentralEuropean[c-utf8.RuneSelf])
			}
		}
		return out, nil
	}
	if charset := codePages[page]; charset != nil {
		if out, err := charset.NewDecoder().Bytes(text); err == nil {
			return out, nil
		}
	}
	return nil, workbook.Refuse(workbook.Corrompido, "the text is in the unknown code page %d; save the file as .xlsx", page)
}
