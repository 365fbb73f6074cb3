package views_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/minc-etl/minc-etl/internal/pg/store"
	"github.com/minc-etl/minc-etl/internal/testkit/pgtest"
	"github.com/minc-etl/minc-etl/schemas"
)

// indexedIDs returns the columns of a view that the manual says can be looked up.
func indexedIDs(view *schemas.View) []string {
	table := view.Sources[0]
	switch {
	case view == schemas.Contemplado:
		return schemas.Plano.Key
	case table == schemas.Subtransacao:
		return schemas.Lancamento.Key // its own id is text
	case table.Parent != nil && table.Parent != schemas.Programa:
		return []string{table.Key[0], table.Parent.Key[0]}
	}
	return table.Key[:1]
}

// lookUp reports whether the plan for one id of a view finds it by index in each of the view's tables.
func lookUp(t *testing.T, pool *pgxpool.Pool, view *schemas.View, column string, id int) (indexed bool, plan string) {
	t.Helper()
	lines, err := store.Strings(t.Context(), pool, fmt.Sprintf("EXPLAIN SELECT * FROM %s WHERE %s = %d", view.Ident(), column, id))
	if err != nil {
		t.Fatal(err)
	}
	plan = strings.Join(lines, "\n")
	searches := slices.DeleteFunc(lines, func(line string) bool {
		return !strings.Contains(line, "Index Cond: ") || !strings.HasSuffix(line, fmt.Sprintf(" = %d)", id))
	})
	return len(searches) == len(view.Sources), plan
}

func TestOneIDIsFoundByIndex(t *testing.T) {
	t.Parallel()
	// The tables are empty, and reading them whole would be cheapest.
	pool := pgtest.Connect(t, pgtest.MigratedURL(t)+"&enable_seqscan=off")
	for _, view := range schemas.Views() {
		for _, column := range indexedIDs(view) {
			if indexed, plan := lookUp(t, pool, view, column, 7); !indexed {
				t.Errorf("%s of %s is not looked up:\n%s", column, view, plan)
			}
		}
	}

	exec(t, pool, `INSERT INTO relatorio_gestao.planilha_contemplados_lpg (hash_registro, id_plano_acao)
		VALUES ('a', '7'), ('b', '7.0'), ('c', '007'), ('d', '7.5'), ('e', 'nan'), ('f', '99999999999999999999'), ('g', NULL)`)
	if got := textOf(t, pool, "SELECT string_agg(hash_registro, '' ORDER BY hash_registro) FROM relatorio_gestao.contemplado WHERE id_plano_acao = 7"); got != "abc" {
		t.Errorf("plan 7 has the rows %s; want abc", got)
	}
}

func TestAPlaceOrAnAccountIsFoundByIndex(t *testing.T) {
	t.Parallel()
	pool := pgtest.Connect(t, pgtest.MigratedURL(t)+"&enable_seqscan=off")
	for view, column := range map[string]string{
		"transferegov.plano_acao_minc_tipado": "cod_ibge", "bbagil.extrato_bbagil_tipado": "cod_ibge",
		"transferegov.raw_gestao_financeira_lancamentos_tipado": "id_agencia_conta", "bbagil.subtransacao_bbagil_tipado": "id_agencia_conta",
		"transferegov.raw_gestao_financeira_subtransacoes_tipado": "id_subtransacao_gestao_financeira",
	} {
		lines, err := store.Strings(t.Context(), pool, fmt.Sprintf("EXPLAIN SELECT * FROM %s WHERE %s = '7'", view, column))
		if plan := strings.Join(lines, "\n"); err != nil || !strings.Contains(plan, "Index Cond: ("+column) {
			t.Errorf("%s of %s is not looked up (%v):\n%s", column, view, err, plan)
		}
	}
}
