package grid

import "github.com/minc-etl/minc-etl/internal/workbook"

const maxSheetName = 1024

// CheckSheetName refuses a sheet's name of too many bytes.
func CheckSheetName(length int) error {
	if length > maxSheetName {
		return workbook.Refuse(workbook.Limite, "a sheet's name is longer than the limit of %d bytes", maxSheetName)
	}
	return nil
}

// CellTooLong is the refusal for a text past workbook.MaxCellLength.
func CellTooLong() error {
	return workbook.Refuse(workbook.Limite, "a cell is longer than the limit of %d MB of text", workbook.MaxCellLength>>20)
}

// TooManySheets is the refusal for a workbook past workbook.MaxSheets.
func TooManySheets() error {
	return workbook.Refuse(workbook.Limite, "more than the limit of %d sheets", workbook.MaxSheets)
}

// TooManyMerges is the refusal for a workbook past workbook.MaxMerges.
func TooManyMerges() error {
	return workbook.Refuse(workbook.Limite, "more than the limit of %d merged ranges", workbook.MaxMerges)
}

// TooManyStyles is the refusal for a workbook past workbook.MaxStyles.
func TooManyStyles() error {
	return workbook.Refuse(workbook.Limite, "more than the limit of %d styles", workbook.MaxStyles)
}

// TooManyColumns is the refusal for a value past workbook.MaxColumns.
func TooManyColumns() error {
	return workbook.Refuse(workbook.Limite, "a value lies past the limit of %d columns", workbook.MaxColumns)
}

// RowTooLong is the refusal for a row past workbook.MaxRowLength.
func RowTooLong() error {
	return workbook.Refuse(workbook.Limite, "a row is longer than the limit of %d MB of text", workbook.MaxRowLength>>20)
}

func tooMuch(cells int64) error {
	if cells > workbook.MaxCells {
		return workbook.Refuse(workbook.Limite, "more than the limit of %d cells", workbook.MaxCells)
	}
	return workbook.Refuse(workbook.Limite, "more than the limit of %d GB of text in all cells", workbook.MaxTextSize>>30)
}

func outside(row, col int) error {
	switch {
	case row < 1 || col < 1:
		return workbook.Refuse(workbook.Corrompido, "a value lies before the first row or column")
	case row > workbook.MaxRows:
		return workbook.Refuse(workbook.Limite, "a value lies past the limit of %d rows", workbook.MaxRows)
	default:
		return TooManyColumns()
	}
}
