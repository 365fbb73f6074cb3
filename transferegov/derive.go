package transferegov

import (
	"strings"

	"github.com/tidwall/gjson"

	"github.com/minc-etl/minc-etl/internal/record"
	"github.com/minc-etl/minc-etl/territorio"
)

// legacyColumns held plain values in the older API, and dbt still reads them.
var legacyColumns = []struct{ column, array, field string }{
	{"grupo_natureza_despesa_programa", "programa_natureza_despesa", "grupo_natureza_despesa_programa"},
	{"codigo_descricao_orcamentaria_programa", "programa_acao_orcamentaria", "codigo_acao_orcamentaria_programa"},
	{"descricao_acao_orcamentaria_programa", "programa_acao_orcamentaria", "descricao_acao_orcamentaria_programa"},
}

// AddLegacyColumns fills a program's legacy columns from its arrays.
func AddLegacyColumns(programa record.Row) {
	for _, legacy := range legacyColumns {
		var values []string
		for _, item := range gjson.Parse(programa[legacy.array]).Array() {
			if value := item.Get(legacy.field).String(); value != "" {
				values = append(values, record.Clean(value))
			}
		}
		programa.Set(legacy.column, strings.Join(values, "; "))
	}
}

// AddTerritorio fills a plan's four territorial columns, and returns the
// evidence that disagrees.
func AddTerritorio(plano record.Row) []string {
	resolved := territorio.Resolve(territorio.Recebedor{
		TipoUnidade: plano["descricao_tipo_unidade_ente_plano_acao"],
		Nome:        plano["nome_ente_recebedor_plano_acao"],
		CodigoIBGE:  plano["codigo_ibge_municipio_ente_recebedor_plano_acao"],
		UF:          plano["uf_ente_recebedor_plano_acao"],
	})
	plano.Set("tipo_ente", resolved.TipoEnte)
	plano.Set("cod_ibge", resolved.CodIBGE)
	plano.Set("cod_ibge_uf", resolved.CodIBGEUF)
	plano.Set("cod_ibge_municipio", resolved.CodIBGEMunicipio)
	return resolved.Warnings
}
