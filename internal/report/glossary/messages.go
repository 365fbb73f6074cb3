package glossary

import (
	"regexp"
	"strings"
)

const (
	tellTheTeam = "Avise a equipe de dados, com o detalhe técnico."
	askedAgain  = "A próxima execução consulta de novo; se persistir, avise a equipe de dados."
	repeatIt    = "Repita as falhas; se falhar de novo, avise a equipe de dados."
	repeatLater = "Repita as falhas mais tarde; a próxima execução também as pede."
)

// messages words the notes of a run, which are stored in English, by the first of these phrases that one has.
var messages = []struct{ phrase, meaning, advice string }{
	{"cancelled or deleted in the queue", "Tarefas foram canceladas ou apagadas na fila antes de terminar.", "Execute de novo."},
	{"no such plan", "Não há plano carregado com esse número.", "Confira o número."},
	{"no bank account of it", "O plano não tem conta bancária carregada.", "Confira o número do plano, ou carregue as contas."},
	{"is not a number, so the bank", "A agência ou a conta cadastrada não é um número, e o banco não pode ser consultado.", "Peça ao ente que corrija o cadastro no TransfereGov."},
	{"check the account in TransfereGov", "O banco diz que a conta é inválida.", "Confira a conta no TransfereGov."},
	{"so the statements of", "A conta mudou de cadastro ou de plano, e os extratos antigos foram retirados.", "Confira a conta no TransfereGov."},
	{"public movements show", "O banco lista menos lançamentos do que as movimentações públicas.", askedAgain},
	{"the statement announces", "Um lote de pagamentos veio com outro número de itens que o anunciado.", askedAgain},
	{"runs in a row found them gone", "Linhas foram retiradas, porque a fonte deixou de trazê-las em execuções seguidas.", "Veja quais em Mudanças."},
	{"no longer lists", "A fonte deixou de listar algo que já estava carregado, e que foi mantido.", askedAgain},
	{"the source lists n", "A fonte deixou de listar algo que já estava carregado, e que foi mantido.", askedAgain},
	{"the portal lists no attachments", "O portal não listou anexos, e pode estar fora do ar.", askedAgain},
	{"sends a new field", "A fonte passou a enviar um campo novo, que virou coluna.", nothingToDo},
	{"no longer sends this field", "A fonte deixou de enviar um campo, e a coluna ficou vazia.", tellTheTeam},
	{"evidence of territory", "O nome, a UF e o código IBGE de algum plano não concordam.", "Confira o cadastro do ente no TransfereGov."},
	{"belongs to no policy", "O programa não pertence a nenhuma política configurada.", tellTheTeam},
	{"has no such program", "O TransfereGov não conhece este programa.", tellTheTeam},
	{"relatorio.ajustes", "Um ajuste de leitura configurado não serve para este arquivo.", tellTheTeam},
	{"settings differ", "Os processos de carga têm configurações diferentes.", tellTheTeam},
	{"is stored; ", "O que a execução pediu ainda não foi carregado.", "Confira os números, ou execute antes a etapa Programas."},
	{"the portal lists nothing for", "O portal não listou anexos que sabidamente existem, e pode estar fora do ar.", repeatLater},
	{"never downloaded", "O arquivo, ou sua edição mais nova, nunca foi baixado.", askedAgain},
	{"changed while it was being listed", "A fonte foi atualizada no meio da leitura.", repeatIt},
	{"the source counts", "A fonte enviou menos linhas, ou outras, do que diz ter.", repeatIt},
	{"the API ignored the filter", "A fonte enviou linhas que não foram pedidas.", tellTheTeam},
	{"to two rows", "A fonte deu o mesmo número a dois registros, e só um foi carregado.", askedAgain},
	{"one id to different transactions", "O banco deu o mesmo número a lançamentos diferentes, e nem todos foram carregados.", tellTheTeam},
	{"workers died while reading", "O arquivo derrubou os processos que tentaram lê-lo.", tellTheTeam},
	{"internal error", "Houve um erro no próprio minc-etl.", tellTheTeam},
}

// causes words the other failures, by the first of these that their message matches.
var causes = []struct {
	pattern         *regexp.Regexp
	meaning, advice string
}{
	{regexp.MustCompile(`storing the file|object store|stored copy|storage\.|TMPDIR`), "O armazenamento de arquivos falhou.", tellTheTeam},
	{regexp.MustCompile(`bbagil\.client_id|answered 401`), "As credenciais de acesso faltam, ou foram recusadas.", tellTheTeam},
	{regexp.MustCompile(`answered (403|429)`), "A fonte bloqueou as consultas por algum tempo.", repeatLater},
	{regexp.MustCompile(`answered 5\d\d|gave up on|silent for|connection re|no such host|timeout|with HTML`), "A fonte estava fora do ar, ou não respondeu a tempo.", repeatLater},
	{regexp.MustCompile(`answered 4\d\d`), "A fonte recusou a consulta, ou não tem o que foi pedido.", repeatIt},
	{regexp.MustCompile(`the answer|base64|the portal (sent|does not send)|EOF`), "A resposta da fonte veio incompleta ou ilegível.", repeatIt},
}

