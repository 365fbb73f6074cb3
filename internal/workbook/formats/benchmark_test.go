package formats_test

import (
	"archive/zip"
	"bytes"
	"flag"
	"fmt"
	"io"
	"os"
	"testing"
	"time"

	"github.com/minc-etl/minc-etl/internal/workbook"
	"github.com/minc-etl/minc-etl/internal/workbook/formats"
	rt "github.com/minc-etl/minc-etl/internal/workbook/internal/readtest"
	wt "github.com/minc-etl/minc-etl/internal/workbook/workbooktest"
)

var benchmarkFile = flag.String("workbook", "", "the .xlsx that BenchmarkLarge reads, in place of a generated one")

type counter struct{ cells int }

func (*counter) Sheet(string) error         { return nil }
func (*counter) Merge(workbook.Range) error { return nil }
func (c *counter) Row(_ int, cells []workbook.Cell) error {
	c.cells += len(cells)
	return nil
}

// file is a *bytes.Reader or an *io.SectionReader.
type file interface {
	io.ReaderAt
	Size() int64
}

func countCells(tb testing.TB, data file) int {
	tb.Helper()
	var count counter
	if _, err := formats.Read(tb.Context(), data, data.Size(), &count); err != nil {
		tb.Fatal(err)
	}
	return count.cells
}

func large(tb testing.TB, records int) []byte {
	tb.Helper()
	var file bytes.Buffer
	if err := wt.Large(&file, records); err != nil {
		tb.Fatal(err)
	}
	return file.Bytes()
}

func inflate(b *testing.B, data file) {
	b.Helper()
	archive, err := zip.NewReader(data, data.Size())
	if err != nil {
		b.Fatal(err)
	}
	for _, part := range archive.File {
		content, err := part.Open()
		if err == nil {
			_, err = io.Copy(io.Discard, content)
		}
		if err != nil {
			b.Fatal(err)
		}
	}
}

func benchmarkWorkbook(b *testing.B) file {
	b.Helper()
	if *benchmarkFile == "" {
		return bytes.NewReader(large(b, 100_000))
	}
	opened, err := os.Open(*benchmarkFile)
	if err != nil {
		b.Fatal(err)
	}
	b.Cleanup(func() { _ = opened.Close() })
	info, err := opened.Stat()
	if err != nil {
		b.Fatal(err)
	}
	return io.NewSectionReader(opened, 0, info.Size())
}

// BenchmarkLarge reads 100,000 x 25 cells, and reports the time as a multiple
// of inflating every part with archive/zip. The two take turns, and the best
// round of each counts, so that other work on the machine matters little.
func BenchmarkLarge(b *testing.B) {
	data := benchmarkWorkbook(b)
	reading, inflating := time.Hour, time.Hour
	for b.Loop() {
		start := time.Now()
		countCells(b, data)
		reading = min(reading, time.Since(start))
		b.StopTimer()
		start = time.Now()
		inflate(b, data)
		inflating = min(inflating, time.Since(start))
		b.StartTimer()
	}
	b.ReportMetric(reading.Seconds(), "read-s")
	b.ReportMetric(inflating.Seconds(), "inflate-s")
	b.ReportMetric(reading.Seconds()/inflating.Seconds(), "x-inflate")
}

// BenchmarkSmall shows the fixed cost of a file, and that of a usual one.
func BenchmarkSmall(b *testing.B) {
	for _, records := range []int{1, 500} {
		_, sheets, err := rt.Read(b, large(b, records))
		if err != nil {
			b.Fatal(err)
		}
		for _, format := range wt.Formats {
			data := bytes.NewReader(format.Write(sheets...))
			b.Run(fmt.Sprintf("%s/%d", format.Name, records), func(b *testing.B) {
				b.ReportAllocs()
				for b.Loop() {
					countCells(b, data)
				}
			})
		}
	}
}
