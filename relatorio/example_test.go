package relatorio_test

import (
	"context"
	"fmt"
	"log"

	"github.com/minc-etl/minc-etl/relatorio"
)

func ExampleRules_Read() {
	table := [][]string{
		{"Nome do edital", "NOME DO CONTEMPLADO", "Valor pago (R$)"},
		{"Edital 1", "TOTAL PRODUÇÕES LTDA", "1.500"},
		{"Total", "", "1.500"},
	}
	sheet := relatorio.Sheet{Name: "Planilha1", Rows: func(yield func(relatorio.Row) bool) error {
		for i, texts := range table {
			row := relatorio.Row{Number: i + 1}
			for j, text := range texts {
				if text != "" {
					row.Cells = append(row.Cells, relatorio.Cell{Col: j + 1, Text: text})
				}
			}
			if !yield(row) {
				break
			}
		}
		return nil
	}}

	rules, err := relatorio.NewRules(nil)
	if err != nil {
		log.Fatal(err)
	}
	abas, err := rules.Read(context.Background(), relatorio.LPG, []relatorio.Sheet{sheet})
	if err != nil {
		log.Fatal(err)
	}
	aba := abas[0]
	fmt.Println(aba.TabelaOrigem, aba.SetAside)
	for record, err := range aba.Records() {
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(aba.Columns[1], "=", record.Values[1].Text, record.ValorNumerico)
	}
	// Output:
	// lpg_contemplados map[cabecalho:1 total:1]
	// nome do(a) contemplado(a) = TOTAL PRODUÇÕES LTDA 1500
}
