package simulator

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"reflect"
	"strings"
	"testing"
	"time"
)

// start serves the tiny world on a fixed day, with the log on.
func start(t *testing.T, changes ...func(*Config)) *Server {
	t.Helper()
	cfg := Tiny()
	cfg.Now, cfg.LogRequests = time.Date(2026, 9, 14, 15, 0, 0, 0, time.UTC), true
	for _, change := range changes {
		change(&cfg)
	}
	return StartTest(t, cfg)
}

// noFiles spares a test the building of workbooks.
func noFiles(c *Config) { c.Workbooks, c.CSVs, c.Refused = 0, 0, 0 }

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func ok(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func equal[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

type reply struct {
	status int
	header http.Header
	body   string
	err    error
}

func do(method, url, body string, headers ...string) reply {
	req := must(http.NewRequest(method, url, strings.NewReader(body)))
	for i := 0; i < len(headers); i += 2 {
		req.Header.Set(headers[i], headers[i+1])
	}
	resp, err := http.DefaultClient.Do(req)
	if err != nil {
		return reply{err: err}
	}
	defer resp.Body.Close()
	data, err := io.ReadAll(resp.Body)
	return reply{resp.StatusCode, resp.Header, string(data), err}
}

func get(url ...any) reply { return do(http.MethodGet, fmt.Sprint(url...), "") }

// item is a decoded JSON object whose numbers keep their spelling.
type item map[string]any

func (i item) text(name string) string { return fmt.Sprint(i[name]) }

func decode[T any](r reply) (value T) {
	dec := json.NewDecoder(strings.NewReader(r.body))
	dec.UseNumber()
	if err := dec.Decode(&value); err != nil || dec.More() || r.err != nil {
		panic(fmt.Sprintf("status %d, errors %v and %v, body %.300s", r.status, r.err, err, r.body))
	}
	return value
}

type page struct {
	Data       []item `json:"data"`
	TotalPages int    `json:"total_pages"`
	TotalItems int    `json:"total_items"`
	PageNumber int    `json:"page_number"`
	PageSize   int    `json:"page_size"`
}

func (s *Server) page(e Endpoint, query ...any) page {
	return decode[page](get(s.APIURL, "/", e, "?", fmt.Sprint(query...)))
}

func (s *Server) rows(e Endpoint, query ...any) []item {
	return s.page(e, "tamanho_da_pagina=1000&", fmt.Sprint(query...)).Data
}

func values(rows []item, name string) []string {
	var found []string
	for _, row := range rows {
		found = append(found, row.text(name))
	}
	return found
}

func set(values []string) map[string]bool {
	s := map[string]bool{}
	for _, v := range values {
		s[v] = true
	}
	return s
}

func TestSameConfigSameWorld(t *testing.T) {
	a, b := start(t).Truth(), start(t).Truth()
	other := start(t, func(c *Config) { c.Seed++ }).Truth()
	if !reflect.DeepEqual(a.Tables, b.Tables) {
		t.Error("one seed gave two worlds")
	}
	if reflect.DeepEqual(a.Tables, other.Tables) {
		t.Error("two seeds gave one world")
	}
}

func TestAnyDimensionCanBeZeroOrSmall(t *testing.T) {
	for i := range reflect.TypeFor[Config]().NumField() {
		for _, n := range []int64{0, 1} {
			cfg := Tiny()
			cfg.Workbooks, cfg.TemplateRows = 1, 0
			if f := reflect.ValueOf(&cfg).Elem().Field(i); f.Kind() == reflect.Int {
				f.SetInt(n)
				sim := must(New(cfg))
				equal(t, "movements", len(sim.Keys(Lancamentos)), max(cfg.Movements, len(sim.world.public)))
				if len(sim.Counts()) < 16 {
					t.Errorf("%+v lacks tables", cfg)
				}
			}
		}
	}
}