// Message words a run's failure or warning.
func Message(failure bool, message string) Term {
	if reason, refused := strings.CutPrefix(message, "refused as "); refused {
		reason, _, _ = strings.Cut(reason, ":")
		term := Files.Of(reason)
		return Term{Meaning: "O arquivo foi recusado. " + term.Meaning, Advice: term.Advice}
	}
	for _, m := range messages {
		if strings.Contains(message, m.phrase) {
			return Term{Meaning: m.meaning, Advice: m.advice}
		}
	}
	if !failure {
		return Term{Meaning: "O item foi carregado com uma ressalva.", Advice: tellTheTeam}
	}
	for _, cause := range causes {
		if cause.pattern.MatchString(message) {
			return Term{Meaning: cause.meaning, Advice: cause.advice}
		}
	}
	return Term{Meaning: "Não foi possível carregar este item.", Advice: repeatIt}
}

const seeFiles = "Baixe em Arquivos a planilha do que pedir a cada ente."

// checks are the quality checks, each by what it finds when it fails.
var checks = Terms{
	"planilhas_pendentes":       {Title: "Planilhas ainda não lidas", Advice: "Repita as falhas, ou aguarde a próxima execução."},
	"planilhas_recusadas":       {Title: "Planilhas recusadas", Advice: seeFiles},
	"abas_sem_rota":             {Title: "Abas fora do modelo", Advice: seeFiles},
	"listas_com_alerta":         {Title: "Listas com alerta", Advice: seeFiles},
	"arquivos_repetidos":        {Title: "Arquivos anexados mais de uma vez", Advice: "Nada a fazer: só um deles conta."},
	"totais_das_abas":           {Title: "Abas cujo total não confere", Advice: Alerts["total_diverge"].Advice},
	"pagamentos_acima_do_plano": {Title: "Planos que listam mais do que o seu valor", Advice: Alerts["acima_do_repasse"].Advice},
	"listas_acima_do_repasse":   {Title: "Planos que listam muito mais do que o repasse", Advice: Alerts["acima_do_repasse"].Advice},
	"contas_inutilizaveis":      {Title: "Contas sem agência ou número", Advice: "Peça ao ente que corrija o cadastro no TransfereGov."},
	"contas_recusadas":          {Title: "Contas que o banco diz serem inválidas", Advice: "Confira a conta no TransfereGov."},
	"extratos_e_lancamentos":    {Title: "Meses em que o extrato difere dos lançamentos públicos", Advice: askedAgain},
	"planos_ausentes":           {Title: "Planos que a fonte deixou de listar", Advice: "Confira no TransfereGov se foram excluídos; aqui eles continuam."},
	"territorio":                {Title: "Planos cujo território não concorda", Advice: "Confira o cadastro do ente no TransfereGov."},
	"totais_da_fonte":           {Title: "Listagens com total diferente do da fonte", Advice: askedAgain},
	"subtransacoes_anunciadas":  {Title: "Pagamentos em lote com menos itens do que anunciam", Advice: askedAgain},
	"anexos_listados":           {Title: "Relatórios com outro número de anexos que o do portal", Advice: askedAgain},
	"programas":                 {Title: "Programas ausentes ou sem política", Advice: tellTheTeam},
	"linhas_lidas":              {Title: "Arquivos cujas linhas não fecham", Advice: tellTheTeam},
	"encolhimento":              {Title: "Tabelas que perderam muitas linhas", Advice: "Veja em Mudanças o que saiu, e avise a equipe de dados."},
	"parquet":                   {Title: "Arquivos exportados que diferem das tabelas", Advice: tellTheTeam},
	"copias_tipadas":            {Title: "Visões que não têm as linhas das suas tabelas", Advice: tellTheTeam},
	"orfaos":                    {Title: "Linhas sem o registro a que pertencem", Advice: tellTheTeam},
	"soma_dos_movimentos":       {Title: "Contas cujos movimentos não fecham com a fonte", Advice: tellTheTeam},
	"vinculos":                  {Title: "Vínculos indevidos na conciliação", Advice: tellTheTeam},
	"descricoes_desconhecidas":  {Title: "Lançamentos de histórico desconhecido", Advice: tellTheTeam},
}

// Check words a quality check.
func Check(name string) Term {
	if table, is := strings.CutPrefix(name, "contrato_"); is {
		return Term{Title: "Valores fora do esperado em " + table, Advice: tellTheTeam}
	}
	if term, known := checks[name]; known {
		return term
	}
	return Term{Title: name, Advice: tellTheTeam}
}
