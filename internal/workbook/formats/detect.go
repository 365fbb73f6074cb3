package formats

import (
	"context"
	"io"

	"github.com/minc-etl/minc-etl/internal/workbook"
	"github.com/minc-etl/minc-etl/internal/workbook/internal/archive"
	"github.com/minc-etl/minc-etl/internal/workbook/xlsx"
)

func detect(ctx context.Context, file *io.SectionReader) (string, workbook.Reader, error) {
	head := make([]byte, 2)
	if _, err := file.ReadAt(head, 0); err != nil || string(head) != "PK" {
		return "", nil, workbook.Refuse(workbook.NaoPlanilha, "the file is not a spreadsheet")
	}
	zip, err := archive.Open(file, file.Size())
	if err != nil {
		return "", nil, err
	}
	main, err := zip.MainPart(ctx)
	if err != nil {
		return "", nil, err
	}
	book, err := zip.Book(ctx, main)
	return XLSX, xlsx.Reader{Book: book}, err
}
