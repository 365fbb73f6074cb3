package schemas

// Agenda holds each schedule's next slot.
var Agenda = &Table{
	Schema: SchemaTransferegov, Name: "agenda", Kind: KindOwn,
	Description: "Próximo horário de cada etapa agendada. Um horário no passado foi perdido, e corre quando um processo subir.",
	Key:         []string{"etapa"},
	Columns: []Column{
		column("etapa", Text, "Etapa pela qual a execução agendada começa."),
		column("expressao", Text, "Expressão cron da configuração, no fuso de São Paulo."),
		column("proxima_em", TimestampTZ, "Quando a próxima execução é devida."),
	},
}

// PosExecucao holds what follows a run: its command and its call of the webhook.
var PosExecucao = &Table{
	Schema: SchemaTransferegov, Name: "pos_execucao", Kind: KindOwn,
	Description: "O que se segue a uma execução: o comando configurado, se ela não falhou, e o aviso ao webhook, se algo falhou.",
	Key:         []string{"id_execucao", "tipo"},
	Columns: []Column{
		idExecucao,
		column("tipo", Text, "O que se segue à execução.").oneOf("comando", "webhook"),
		column("programa", Text, "Programa que o comando chama, sem os argumentos; vazio no webhook."),
		column("status", Text, "Andamento ou desfecho; não altera o da execução.").oneOf("aguardando", "executando", "ok", "erro"),
		column("erro", Text, "Por que falhou; vazio se não falhou."),
		column("saida", Text, "Final do que o comando escreveu, sem os segredos da configuração.").personal(PersonalFreeText),
		column("iniciada_em", TimestampTZ, "Início da última tentativa."),
		column("terminada_em", TimestampTZ, "Quando terminou; nulo enquanto aguarda ou corre."),
	},
}
