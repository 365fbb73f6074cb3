package ods

import (
	"strings"

	"github.com/minc-etl/minc-etl/internal/workbook"
	"github.com/minc-etl/minc-etl/internal/workbook/internal/grid"
	"github.com/minc-etl/minc-etl/internal/workbook/internal/numfmt"
	"github.com/minc-etl/minc-etl/internal/workbook/internal/xmlscan"
)

const (
	maxZeros      = 64
	maxConditions = 2
	maxAncestors  = 32
	maxStyleText  = 64 << 20
)

// styles finds the zero-padding of cells. Dates need no style here: the cell
// says what it is.
type styles struct {
	cells   map[string]*cellStyle
	numbers map[string]numberStyle
	text    int // bytes held
}

type cellStyle struct {
	parent, number string
	format         *numfmt.Format // once it has been asked for
}

type numberStyle struct {
	zeros      int
	conditions []condition
}

type condition struct{ test, style string }

func newStyles() styles {
	return styles{cells: map[string]*cellStyle{}, numbers: map[string]numberStyle{}}
}

func (st *styles) read(s *xmlscan.Scanner) error {
	for depth := s.Depth(); s.Child(depth); {
		switch {
		case s.Is("number-style"):
			name := st.keep(s, "name")
			st.numbers[name] = st.readNumberStyle(s)
		case s.Is("style") && string(s.Attr("family")) == "table-cell":
			st.cells[st.keep(s, "name")] = &cellStyle{parent: st.keep(s, "parent-style-name"), number: st.keep(s, "data-style-name")}
		}
		if len(st.cells)+len(st.numbers) > workbook.MaxStyles || st.text > maxStyleText {
			return grid.TooManyStyles()
		}
	}
	return nil
}

func (st *styles) keep(s *xmlscan.Scanner, attribute string) string {
	value := s.Attr(attribute)
	st.text += len(value)
	return string(value)
}

func (st *styles) readNumberStyle(s *xmlscan.Scanner) (style numberStyle) {
	for depth := s.Depth(); s.Child(depth); {
		switch {
		case s.Is("number"):
			if decimals, _ := xmlscan.Int(s.Attr("decimal-places")); decimals == 0 {
				digits, _ := xmlscan.Int(s.Attr("min-integer-digits"))
				style.zeros = min(digits, maxZeros)
			}
		case s.Is("map") && len(style.conditions) < maxConditions:
			test := strings.TrimPrefix(st.keep(s, "condition"), "value()")
			style.conditions = append(style.conditions, condition{test[:min(len(test), maxZeros)], st.keep(s, "apply-style-name")})
		}
	}
	return style
}

// format returns the format of a cell style, or nil if there is no such style.
func (st *styles) format(name []byte) *numfmt.Format {
	style := st.cells[string(name)]
	if style == nil {
		return nil
	}
	if style.format == nil {
		owner := style
		for i := 0; owner.number == "" && st.cells[owner.parent] != nil && i < maxAncestors; i++ {
			owner = st.cells[owner.parent]
		}
		style.format = new(numfmt.Parse(st.code(st.numbers[owner.number])))
	}
	return style.format
}

// code writes a number style as Excel would.
func (st *styles) code(style numberStyle) string {
	var code strings.Builder
	for _, c := range style.conditions {
		code.WriteString("[" + c.test + "]" + strings.Repeat("0", st.numbers[c.style].zeros) + ";")
	}
	return code.String() + strings.Repeat("0", style.zeros)
}
