package extraction_test

import (
	"bytes"
	"fmt"
	"testing"

	"github.com/minc-etl/minc-etl/internal/ingest/extraction"
	wt "github.com/minc-etl/minc-etl/internal/workbook/workbooktest"
	"github.com/minc-etl/minc-etl/relatorio"
)

// BenchmarkRead reads a workbook and streams its records. Most real ones are of the smallest size.
func BenchmarkRead(b *testing.B) {
	for _, records := range []int{100, 100_000} {
		b.Run(fmt.Sprint(records), func(b *testing.B) {
			var file bytes.Buffer
			if err := wt.Large(&file, records); err != nil {
				b.Fatal(err)
			}
			b.ReportAllocs()
			for b.Loop() {
				result, err := extraction.Read(b.Context(), bytes.NewReader(file.Bytes()), int64(file.Len()), extraction.Options{Politica: relatorio.LPG})
				if err != nil {
					b.Fatal(err)
				}
				streamed := 0
				for _, err := range result.Sheets[0].Records() {
					if err == nil {
						streamed++
					}
				}
				if err := result.Close(); err != nil || streamed != records {
					b.Fatalf("%d records, error %v", streamed, err)
				}
			}
		})
	}
}
