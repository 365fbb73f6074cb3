package views_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/minc-etl/minc-etl/internal/testkit/pgtest"
)

// BenchmarkContemplado writes a list, which types and masks it, and reads the gold view: 20,000 ordinary rows, or one whose name is many CPFs.
func BenchmarkContemplado(b *testing.B) {
	pool := pgtest.Migrated(b)
	const fill = `TRUNCATE relatorio_gestao.planilha_contemplados_lpg;
		INSERT INTO relatorio_gestao.planilha_contemplados_lpg (hash_registro, "nome do edital", "nome do(a) contemplado(a)", "cpf ou cnpj", valor_numerico, nome_arquivo_origem)
		SELECT n, 'Edital 01/2024', CASE n %% 20 WHEN 0 THEN 'Ana Lima 12345678909' ELSE '%s' END,
			(ARRAY['123.456.789-09', '1234567890', '***.456.789-**', '11.222.333/0001-81'])[n %% 4 + 1], '15000.5', 'lista 2024-04-03.xlsx'
		FROM generate_series(1, %d) n`
	measure := func(name, cell string, rows int) {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				if _, err := pool.Exec(b.Context(), fmt.Sprintf(fill, cell, rows)+"; SELECT count(c::text) FROM relatorio_gestao.contemplado c"); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
	measure("rows=20000", "Ana Lima", 20_000)
	for _, many := range []int{100, 400, 1600} {
		measure(fmt.Sprint("cpfs=", many), strings.Repeat("123.456.789-09 ", many), 1)
	}
}
