package simulator

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"runtime"
	"testing"
)

func BenchmarkWorld(b *testing.B) {
	for _, factor := range []float64{1, 10} {
		b.Run(fmt.Sprint("x", factor), func(b *testing.B) {
			var sim *Simulator
			for b.Loop() {
				sim = must(New(MinC(factor)))
			}
			var mem runtime.MemStats
			runtime.GC()
			runtime.ReadMemStats(&mem)
			b.ReportMetric(float64(mem.HeapAlloc)/(1<<20), "MiB-held")
			runtime.KeepAlive(sim)
		})
	}
}

func BenchmarkPageOf1000(b *testing.B) {
	sim := must(New(Backfill(1)))
	for _, e := range []Endpoint{Planos, Lancamentos, Subtransacoes} {
		b.Run(string(e), func(b *testing.B) {
			for n := 0; b.Loop(); n++ {
				url := fmt.Sprint(APIPath, "/", e, "?tamanho_da_pagina=1000&pagina=", 1+n%20)
				sim.ServeHTTP(&httptest.ResponseRecorder{}, httptest.NewRequest(http.MethodGet, url, nil))
			}
		})
	}
}
