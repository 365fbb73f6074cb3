package simulator

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"strconv"
	"time"
)

// Keys returns the keys of an endpoint's rows, foreign ones included; with parents, only those of their children.
func (s *Simulator) Keys(e Endpoint, parents ...int) []string {
	s.mu.RLock()
	defer s.mu.RUnlock()
	t := s.world.tables[e]
	rows := t.all()
	if len(parents) > 0 {
		rows = selectionOf(t.childrenOf(parents...))
	}
	keys := make([]string, rows.n)
	for k := range keys {
		keys[k] = t.keyOf(rows.at(k))
	}
	return keys
}

// changeTable and changeRow run change under the lock. A key is an integer or a string.
func (s *Simulator) changeTable(e Endpoint, change func(*table) error) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	t := s.world.tables[e]
	if t == nil {
		return fmt.Errorf("simulator: %s has no rows to change", e)
	}
	if err := change(t); err != nil {
		return fmt.Errorf("simulator: %s: %w", e, err)
	}
	return nil
}

func (s *Simulator) changeRow(e Endpoint, key any, change func(t *table, i int) error) error {
	return s.changeTable(e, func(t *table) error {
		i, ok := t.find(fmt.Sprint(key))
		if !ok {
			return fmt.Errorf("no row has the key %v", key)
		}
		return change(t, i)
	})
}

// SetField gives one row's field a value, which is marshalled as JSON: nil is null, and a json.RawMessage is
// served as it is. The key, here and elsewhere, is an integer or a string. Setting id_programa or id_plano_acao
// moves the row to that parent; setting an attachment's nome or versao renames it or marks a new version.
func (s *Simulator) SetField(e Endpoint, key any, name string, value any) error {
	return s.changeRow(e, key, func(t *table, i int) error {
		if name == t.key {
			return fmt.Errorf("%s is the key, and cannot change", name)
		}
		data, err := json.Marshal(value)
		if err == nil {
			t.edit(i, field{name, data})
		}
		return err
	})
}

// SetProgram moves a plan to another program.
func (s *Simulator) SetProgram(plan any, program int) error {
	return s.SetField(Planos, plan, "id_programa", program)
}

// SetTerritory gives a plan to the municipality with a seven-digit code or, with code 0, to the state.
func (s *Simulator) SetTerritory(plan any, uf string, code int) error {
	return s.changeRow(Planos, plan, func(t *table, i int) error {
		w, state := s.world, findState(uf)
		switch {
		case t.given:
			return errGivenRows
		case state == nil || code != 0 && (code/100000 != state.capitalCode/100000 || uf == "DF"):
			return fmt.Errorf("UF %q and code %d name no state or municipality", uf, code)
		case code == 0:
			w.plans[i].ente = stateEnte(w.cfg.Seed, state)
		default:
			w.plans[i].ente = cityEnte(w.cfg.Seed, state, code)
		}
		return nil
	})
}

// AddField adds a field with one value to every row of an endpoint.
func (s *Simulator) AddField(e Endpoint, name string, value any) error {
	return s.changeTable(e, func(t *table) error {
		data, err := json.Marshal(value)
		if err == nil {
			t.reshape = append(t.reshape, field{name, data})
		}
		return err
	})
}

// DropField takes a field out of every row of an endpoint.
func (s *Simulator) DropField(e Endpoint, name string) error {
	return s.changeTable(e, func(t *table) error {
		t.reshape = append(t.reshape, field{name: name})
		return nil
	})
}

// Remove takes a row out of its listings. Its children can still be asked for, but leave the truth.
func (s *Simulator) Remove(e Endpoint, key any) error {
	return s.changeRow(e, key, func(t *table, i int) error { t.setLive(i, false); return nil })
}

// Restore brings a removed row back.
func (s *Simulator) Restore(e Endpoint, key any) error {
	return s.changeRow(e, key, func(t *table, i int) error { t.setLive(i, true); return nil })
}

// RemoveChildren empties one listing: a program's plans, a plan's goals, accounts or reports, or a report's attachments.
func (s *Simulator) RemoveChildren(e Endpoint, parent any) error {
	return s.changeTable(e, func(t *table) error {
		rows := t.childrenOf(atoi(fmt.Sprint(parent)))
		if len(rows) == 0 {
			return fmt.Errorf("%v has no rows", parent)
		}
		for _, i := range rows {
			t.setLive(i, false)
		}
		return nil
	})
}

