package schemas

// Relatorio holds the management reports of the configured types.
var Relatorio = &Table{
	Schema: SchemaTransferegov, Name: "relatorios_gestao", Kind: KindAPI,
	Description: "Relatórios de gestão, com que o ente presta contas de um plano de ação. Só os tipos configurados são guardados (por padrão, FINAL).",
	Key:         []string{"id_relatorio_gestao"},
	Parent:      Plano,
	Columns: []Column{
		source("id_relatorio_gestao", BigInt, "Identificador do relatório no TransfereGov; é por ele que os anexos são listados."),
		day("data_relatorio_gestao", "Dia do registro do relatório."),
		source("data_e_hora_relatorio_gestao", Timestamp, "Dia e hora do registro do relatório; a fonte não informa o fuso."),
		source("tipo_relatorio_gestao", Text, "Se presta contas de parte da execução ou de toda ela.").oneOf("PARCIAL", "FINAL"),
		source("situacao_relatorio_gestao", Text, "Fase da análise. Relatórios em elaboração e rejeitados também são guardados.").
			oneOf("EM_ELABORACAO", "ENVIADO_ANALISE_CONSELHO", "ENVIADO_ANALISE", "EM_COMPLEMENTACAO", "ANALISE_CONCLUIDA_CONSELHO", "ANALISE_CONCLUIDA", "REJEITADO"),
		money("valor_executado_relatorio_gestao", "Quanto o ente declara ter executado; pode ser zero mesmo havendo pagamentos."),
		source("valor_pendente_relatorio_gestao", Numeric, "Quanto o ente declara que falta executar.").in(unitReais),
		freeText("resultados_alcancados_metas_relatorio_gestao", "Relato do ente sobre o que alcançou em cada meta."),
		freeText("descritivo_relatorio_gestao", "Relato geral do ente sobre a execução."),
		freeText("contrapartida_relatorio_gestao", "Relato do ente sobre as contrapartidas dos beneficiários."),
		freeText("endereco_eletronico_publicidade_acoes_relatorio_gestao", "Onde o ente publicou as ações; é texto livre, nem sempre um endereço."),
		source("declaracao_conformidade_relatorio_gestao", Boolean, "Se o ente marcou a declaração de conformidade."),
		source("id_plano_acao", BigInt, "Plano de ação de que o relatório presta contas."),
		dtIngest,
	},
}

// Anexo holds the portal's listing of each report's attachments.
var Anexo = &Table{
	Schema: SchemaTransferegov, Name: "anexos_relatorios", Kind: KindAPI,
	Description: "Arquivos anexados aos relatórios de gestão, como o portal os lista, um por linha. Só as planilhas são baixadas.",
	Key:         []string{"id"},
	Parent:      Relatorio,
	Columns: []Column{
		source("versao", Text, "Versão do anexo no portal; quando muda, o arquivo é baixado de novo."),
		source("auditlogin", Text, "Login de auditoria do portal, não documentado; tratado como pessoal porque o login gov.br é o CPF.").personal(PersonalDocument),
		source("id", BigInt, "Identificador do anexo no portal; nas demais tabelas chama-se id_anexo."),
		freeText("nome", "Nome do arquivo como foi enviado; a extensão decide se ele é baixado."),
		freeText("descricao", "Descrição escrita por quem anexou."),
		source("arquivo", Text, "Sempre nula: a listagem não traz o conteúdo. Veja caminho_minio.").alwaysNull(),
		source("arquivocontenttype", Text, "Sempre nula: a listagem não traz o tipo do conteúdo.").alwaysNull(),
		source("tamanho", BigInt, "Sempre nula: a listagem não traz o tamanho, que fica em controle_anexo após o download.").in(unitBytes).alwaysNull(),
		source("situacao", Text, "Situação do anexo no portal; só foi vista nula."),
		nested("tipoanexo"),
		source("tipoanexoid", Text, "Referência do portal ao tipo do anexo; não documentada."),
		source("inadministrativo", Text, "Indicador de anexo administrativo; não documentado pelo portal."),
		column("id_relatorio_gestao", BigInt, "Relatório de gestão em cuja listagem o anexo veio."),
		dtIngest,
		source("tipoanexo__versao", Text, "Versão do cadastro do tipo de anexo, e não do arquivo."),
		source("tipoanexo__auditlogin", Text, "Login de auditoria do cadastro do tipo de anexo; tratado como pessoal porque o login gov.br é o CPF.").personal(PersonalDocument),
		source("tipoanexo__statusedicao", Text, "Estado de edição do tipo de anexo; não documentado pelo portal."),
		source("tipoanexo__id", Text, "Identificador do tipo de anexo; nulo quando o anexo não tem tipo."),
		source("tipoanexo__nome", Text, "Categoria escolhida por quem anexou; não garante o que o arquivo contém."),
		source("tipoanexo__funcionalidade", Text, "Parte do portal a que o tipo de anexo se aplica; não documentada."),
		source("tipoanexo__indicadorobrigatoriedade", Text, "Indicador de que o tipo de anexo é exigido; não documentado pelo portal."),
		source("tipoanexo__idprograma", Text, "Programa para o qual o tipo de anexo foi cadastrado."),
		source("tipoanexo__utilizado", Text, "Indicador de que o tipo de anexo está em uso; não documentado pelo portal."),
		column("caminho_minio", Text, "Onde o arquivo está guardado, como bucket/chave; nulo enquanto não foi baixado.").personal(PersonalFreeText),
	},
}
