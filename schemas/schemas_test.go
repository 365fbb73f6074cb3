package schemas_test

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/minc-etl/minc-etl/schemas"
)

func TestEveryTableAndColumnIsDescribed(t *testing.T) {
	seen := map[string]bool{}
	once := func(name string) {
		if seen[name] {
			t.Errorf("%s is declared twice", name)
		}
		seen[name] = true
	}
	for _, table := range schemas.All() {
		once(table.String())
		if !strings.HasSuffix(table.Description, ".") || table.Kind == "" || len(table.Key) == 0 || !slices.Contains(schemas.Schemas(), table.Schema) {
			t.Errorf("%s needs a description, a kind, a key and one of the three schemas", table)
		}
		for _, key := range table.Key {
			if _, ok := table.Column(key); !ok {
				t.Errorf("%s: key %s is no column", table, key)
			}
		}
		for _, c := range table.Columns {
			name := table.String() + "." + c.Name
			once(name)
			if !strings.HasSuffix(c.Description, ".") || c.Type == "" {
				t.Errorf("%s needs a type, and a sentence for a description", name)
			}
			if len(c.Name) > 63 {
				t.Errorf("%s is longer than PostgreSQL's 63 bytes", name)
			}
			if _, err := regexp.Compile(c.Contract.Pattern); err != nil {
				t.Errorf("%s: %v", name, err)
			}
			if strings.Contains(c.Name, "cpf") && c.Personal != schemas.PersonalDocument {
				t.Errorf("%s is not marked as a personal document", name)
			}
		}
	}
}

func TestSQLPanicsOnUnknownName(t *testing.T) {
	defer func() {
		if message := fmt.Sprint(recover()); !strings.Contains(message, "Planos") {
			t.Errorf("panic = %s; want it to name Planos", message)
		}
	}()
	schemas.SQL("SELECT 1 FROM {{.Planos}}")
}

func ExampleSQL() {
	fmt.Println(schemas.SQL("SELECT 1 FROM {{.Plano}}, {{.RiverJob}}, {{.SchemaBBAgil}}.outra"))
	// Output: SELECT 1 FROM "transferegov"."plano_acao_minc", "transferegov"."river_job", "bbagil".outra
}

func ExampleQuote() {
	fmt.Println(schemas.Quote(`valor "pago"`))
	// Output: "valor ""pago"""
}