var errGivenRows = errors.New("the rows come from ServeRows")

// ServeRows replaces all the rows of an API endpoint with JSON objects, whose values are served as written.
// They are paged and filtered like any others, and the truth follows.
func (s *Simulator) ServeRows(e Endpoint, rows ...json.RawMessage) error {
	return s.changeTable(e, func(t *table) error {
		if e == Anexos {
			return errors.New("use AddAttachment and SetField")
		}
		objects := make([]object, len(rows))
		for i, row := range rows {
			var err error
			if objects[i], err = parseObject(row); err != nil {
				return fmt.Errorf("row %d: %w", i+1, err)
			}
		}
		t.given, t.removed, t.reshape = true, nil, nil
		t.size = func() int { return len(objects) }
		t.keyAt = func(i int) string { return objects[i].text(t.key) }
		t.parentAt = func(i int) int { return atoi(objects[i].text(t.parent)) }
		t.write = func(w *rowWriter, i int) {
			for _, f := range objects[i] {
				w.raw(f.name, string(f.value))
			}
		}
		t.index()
		return nil
	})
}

// Reload is the source's daily reload: listings come in a new order, and data-atualizacao moves on.
// No other change touches either.
func (s *Simulator) Reload() {
	s.mu.Lock()
	defer s.mu.Unlock()
	w := s.world
	w.reloads++
	if w.updatedAt = w.updatedAt.Add(time.Second); w.updatedAt.Before(s.Now()) {
		w.updatedAt = s.Now()
	}
}

// SetUpdatedAt sets what data-atualizacao answers. The zero time is null.
func (s *Simulator) SetUpdatedAt(t time.Time) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.world.updatedAt = t
}

// NewFile makes a file unlike any other in the world, with that many records in its main sheet (two at least).
func (s *Simulator) NewFile(kind Kind, records int) (*File, error) {
	s.mu.Lock()
	s.world.newFiles++
	spec := fileSpec{seed: s.world.cfg.Seed, kind: kind, serial: -s.world.newFiles, records: records}
	s.mu.Unlock()
	f := &File{}
	return f, f.compose(spec, s.world.cast)
}

// AddAttachment attaches a file to a report, and returns the attachment's id.
func (s *Simulator) AddAttachment(report any, name string, f *File) (id string, err error) {
	err = s.changeRow(Relatorios, report, func(reports *table, i int) error {
		w, t := s.world, s.world.tables[Anexos]
		reportID := atoi(reports.keyOf(i))
		t.adopt(reportID, len(w.attachments))
		id = t.keyOf(len(w.attachments))
		w.attach(reportID-firstReportID, name, f)
		return nil
	})
	return id, err
}

// ReplaceAttachment is a new upload: it changes an attachment's content and raises its versao.
func (s *Simulator) ReplaceAttachment(id any, f *File) error {
	return s.changeRow(Anexos, id, func(t *table, i int) error {
		s.world.attachments[i].file = f
		t.edit(i, field{"versao", []byte(strconv.Itoa(atoi(t.row(i).text("versao")) + 1))})
		return nil
	})
}

// Payment is a debit to add to an account.
type Payment struct {
	Account         string    // its id_agencia_conta, as in [Account.Key]
	Date            time.Time // zero is the simulator's today
	Cents           int64     // zero is R$ 1.000
	Subtransactions int
	Hidden          bool // leave it out of the public movements
}

// AddPayment books a payment at the bank and in the public movements, and returns its transaction id.
func (s *Simulator) AddPayment(p Payment) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if p.Date.IsZero() {
		p.Date = s.Now().In(brasilia)
	}
	if p.Cents < 0 || p.Subtransactions < 0 || p.Subtransactions > math.MaxUint8 {
		return 0, fmt.Errorf("simulator: a payment has a positive value and up to %d sub-transactions", math.MaxUint8)
	}
	for i := range s.world.accounts {
		if a := &s.world.accounts[i]; a.key == p.Account && a.usable() && !a.invalid {
			s.world.book(i, entry{cents: cmp.Or(p.Cents, 1000_00), day: dayOf(p.Date), subs: uint8(p.Subtransactions)}, p.Hidden)
			return len(a.entries), nil
		}
	}
	return 0, fmt.Errorf("simulator: the bank has no account %q", p.Account)
}
