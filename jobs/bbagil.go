package jobs

import (
	"context"
	"errors"
	"slices"

	"github.com/minc-etl/minc-etl/bbagil"
	"github.com/minc-etl/minc-etl/internal/ingest/load"
	"github.com/minc-etl/minc-etl/internal/report/coverage"
	"github.com/minc-etl/minc-etl/internal/runs"
	"github.com/minc-etl/minc-etl/schemas"
)

// phase says which of an account's due months a job asks for. Every phase asks
// for the batches that are due.
type phase string

const (
	phaseMoney  phase = "movimento" // those in which the public movements show activity
	phaseSweep  phase = "varredura" // all, once every account is through phaseMoney
	phaseFailed phase = "falhas"    // those that failed or have no checkpoint, in a retry
)

func (p phase) months(rules bbagil.Rules, h bbagil.History) []bbagil.Month {
	return slices.DeleteFunc(rules.DueMonths(h), func(month bbagil.Month) bool {
		state := h.Months[month]
		return p == phaseMoney && state.Public == 0 || p == phaseFailed && state.Status != bbagil.Erro && state.Status != ""
	})
}

// phaseTask queues a job for each account that has anything due in a phase.
type phaseTask struct {
	base
	Phase phase `json:"fase"`
}

func (phaseTask) Kind() string      { return "bbagil_fase" }
func (phaseTask) stage() runs.Stage { return runs.BBAgil }
func (t phaseTask) item() string    { return "planning of " + string(t.Phase) }
func (t phaseTask) again() task     { return startTask{t.base, runs.BBAgil} }

func (w *Worker) firstOfBBAgil(ctx context.Context, t startTask) ([]task, error) {
	if missing := w.cfg.BBAgil.CheckCredentials(); missing != nil {
		attended, err := w.bankAttended(ctx)
		if err != nil {
			return nil, err
		}
		if !attended {
			return nil, fatalError{missing}
		}
	}
	return []task{phaseTask{t.base, phaseMoney}}, nil
}

// moreOfBBAgil starts the sweep, unless the run was abandoned for a cause that the sweep would meet too.
func (w *Worker) moreOfBBAgil(ctx context.Context, run runs.Run, round int) ([]task, error) {
	if round > 1 {
		return nil, nil
	}
	if abandoned, err := w.wasAbandoned(ctx, run.ID); err != nil || abandoned {
		return nil, err
	}
	if !run.Scope.Retry {
		return []task{phaseTask{base{run.ID, run.Scope}, phaseSweep}}, nil
	}
	// A retry sweeps for each run that it has started over.
	backlog, err := w.backlog(ctx, startTask{base{Run: run.ID}, runs.BBAgil})
	var sweeps []task
	for _, t := range backlog {
		if start, ok := t.(startTask); ok {
			sweeps = append(sweeps, phaseTask{start.base, phaseSweep})
		}
	}
	return sweeps, err
}

func (w *Worker) planPhase(ctx context.Context, s *step, t phaseTask) error {
	planos, err := coverage.Planos(ctx, w.scans, t.Scope)
	if err != nil {
		return err
	}
	if len(planos) == 0 {
		none := errors.New("no bank account in scope is stored; run programas first, or contas if the plans are loaded")
		if t.Scope.Whole() {
			return fatalError{none}
		}
		return scopeError{none}
	}
	rules, err := coverage.Rules(ctx, w.scans, w.cfg.BBAgil, t.Run, t.Scope.Force)
	if err != nil {
		return err
	}
	unknown, err := coverage.UnknownProgramas(ctx, w.scans, w.cfg.BBAgil)
	if err != nil {
		return err
	}
	archived, err := load.ArchivedCalls(ctx, w.scans)
	if err != nil {
		return err
	}
	// Calls that Airflow or an earlier release made are archived by a job that asks nothing.
	toArchive := func(conta bbagil.Conta) bool { return t.Phase == phaseSweep && !archived[load.CallsSubject(conta)] }
	settled, err := coverage.Settled(ctx, w.scans, w.cfg.BBAgil, rules)
	if err != nil {
		return err
	}
	unsettled := slices.DeleteFunc(slices.Clone(planos), func(plano string) bool {
		contas, owesNothing := settled[plano]
		return owesNothing && !slices.ContainsFunc(contas, toArchive)
	})
	// Whatever the scope: an account that moved into it would count under two plans.
	others, err := coverage.PlanosWithUnlisted(ctx, w.scans)
	if err != nil {
		return err
	}
	others = slices.DeleteFunc(others, func(plano string) bool { return slices.Contains(planos, plano) })

	var tasks []task
	var malformed []coverage.Account
	for account, err := range coverage.Survey(ctx, w.scans, w.cfg.BBAgil, slices.Concat(unsettled, others)) {
		switch {
		case err != nil:
			return err
		case account.Displaced != "":
			if err := w.removeDisplaced(ctx, s, account); err != nil {
				return err
			}
		case slices.Contains(others, account.Plano):
		case account.Malformed():
			malformed = append(malformed, account)
		case !account.Usable():
		case len(t.Phase.months(rules, account.History))+len(rules.DueBatches(account.History)) > 0, toArchive(account.Conta):
			tasks = append(tasks, contaTask{t.base, t.Phase, account.Plano, account.Number()})
		}
	}
	return s.commit(ctx, func(tx *stepTx) error {
		for _, plano := range runs.Texts(t.Scope.Planos) {
			if !slices.Contains(planos, plano) {
				tx.Warn("plano "+plano, "no bank account of it is stored; check the id, or run contas first")
			}
		}
		for _, codigo := range unknown {
			tx.Warn("bbagil.desde_por_programa", "no stored program has the codigo_programa %s, so its first month is not used; the key is not id_programa", codigo)
		}
		for _, account := range malformed {
			tx.Warn("plano "+account.Plano+", cadastro "+account.Cadastro, "its branch or account is not a number, so the bank cannot be asked")
		}
		tx.emit(tasks...)
		return nil
	})
}

func (w *Worker) removeDisplaced(ctx context.Context, s *step, account coverage.Account) error {
	return s.checkpoint(ctx, func(tx *stepTx) error {
		tx.Warn("plano "+account.Plano+", cadastro "+account.Cadastro, "%s, so the statements of %s that it held have moved to %s",
			account.Displaced, account.AgenciaConta, schemas.RegistroRemovido)
		return w.loader.RemoveStatements(ctx, tx.Tx, account.Conta)
	})
}
