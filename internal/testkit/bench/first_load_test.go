package bench

import (
	"testing"
	"time"

	"github.com/minc-etl/minc-etl/internal/simulator"
	"github.com/minc-etl/minc-etl/internal/testkit/pipelinetest"
)

// BenchmarkFirstLoad times a first load and a run with no changes, and then the
// bare loops that make up the first one's floor.
func BenchmarkFirstLoad(b *testing.B) {
	b.Run("fifth", func(b *testing.B) { loadBesideFloor(b, minc(0.2)) })
	b.Run("whole", func(b *testing.B) {
		skipUnlessFull(b)
		loadBesideFloor(b, minc(1))
	})
}

func loadBesideFloor(b *testing.B, world simulator.Config) {
	world = withoutMoney(world)
	world.LogRequests = true
	i := install(b, world)
	m := loadTwice(i)
	bare := measureBareLoops(b, i.Env, i.Sim.Requests()[:int(m["requests"])])
	m["fetch-s"], m["store-s"], m["inflate-s"], m["copy-s"] = bare.fetch.Seconds(), bare.store.Seconds(), bare.inflate.Seconds(), bare.copy.Seconds()
	m["floor-s"] = bare.floor().Seconds()
	m.report(b)
}

// BenchmarkTenTimes is [BenchmarkFirstLoad] at ten times the size, without the floor.
func BenchmarkTenTimes(b *testing.B) {
	skipUnlessFull(b)
	loadTwice(install(b, withoutMoney(minc(10)))).report(b)
}

func loadTwice(i installation) metrics {
	m := metrics{}
	m.add("first", i.run("run", "programas"))
	for _, service := range i.Sim.Stats().Services {
		m["requests"] += float64(service.Requests)
	}
	m["rows"] = float64(i.expectCounts(pipelinetest.ChainTables()...))
	m.add("unchanged", i.run("run", "programas"))
	return m
}

// BenchmarkSlots reports how busy the permitted request slots are, from a
// service's first request to its last, when every answer takes 200 ms.
func BenchmarkSlots(b *testing.B) {
	skipUnlessFull(b)
	world, few := withoutMoney(minc(1)), minc(0.04) // all the plans, but at this pace all the reports would take half an hour
	world.Reports, world.Attachments, world.Workbooks, world.CSVs, world.Refused = few.Reports, few.Attachments, few.Workbooks, few.CSVs, few.Refused
	world.Latency = 200 * time.Millisecond
	i := install(b, world)
	i.run("run", "programas")
	services := i.Sim.Stats().Services
	metrics{
		"api-%":    100 * services[simulator.API].SlotUse(i.Config.Transferegov.APIConcurrency),
		"portal-%": 100 * services[simulator.Portal].SlotUse(i.Config.Transferegov.PortalConcurrency),
	}.report(b)
}
