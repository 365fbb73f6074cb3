// Command largeworkbook writes a benchmark workbook to standard output:
//
//	go run ./internal/workbook/largeworkbook -rows 100000 > large.xlsx
package main

import (
	"flag"
	"io"
	"log"
	"os"

	"github.com/minc-etl/minc-etl/internal/workbook/workbooktest"
)

var shapes = map[string]func(io.Writer, int) error{
	"records": workbooktest.Large,
	"empty":   workbooktest.EmptyRows,
	"far":     workbooktest.FarCells,
}

func main() {
	rows := flag.Int("rows", 100_000, "rows under the header")
	shape := flag.String("shape", "records", "records (25 filled columns), empty (25 styled, empty cells) or far (cells in A and XFD)")
	flag.Parse()
	write, known := shapes[*shape]
	if !known {
		flag.Usage()
		os.Exit(2)
	}
	if err := write(os.Stdout, *rows); err != nil {
		log.Fatal(err)
	}
}
