package workbook

// The limits on a file, all above what anyone really sends. Past one, the file
// is refused as Limite with a cause that names it.
const (
	// MaxFileSize is the largest file that is read, in bytes.
	MaxFileSize = 200 << 20
	// MaxInflatedSize bounds the bytes that the parts read from a zip inflate to.
	MaxInflatedSize = 4 << 30
	// MaxCells bounds the cells that hold something, in the whole workbook.
	MaxCells = 50_000_000
	// MaxCellLength bounds the text of one cell, in bytes.
	MaxCellLength = 1 << 20
	// MaxRowLength bounds the text of one row, in bytes.
	MaxRowLength = 32 << 20
	// MaxTextSize bounds the text of all cells together, in bytes. A shared
	// string counts each time that it is used.
	MaxTextSize = 2 << 30
	// MaxRows is the last row that may hold something.
	MaxRows = 1 << 24
	// MaxColumns is the last column that may hold something: XFD.
	MaxColumns = 1 << 14
	// MaxSheets bounds the sheets of a workbook.
	MaxSheets = 1000
	// MaxMerges bounds the merged ranges of a workbook.
	MaxMerges = 2_000_000
	// MaxSharedStrings bounds the entries of the shared string table.
	MaxSharedStrings = 30_000_000
	// MaxStyles bounds the cell styles, and the number formats, of a workbook.
	MaxStyles = 500_000
)
