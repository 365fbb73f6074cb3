package simulator

import (
	"context"
	"errors"
	"io"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
)

func TestEachFaultSpoilsOneAnswer(t *testing.T) {
	s := start(t, noFiles)
	const key = "id_meta_plano_acao"
	status := func(want int) func() bool {
		return func() bool { return get(s.APIURL, "/programas").status == want }
	}
	repeats := func(sameRow bool) func() bool {
		return func() bool {
			rows := s.rows(Metas)
			keys := values(rows, key)
			twin := slices.Index(keys, keys[len(keys)-1])
			return len(set(keys)) == len(keys)-1 && (rows[twin].text("nome_meta_plano_acao") == rows[len(rows)-1].text("nome_meta_plano_acao")) == sameRow
		}
	}
	file := s.Keys(Anexos)[0]
	for _, c := range []struct {
		fault  Fault
		spoilt func() bool
	}{
		{Fault{Kind: ServerError, Status: 503}, status(503)},
		{Fault{Kind: Forbidden}, status(403)},
		{Fault{Kind: TooManyRequests}, func() bool {
			r := get(s.APIURL, "/programas")
			return r.status == 429 && r.header.Get("Retry-After") == ""
		}},
		{Fault{Kind: TooManyRequests, RetryAfter: 1500 * time.Millisecond}, func() bool { return get(s.TokenURL).header.Get("Retry-After") == "2" }},
		{Fault{Kind: HTML}, func() bool { r := get(s.APIURL, "/programas"); return r.status == 200 && r.body[0] == '<' }},
		{Fault{Kind: CutShort}, func() bool { return errors.Is(get(s.PortalURL, "/anexos/rg/", file).err, io.ErrUnexpectedEOF) }},
		{Fault{Kind: IgnoredFilter}, func() bool { return len(s.rows(Programas, "id_programa=8")) > 1 }},
		{Fault{Kind: RepeatedRow}, repeats(true)},
		{Fault{Kind: RepeatedKey}, repeats(false)},
		{Fault{Kind: MissingKey}, func() bool { return set(values(s.listing(firstReportID), "id"))["<nil>"] }},
		{Fault{Kind: ReloadMidListing}, func() bool {
			return len(set(values(append(s.page(Metas).Data, s.page(Metas, "pagina=2").Data...), key))) < len(s.Keys(Metas))
		}},
		{Fault{Kind: EmptyListing, Service: Portal}, func() bool { return len(s.rows(Metas)) > 0 && len(s.listing(firstReportID)) == 0 }},
		{Fault{Kind: EmptyListing}, func() bool { return s.page(Metas).TotalItems == 0 }},
		{Fault{Kind: EmptyListing}, func() bool {
			return !strings.Contains(s.statement(s.token(), firstAccount, "2026-06").body, "bookingDate")
		}},
		{Fault{Kind: NoContent}, func() bool { return decode[item](get(s.PortalURL, "/anexos/rg/", file))["arquivo"] == nil }},
		{Fault{Kind: BadBase64}, func() bool { _, err := s.download(file); return err != nil }},
		{Fault{Kind: RejectedCredentials}, func() bool { return s.askToken(ClientSecret).status == 401 }},
		{Fault{Kind: RevokedToken}, func() bool { return s.statement(s.token(), firstAccount, "2026-06").status == 401 }},
	} {
		c.fault.Times = 1
		sw := s.Inject(c.fault)
		equal(t, string(c.fault.Kind)+": spoilt, then sound", []bool{c.spoilt(), c.spoilt()}, []bool{true, false})
		equal(t, string(c.fault.Kind)+" fired", sw.Fired(), 1)
	}
}

func TestWhereAndWhenFaultsFire(t *testing.T) {
	s := start(t, noFiles)
	statuses := func(ids ...int) (got []int) {
		for _, id := range ids {
			got = append(got, get(s.APIURL, "/programas?id_programa=", id).status)
		}
		return got
	}
	s.Inject(Fault{Kind: Forbidden, Service: Portal})
	s.Inject(Fault{Kind: Forbidden, Endpoint: Planos})
	s.Inject(Fault{Kind: Forbidden, Page: 2})
	s.Inject(Fault{Kind: Forbidden, Month: "2026-06"})
	sw := s.Inject(Fault{Kind: Forbidden, Item: "8"})
	equal(t, "one item", statuses(7, 8, 8), []int{200, 403, 403})
	sw.Clear()
	equal(t, "cleared", statuses(8), []int{200})

	s.Inject(Fault{Kind: Forbidden, After: 2, For: time.Hour})
	equal(t, "block", statuses(7, 7, 7, 7), []int{200, 200, 403, 403})
	s.Advance(time.Hour)
	equal(t, "lifted", statuses(7), []int{200})

	s.ClearFaults()
	sw = s.Inject(Fault{Kind: ServerError, Rate: 0.25})
	statuses(make([]int, 200)...)
	if n := sw.Fired(); n < 30 || n > 70 {
		t.Errorf("a rate of 0.25 fired %d times in 200", n)
	}
}

func TestStallLastsUntilTheClientLeaves(t *testing.T) {
	s := start(t, noFiles)
	sw := s.Inject(Fault{Kind: Stall})
	ctx, cancel := context.WithCancel(t.Context())
	go func() {
		for sw.Fired() == 0 {
			time.Sleep(time.Millisecond)
		}
		time.Sleep(20 * time.Millisecond)
		cancel()
	}()
	resp, err := http.DefaultClient.Do(must(http.NewRequestWithContext(ctx, http.MethodGet, s.APIURL+"/programas", nil)))
	if err == nil {
		resp.Body.Close()
	}
	equal(t, "the client gave up", errors.Is(err, context.Canceled), true)
}

func TestCounters(t *testing.T) {
	s := start(t, noFiles, func(c *Config) { c.Latency = 5 * time.Millisecond })
	var arrived, done sync.WaitGroup
	arrived.Add(3)
	s.OnRequest(func(Request) { arrived.Done(); arrived.Wait() })
	for range 3 {
		done.Go(func() { s.page(Programas) })
	}
	done.Wait()
	s.OnRequest(nil)
	get(s.APIURL, "/planos-acao?pagina=0")
	transactions := decode[bankAnswer](s.statement(s.token(), firstAccount, "2026-06")).Transactions

	stats := s.Stats()
	api := stats.Services[API]
	equal(t, "requests and peaks", []int{api.Requests, api.Peak, stats.Endpoints[Programas].Requests, stats.Services[Bank].Peak}, []int{4, 3, 3, 1})
	equal(t, "statuses", api.ByStatus, map[int]int{200: 3, 422: 1})
	equal(t, "busy", api.Busy >= 20*time.Millisecond && api.SlotUse(3) <= 1, true)
	equal(t, "log", s.Requests()[5], Request{
		Seq: 6, Service: Bank, Endpoint: Extrato, URL: "/serpro/api/bb-gestao-agil/extrato-orgao-controle",
		Items: []string{firstAccount}, Month: "2026-06", Status: 200, Rows: len(transactions),
	})
	s.ResetStats()
	equal(t, "after a reset", len(s.Requests())+len(s.Stats().Services), 0)
}
