package main

var rows = []row{
	{"`run planilhas --force` on 600 workbooks of about 100 × 25: processor time ÷ inflating them", "SmallWorkbooks read-cpu-s", "SmallWorkbooks inflate-s", 8},
	{"First load of `programas` at a fifth of MinC's size ÷ its floor", "FirstLoad/fifth first-s", "FirstLoad/fifth floor-s", 2},
	{"Movements after a reload that changed nothing: processor time ÷ the first load's", "Movements unchanged-cpu-s", "Movements first-cpu-s", 0.25},
	{"… if the reload shuffled the rows", "Movements shuffled-cpu-s", "Movements first-cpu-s", 0},
	{"… the first load's peak memory", "Movements first-MiB", "", 200},
	{"Every column of the movements' typed view ÷ of its table, as text", "Views raw_gestao_financeira_lancamentos_tipado-s", "Views raw_gestao_financeira_lancamentos_tipado-tables-s", 2},
	{"… of the plans'", "Views plano_acao_minc_tipado-s", "Views plano_acao_minc_tipado-tables-s", 2},
	{"… of the statements'", "Views extrato_bbagil_tipado-s", "Views extrato_bbagil_tipado-tables-s", 2},
	{"… of `contemplado`", "Views contemplado-s", "Views contemplado-tables-s", 1.2},
	{"`status` with the bank's full history ÷ the same with no summaries", "Status summaries-s", "Status tables-s", 0.1},
	{"Reading stored files: two workers ÷ one", "Workers read-2-s", "Workers read-1-s", 0},
	{"Downloading from a slow portal: two workers ÷ one", "Workers download-2-s", "Workers download-1-s", 0},

	// These need -full.
	{"First load of `programas` at MinC's size ÷ its floor", "FirstLoad/whole first-s", "FirstLoad/whole floor-s", 2},
	{"… its peak memory", "FirstLoad/whole first-MiB", "", 500},
	{"… a run with no changes ÷ the first load", "FirstLoad/whole unchanged-s", "FirstLoad/whole first-s", 0.2},
	{"First load of `programas` at ten times MinC's size ÷ at its size", "TenTimes first-s", "FirstLoad/whole first-s", 12},
	{"… its peak memory", "TenTimes first-MiB", "", 500},
	{"The bank's backfill at MinC's size ÷ at a tenth", "History/whole backfill-s", "History/tenth backfill-s", 12},
	{"… its peak memory", "History/whole backfill-MiB", "", 500},
	{"A night of every chain at MinC's size ÷ at a tenth", "History/whole night-s", "History/tenth night-s", 12},
	{"… its peak memory", "History/whole night-MiB", "", 500},
	{"`purge` at MinC's size ÷ at a tenth", "History/whole purge-s", "History/tenth purge-s", 12},
	{"… its peak memory", "History/whole purge-MiB", "", 500},
	{"`replay` at MinC's size ÷ at a tenth", "History/whole replay-s", "History/tenth replay-s", 12},
	{"… its peak memory", "History/whole replay-MiB", "", 500},
	{"A night's time in the week to night 60 ÷ in the week to night 32", "Nights last-night-s", "Nights middle-night-s", 0},
	{"… the database's size", "Nights last-database-MiB", "Nights middle-database-MiB", 0},
	{"… the store's size", "Nights last-store-MiB", "Nights middle-store-MiB", 0},
}
