// Package runs is the ledger of runs: what was asked for, how far it has come,
// what it wrote and what failed. Package jobs does the work.
package runs

import (
	"fmt"
	"slices"
	"strings"
)

// Stage is a step of a chain. A chain is named after its first stage.
type Stage string

// The stages that an operator can start.
const (
	Programas     Stage = "programas"
	Planos        Stage = "planos"
	Metas         Stage = "metas"
	Contas        Stage = "contas"
	Relatorios    Stage = "relatorios"
	Anexos        Stage = "anexos"
	Downloads     Stage = "downloads"
	Planilhas     Stage = "planilhas"
	Movimentacoes Stage = "movimentacoes"
	BBAgil        Stage = "bbagil"
)

// Replay rebuilds an empty database from the archive. No other run starts while it is open.
const Replay Stage = "replay"

// Controle holds the jobs that start and close a run.
const Controle Stage = "controle"

var parents = map[Stage]Stage{
	Planos: Programas, Metas: Planos, Contas: Planos, Relatorios: Planos,
	Anexos: Relatorios, Downloads: Anexos, Planilhas: Downloads,
}

// Stages returns the stages in the order that data flows.
func Stages() []Stage {
	return []Stage{Programas, Planos, Metas, Contas, Relatorios, Anexos, Downloads, Planilhas, Movimentacoes, BBAgil}
}

// Export writes the views as Parquet. It is a chain of its own, outside the flow of data.
const Export Stage = "export"

// Purge deletes superseded answers and old runs. It is a chain of its own too.
const Purge Stage = "purge"

// Startable returns what can be enqueued and scheduled: [Stages], then the chores that load nothing.
func Startable() []Stage { return append(Stages(), Export, Purge) }

// StageNames returns the names of [Startable].
func StageNames() []string {
	var names []string
	for _, stage := range Startable() {
		names = append(names, string(stage))
	}
	return names
}

// ParseStage returns the stage of that name.
func ParseStage(name string) (Stage, error) {
	if !slices.Contains(Startable(), Stage(name)) {
		return "", fmt.Errorf("unknown stage %q; the stages are %s", name, strings.Join(StageNames(), ", "))
	}
	return Stage(name), nil
}

// Chain returns the first stage of the stage's chain.
func (s Stage) Chain() Stage {
	if parent, ok := parents[s]; ok {
		return parent.Chain()
	}
	return s
}

// Covers reports whether a run that starts at s goes through other.
func (s Stage) Covers(other Stage) bool {
	parent, ok := parents[other]
	return s == other || ok && s.Covers(parent)
}

// Downstream returns s and the stages that follow from it.
func (s Stage) Downstream() []Stage {
	return slices.DeleteFunc(Startable(), func(other Stage) bool { return !s.Covers(other) })
}
