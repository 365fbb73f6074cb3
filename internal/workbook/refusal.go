package workbook

import "fmt"

// Reason says why a file is refused, as it is stored in the database.
type Reason string

// The reasons for refusing a file.
const (
	Senha       Reason = "senha"
	Corrompido  Reason = "corrompido"
	NaoPlanilha Reason = "nao_planilha"
	Limite      Reason = "limite"
	Vazio       Reason = "vazio"
)

// Refusal is an error that is the file's own fault, so reading it again is useless.
type Refusal struct {
	Reason Reason
	// Cause is for a person, and never quotes a cell: cells hold CPFs.
	Cause string
}

func (r *Refusal) Error() string { return string(r.Reason) + ": " + r.Cause }

// Refuse returns a *Refusal with a formatted cause.
func Refuse(reason Reason, format string, args ...any) error {
	return &Refusal{Reason: reason, Cause: fmt.Sprintf(format, args...)}
}
