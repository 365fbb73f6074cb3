package views

import (
	"slices"

	"github.com/minc-etl/minc-etl/schemas"
)

// typedCopy is the table that holds one source's rows as its view shows them. Triggers on the source
// keep it in the writer's own transaction, so a cell is checked and masked once, and not by every query.
type typedCopy struct {
	View   *schemas.View
	Source *schemas.Table
}

// keyColumn is a column of the source's key, as it is written there: "7" and "7.0" are two rows with one id.
type keyColumn struct{ Name, InSource string }

// follower is a function that a table's triggers call.
type follower struct{ Table, Function string }

func copyOf(source *schemas.Table) typedCopy {
	view, _ := schemas.ViewOver(source)
	return typedCopy{view, source}
}

func copiesOf(view *schemas.View) (copies []typedCopy) {
	for _, source := range view.Sources {
		copies = append(copies, typedCopy{view, source})
	}
	return copies
}

// followed returns the tables whose changes a view's copies must follow.
func followed(view *schemas.View) []*schemas.Table {
	if view == schemas.Contemplado {
		return append(slices.Clone(view.Sources), schemas.ChavePessoa)
	}
	return view.Sources
}

func (c typedCopy) Name() string { return "minc_etl_" + c.Source.Name }

func (c typedCopy) String() string { return c.Source.Schema + "." + c.Name() }

func (c typedCopy) Function(verb string) string { return tableFunction(verb, c.Source) }

func tableFunction(verb string, table *schemas.Table) string {
	return table.Schema + "." + verb + "_" + table.Name
}

func (c typedCopy) Follower() follower {
	return follower{Table: c.Source.Ident(), Function: c.Function("seguir")}
}

// Query gives the copy's rows.
func (c typedCopy) Query() string { return render(queryFile(c.View)+"_rows", c) }

func (c typedCopy) Key() (key []keyColumn) {
	for _, name := range c.Source.Key {
		if c.View == schemas.Contemplado {
			key = append(key, keyColumn{name, name})
		} else {
			key = append(key, keyColumn{name + "_escrito", name})
		}
	}
	return key
}

// Columns are the view's that a row gives by itself, and then those that no reader sees.
func (c typedCopy) Columns() (columns []column) {
	var joined, hidden []string
	if c.View == schemas.Contemplado {
		joined = []string{"uf", "alertas"}
		hidden = []string{"plano_escrito", "anexo_escrito", "indice_subtabela", "nome_escrito", "documento_inteiro"}
	}
	for _, key := range c.Key() {
		if key.Name != key.InSource {
			hidden = append(hidden, key.Name)
		}
	}
	for _, declared := range c.View.Columns {
		if !slices.Contains(joined, declared.Name) {
			columns = append(columns, column{Name: declared.Name, Type: declared.Type})
		}
	}
	for _, name := range hidden {
		columns = append(columns, column{Name: name, Type: schemas.Text})
	}
	return columns
}

// Indexed returns the columns by which a view's rows are looked up: their id, their parent's, their place and their account.
// A program has too many rows for an index to help.
func (c typedCopy) Indexed() []string {
	if c.View == schemas.Contemplado {
		return []string{"id_plano_acao", "plano_escrito"}
	}
	names := []string{c.Source.Key[0], "cod_ibge", "id_agencia_conta"}
	switch parent := c.Source.Parent; {
	case c.Source == schemas.Subtransacao:
		names = append(names, schemas.Lancamento.Key...)
	case parent != nil && parent != schemas.Programa:
		names = append(names, parent.Key...)
	}
	return slices.DeleteFunc(names, func(name string) bool { _, has := c.View.Column(name); return !has })
}

// followKeySQL makes the lists' copies follow the key of id_pessoa.
func followKeySQL() string {
	key := schemas.ChavePessoa
	return render("follow_key", struct {
		follower
		Reader string
		Copies []typedCopy
	}{follower{key.Ident(), tableFunction("seguir", key)}, tableFunction("calcular", key), copiesOf(schemas.Contemplado)})
}

// CountsSQL returns a query of one row: the name of a table that has a view, how many rows it has stored, and how many are copied.
func CountsSQL(source *schemas.Table) string { return render("count_copy", copyOf(source)) }
