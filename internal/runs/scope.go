package runs

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// Scope narrows a run. The zero value is everything that is configured. It is
// stored as JSON, with runs and with jobs.
type Scope struct {
	Programas []int64 `json:"programas,omitempty"`
	Planos    []int64 `json:"planos,omitempty"`
	Anexos    []int64 `json:"anexos,omitempty"`
	// Force lists, downloads and extracts again.
	Force bool `json:"force,omitempty"`
	// Retry asks only for what earlier runs failed to get.
	Retry bool `json:"retry,omitempty"`
}

// Whole reports whether the scope leaves nothing out.
func (s Scope) Whole() bool {
	return len(s.Programas)+len(s.Planos)+len(s.Anexos) == 0 && !s.Retry
}

// Check returns an error if the stage cannot be narrowed like this. To ignore a
// filter would start a far larger run than was asked for.
func (s Scope) Check(stage Stage) error {
	switch {
	case stage == Movimentacoes && len(s.Programas)+len(s.Planos)+len(s.Anexos) > 0:
		return errors.New("the source cannot filter movimentacoes by program, plan or attachment")
	case !slices.Contains(Stages(), stage) && len(s.Programas)+len(s.Planos)+len(s.Anexos) > 0:
		return fmt.Errorf("%s cannot be narrowed to a program, plan or attachment", stage)
	case len(s.Anexos) > 0 && !stage.Covers(Planilhas):
		return fmt.Errorf("stage %s has no attachments to narrow to", stage)
	}
	return nil
}

// String describes the scope as the flags that ask for it.
func (s Scope) String() string {
	var words []string
	add := func(flag string, ids []int64) {
		if len(ids) > 0 {
			words = append(words, flag, strings.Join(Texts(ids), ","))
		}
	}
	add("--programa", s.Programas)
	add("--plano", s.Planos)
	add("--anexo", s.Anexos)
	if s.Force {
		words = append(words, "--force")
	}
	if s.Retry {
		words = append(words, "(retry)")
	}
	return strings.Join(words, " ")
}

func (s Scope) normal() Scope {
	for _, ids := range []*[]int64{&s.Programas, &s.Planos, &s.Anexos} {
		*ids = slices.Compact(slices.Sorted(slices.Values(*ids)))
	}
	return s
}

// Texts returns ids as the TEXT tables keep them; never nil, which SQL would take for NULL.
func Texts(ids []int64) []string {
	texts := make([]string, len(ids))
	for i, id := range ids {
		texts[i] = strconv.FormatInt(id, 10)
	}
	return texts
}
