package jobs_test

import (
	"testing"

	"github.com/minc-etl/minc-etl/internal/pipelinetest"
	"github.com/minc-etl/minc-etl/internal/runs"
	"github.com/minc-etl/minc-etl/internal/simulator"
	"github.com/minc-etl/minc-etl/schemas"
)

func TestBankLoads(t *testing.T) {
	e := pipelinetest.New(t, simulator.Tiny())
	e.Load(runs.Programas)
	e.Load(runs.Movimentacoes)
	t.Logf("%+v", e.Load(runs.BBAgil))
	e.ExpectTruth(schemas.Lancamento, schemas.Subtransacao, schemas.Extrato, schemas.SubtransacaoBB)
}
