// Package simulator plays the outside services on one loopback server: TransfereGov's open-data API and
// portal, the token service and BB Gestão Ágil. All its data is invented. Tests, the demo and the benchmarks use it.
//
// Start a preset ([Tiny], [Demo], [MinC], [Backfill]), point the product at it, and compare with the truth:
//
//	sim := simulator.StartTest(t, simulator.Tiny()) // Tiny().Clean() has nothing to warn about
//	// ... load from sim.APIURL, sim.PortalURL, sim.BankURL and sim.TokenURL; a process takes sim.Env() ...
//	want := sim.Truth().Tables[schemas.Plano]
//	for _, difference := range want.Diff(rowsOf(t, schemas.Plano)) { // []Row: NULL is an absent key
//		t.Error(difference)
//	}
//
// [Simulator.Truth] holds every row in memory; at real size, use [Simulator.Counts]. Both come from the world
// alone: this package imports no product code but the table names.
//
// The source can change at any time, and the truth follows:
//
//	err := sim.SetField(simulator.Planos, simulator.PlanState, "situacao_plano_acao", "CONCLUIDO")
//	err = sim.Remove(simulator.Anexos, sim.Keys(simulator.Anexos)[0])
//
// Faults are switched on by [Simulator.Inject], and [Simulator.Stats] counts what was asked:
//
//	sim.Inject(simulator.Fault{Kind: simulator.ServerError, Service: simulator.Portal, Times: 3})
//	sim.Inject(simulator.Fault{Kind: simulator.Forbidden, Service: simulator.Bank, After: 50, For: time.Second})
//	sim.OnRequest(func(r simulator.Request) { /* kill a worker, change a row */ })
//
// Every method is safe for concurrent use, also from the hook.
package simulator
