package simulator

import (
	"fmt"
	"net"
	"net/http"
	"sync"
	"sync/atomic"
	"time"
)

// Service is one of the outside services.
type Service string

// The services.
const (
	API    Service = "api"
	Portal Service = "portal"
	Token  Service = "token"
	Bank   Service = "bbagil"
)

// Endpoint is one thing that a service can be asked for. Those of the API, and Anexos, also name their rows.
type Endpoint string

// The endpoints.
const (
	Programas       Endpoint = "programas"
	Planos          Endpoint = "planos-acao"
	Metas           Endpoint = "planos-acao-metas"
	Contas          Endpoint = "planos-acao-dados-bancarios"
	Relatorios      Endpoint = "relatorios-gestao"
	Lancamentos     Endpoint = "gestao-financeira-lancamentos"
	Subtransacoes   Endpoint = "gestao-financeira-subtransacoes"
	DataAtualizacao Endpoint = "data-atualizacao"

	Anexos   Endpoint = "anexos/relatorio-gestao" // a report's listing
	Download Endpoint = "anexos/rg"

	IssueToken     Endpoint = "token"
	Extrato        Endpoint = "extrato-orgao-controle"
	SubLancamentos Endpoint = "extrato-sub-lancamentos-orgao-controle"
)

// Where the services lie on the server.
const (
	APIPath    = "/fundoafundo"
	PortalPath = "/maisbrasil-transferencia-backend/api/public"
	TokenPath  = "/sca/token"
	BankPath   = "/serpro"
)

// Simulator is a world and the [http.Handler] that serves it.
type Simulator struct {
	mu    sync.RWMutex
	world *world

	offset  atomic.Int64 // of the clock from the real time
	latency atomic.Int64
	hook    atomic.Pointer[func(Request)]
	faults  faults
	tokens  tokens
	meter   meter
}

// New builds the world that cfg describes.
func New(cfg Config) (*Simulator, error) {
	s := &Simulator{faults: faults{dice: newDice(cfg.Seed, topicFault, 0)}, meter: meter{keepLog: cfg.LogRequests}}
	if cfg.Now.IsZero() {
		cfg.Now = time.Now()
	}
	s.SetNow(cfg.Now)
	s.SetLatency(cfg.Latency)
	s.ResetStats()
	var err error
	if s.world, err = newWorld(cfg); err != nil {
		return nil, fmt.Errorf("simulator: %w", err)
	}
	return s, nil
}

// Now reads the simulator's clock, which times tokens, blocks and reloads.
func (s *Simulator) Now() time.Time { return time.Now().Add(time.Duration(s.offset.Load())).Round(0) }

// SetNow sets the clock, which then runs on. The bank's history does not grow with it: see [Simulator.AddPayment].
func (s *Simulator) SetNow(t time.Time) { s.offset.Store(int64(time.Until(t))) }

// Advance moves the clock forward.
func (s *Simulator) Advance(d time.Duration) { s.offset.Add(int64(d)) }

// SetLatency delays every answer by d.
func (s *Simulator) SetLatency(d time.Duration) { s.latency.Store(int64(d)) }

// OnRequest has hook called as each request arrives, before any fault or answer; nil removes it.
// Calls are concurrent. The hook may block, and may call any method.
func (s *Simulator) OnRequest(hook func(Request)) { s.hook.Store(&hook) }

// BankSince is the first month of the bank's history, as YYYY-MM.
func (s *Simulator) BankSince() string { return s.world.firstMonth.Format(yearMonth) }

// Server is a Simulator listening on loopback. Its URLs are the values of the product's settings.
type Server struct {
	*Simulator
	URL, APIURL, PortalURL, TokenURL, BankURL string

	server *http.Server
}

// Start builds a world and serves it on a free loopback port until Close.
func Start(cfg Config) (*Server, error) {
	sim, err := New(cfg)
	if err != nil {
		return nil, err
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, fmt.Errorf("simulator: %w", err)
	}
	url := "http://" + listener.Addr().String()
	s := &Server{
		Simulator: sim, URL: url, APIURL: url + APIPath, PortalURL: url + PortalPath, TokenURL: url + TokenPath, BankURL: url + BankPath,
		server: &http.Server{Handler: sim, ReadHeaderTimeout: time.Minute},
	}
	go s.server.Serve(listener) //nolint:errcheck // it ends with ErrServerClosed, at Close
	return s, nil
}

// TB is the part of testing.TB that StartTest needs; the demo must not link package testing.
type TB interface {
	Helper()
	Fatal(args ...any)
	Cleanup(func())
}

// StartTest is [Start] for the length of a test.
func StartTest(t TB, cfg Config) *Server {
	t.Helper()
	s, err := Start(cfg)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(s.Close)
	return s
}

// Close stops the server and drops its connections, stalled ones too.
func (s *Server) Close() { _ = s.server.Close() }

// Env returns the environment, as KEY=value, that points a minc-etl process at every simulated service.
func (s *Server) Env() []string {
	return []string{
		"MINC_ETL_TRANSFEREGOV_API_URL=" + s.APIURL,
		"MINC_ETL_TRANSFEREGOV_PORTAL_URL=" + s.PortalURL,
		"MINC_ETL_BBAGIL_URL=" + s.BankURL,
		"MINC_ETL_BBAGIL_TOKEN_URL=" + s.TokenURL,
		"MINC_ETL_BBAGIL_CLIENT_ID=" + ClientID,
		"MINC_ETL_BBAGIL_CLIENT_SECRET=" + ClientSecret,
		"MINC_ETL_BBAGIL_DESDE=" + s.BankSince(),
	}
}
