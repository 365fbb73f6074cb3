package extraction_test

import (
	"bytes"
	"testing"

	"github.com/minc-etl/minc-etl/internal/extraction"
	"github.com/minc-etl/minc-etl/relatorio"
)

type record struct {
	table, origin, paid string
	values              map[string]string
}

// extract returns a file's records, having checked the accounting of every sheet.
func extract(t *testing.T, file []byte, politica relatorio.Politica) ([]record, error) {
	t.Helper()
	result, err := extraction.Read(t.Context(), bytes.NewReader(file), int64(len(file)), extraction.Options{Politica: politica})
	if err != nil {
		return nil, err
	}
	defer func() {
		if err := result.Close(); err != nil {
			t.Error(err)
		}
	}()
	var records []record
	for _, sheet := range result.Sheets {
		accounted := 0
		for r, err := range sheet.Records() {
			if err != nil {
				return nil, err
			}
			values := map[string]string{}
			for i, value := range r.Values {
				if value.Valid {
					values[sheet.Columns[i]] = value.Text
				}
			}
			records = append(records, record{sheet.Table.Name, sheet.TabelaOrigem, r.ValorNumerico, values})
			accounted++
		}
		for _, count := range sheet.SetAside {
			accounted += count
		}
		if accounted != sheet.Read {
			t.Errorf("sheet %q: %d rows read, but %d loaded or set aside", sheet.Name, sheet.Read, accounted)
		}
	}
	return records, nil
}
