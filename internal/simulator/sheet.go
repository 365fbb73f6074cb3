package simulator

import (
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/xuri/excelize/v2"
)

// cell is text, or a number when numeric is set. The zero cell is empty.
type cell struct {
	text    string // as the tables store it
	numeric bool
	cents   int64
}

func text(s string) cell      { return cell{text: s} }
func amount(cents int64) cell { return cell{text: decimal(cents), numeric: true, cents: cents} }

// sheet is a grid of cells from A1.
type sheet struct {
	name      string
	rows      [][]cell
	formatted int // how many columns have borders, from row 2 down
}

func (s *sheet) add(cells ...cell) { s.rows = append(s.rows, cells) }

func writeXLSX(sheets []*sheet) (data []byte, err error) {
	f := excelize.NewFile()
	defer func() { err = errors.Join(err, f.Close()) }()
	border, err := f.NewStyle(&excelize.Style{Border: []excelize.Border{{Type: "bottom", Color: "999999", Style: 1}}})
	if err != nil {
		return nil, err
	}
	if err := f.SetSheetName("Sheet1", sheets[0].name); err != nil {
		return nil, err
	}
	for _, s := range sheets {
		if err := s.fill(f, border); err != nil {
			return nil, fmt.Errorf("sheet %q: %w", s.name, err)
		}
	}
	buf, err := f.WriteToBuffer()
	if err != nil {
		return nil, err
	}
	return buf.Bytes(), nil
}

func (s *sheet) fill(f *excelize.File, border int) error {
	_, err := f.NewSheet(s.name)
	for r, row := range s.rows {
		for c, value := range row {
			switch {
			case err != nil:
				return err
			case value.numeric:
				err = f.SetCellDefault(s.name, cellName(c, r), value.text)
			case value.text != "":
				err = f.SetCellStr(s.name, cellName(c, r), value.text)
			}
		}
	}
	if err != nil || s.formatted == 0 {
		return err
	}
	return f.SetCellStyle(s.name, "A2", cellName(s.formatted-1, len(s.rows)-1), border)
}

// cellName counts from 0. No layout is wider than column Z.
func cellName(col, row int) string { return string(rune('A'+col)) + strconv.Itoa(row+1) }

// writeCSV writes a sheet as a Brazilian Excel saves it as UTF-8: with a BOM and semicolons.
func writeCSV(s *sheet) ([]byte, error) {
	width := 0
	for _, row := range s.rows {
		width = max(width, len(row))
	}
	lines := make([][]string, len(s.rows))
	for r, row := range s.rows {
		lines[r] = make([]string, width)
		for c, value := range row {
			lines[r][c] = value.csv()
		}
	}
	buf := bytes.NewBufferString("\uFEFF")
	w := csv.NewWriter(buf)
	w.Comma, w.UseCRLF = ';', true
	err := w.WriteAll(lines)
	return buf.Bytes(), err
}

func (c cell) csv() string {
	if c.numeric {
		return strings.Replace(c.text, ".", ",", 1)
	}
	return c.text
}
