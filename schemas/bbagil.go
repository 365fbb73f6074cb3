package schemas

import "slices"

// The bank does not document its JSON types, so its codes and flags stay Text.
var (
	bankAnswerRoot = []Column{
		freeText("errors", "Lista de erros da raiz da resposta do banco, repetida em cada item."),
		freeText("error", "Erro da raiz da resposta do banco, repetido em cada item."),
		source("governmentprogramcode", Text, "Código do programa de governo da conta no BB Gestão Ágil; não é id_programa."),
		source("governmentprogramname", Text, "Nome do programa de governo da conta no BB Gestão Ágil."),
		source("governmentsubprogramcode", Text, "Código do subprograma da conta no BB Gestão Ágil."),
		source("governmentsubprogramname", Text, "Nome do subprograma da conta no BB Gestão Ágil."),
	}
	bankBeneficiary = []Column{
		source("beneficiarybankidentifiercode", Text, "Código do banco da contraparte."),
		source("beneficiarybranchcode", Text, "Agência da contraparte.").personal(PersonalAttribute),
		source("beneficiaryaccountnumber", Text, "Conta da contraparte.").personal(PersonalAttribute),
		source("beneficiarypersontype", BigInt, "Quem é a contraparte: 1 pessoa física, 2 pessoa jurídica.").atLeast("0").atMost("2"),
		source("beneficiarydocumentid", Text, "CPF ou CNPJ da contraparte, sem máscara e sem zeros à esquerda; 0 quando não há.").personal(PersonalDocument),
		source("beneficiaryname", Text, "Nome da contraparte: quem recebeu o débito ou enviou o crédito.").personal(PersonalName),
	}
	bankOrder = []Column{
		source("bankorderpurposecode", Text, "Código da finalidade da ordem bancária."),
		source("bankorderrulecode", Text, "Código da regra do banco aplicada à ordem bancária."),
		freeText("bankorderpurposedescription", "A finalidade da ordem bancária, por extenso."),
	}
	bankExpenses = []Column{
		source("expensescategory", JSON, "Lista JSON das categorias em que o ente classificou a despesa.").personal(PersonalFreeText),
		source("expensesdocuments", JSON, "Lista JSON dos comprovantes que o ente juntou à despesa.").personal(PersonalFreeText),
	}

	bankPlano        = column("id_plano_acao", BigInt, "Plano de ação da conta. Uma conta que serve a dois planos tem suas linhas guardadas em cada um.")
	bankConta        = column("id_plano_acao_dado_bancario", BigInt, "Cadastro da conta no plano de ação.")
	bankAgenciaConta = column("id_agencia_conta", Text, "Agência e conta sem dígitos verificadores (2352-11650); liga aos lançamentos públicos.").like(patternAgenciaConta)
	bankParent       = column("id_transacao_pai", BigInt, "O id, no extrato da mesma conta, da transação em lote.")
	bankFrom         = column("periodo_inicial", Date, "Primeiro dia do mês consultado.")
	bankTo           = column("periodo_final", Date, "Último dia do mês consultado.")
	bankDocumented   = source("attachedexpensedocumentindicator", Text, "Indicador de que o ente juntou comprovante à despesa.")
	bankCategory     = source("expensecategorycode", Text, "Código da categoria em que o ente classificou a despesa.")
	bankStatus       = column("status", Text, "Desfecho da consulta; a que deu erro é repetida na execução seguinte.").oneOf("ok", "sem_dados", "erro")
	bankMessage      = column("mensagem_erro", Text, "Causa do erro, ou o aviso do banco, como o de conta inválida.").personal(PersonalFreeText)
	bankAskedAt      = column("consultado_em", TimestampTZ, "Quando o banco foi consultado (ISO 8601, UTC); nulo no que veio do Airflow.")
)

// Extrato holds the bank's statements of the plans' accounts.
var Extrato = &Table{
	Schema: SchemaBBAgil, Name: "extrato_bbagil", Kind: KindBank,
	Description: "Extratos das contas dos planos de ação no BB Gestão Ágil, uma transação por linha, com a contraparte identificada.",
	Key:         []string{"id_plano_acao", "id_plano_acao_dado_bancario", "id"},
	Columns: slices.Concat(bankAnswerRoot, []Column{
		bankPlano,
		idProgramaDoPlano,
		column("codigo_programa", BigInt, "Código público do programa no TransfereGov."),
		column("nome_programa", Text, "Nome do programa no TransfereGov."),
		bankConta,
		bankAgenciaConta,
		codIBGE,
		bankFrom,
		bankTo,
		source("id", BigInt, "Contador da transação dentro da conta; repete-se entre contas."),
		day("bookingdate", "Dia em que o banco lançou a transação.").dayFirst(),
		source("orderindex", BigInt, "Posição da transação na ordem do extrato."),
		day("valuedate", "Dia em que a transação teve efeito no saldo.").dayFirst(),
		source("referencenumber", Text, "Número de documento dado pelo banco."),
		source("value", Numeric, "Valor da transação; o sentido está em creditdebitindicator.").in(unitReais),
		source("accountbalance", Numeric, "Saldo da conta após a transação; quase sempre nulo.").in(unitReais),
		source("descriptioncode", Text, "Código do histórico da transação."),
		freeText("descriptionname", "Histórico da transação; distingue pagamentos de aplicações e resgates."),
		source("descriptionbatchnumber", Text, "Número do lote do histórico no banco."),
		source("creditdebitindicator", Text, "C para entrada na conta, D para saída.").oneOf("C", "D"),
	}, bankBeneficiary, []Column{
		source("pendingexpenseconciliation", Text, "O que o banco informa como pendente de conciliação na despesa."),
		bankDocumented,
		bankCategory,
		source("expenseidentificationstatus", Text, "Situação da identificação da despesa pelo ente."),
		source("subtransactionquantity", BigInt, "Quantos pagamentos a transação reúne; acima de 0, eles estão em subtransacao_bbagil.").in("subtransações").atLeast("0"),
	}, bankOrder, bankExpenses),
}

// SubtransacaoBB holds the payments within the statements' batches.
var SubtransacaoBB = &Table{
	Schema: SchemaBBAgil, Name: "subtransacao_bbagil", Kind: KindBank,
	Description: "Pagamentos que compõem as transações em lote dos extratos, um por linha. Somá-los ao extrato conta o dinheiro duas vezes.",
	Key:         []string{"id_plano_acao", "id_plano_acao_dado_bancario", "id_transacao_pai", "id"},
	Columns: slices.Concat(bankAnswerRoot, []Column{
		bankPlano,
		bankParent,
		idProgramaDoPlano,
		bankConta,
		bankAgenciaConta,
		codIBGE,
		source("id", BigInt, "Contador do pagamento dentro da transação em lote; repete-se entre lotes."),
		source("codesubtransactionstate", Text, "Código do estado da subtransação no banco."),
		source("paymentstatus", Text, "Situação do pagamento, como o banco a codifica."),
		day("paymentdate", "Dia do pagamento.").dayFirst(),
		source("value", Numeric, "Valor do pagamento; só foi pago se subtransactionaccountabilityname é Pago.").in(unitReais),
	}, bankBeneficiary, []Column{
		bankDocumented,
		bankCategory,
		source("subtransactionaccountabilityindicator", Text, "Código da situação do pagamento para a prestação de contas."),
		source("subtransactionaccountabilityname", Text, "Situação do pagamento para a prestação de contas; Pago marca o que de fato saiu da conta."),
	}, bankOrder, []Column{
		source("expensesequentialnumber", Text, "Número sequencial da despesa no BB Gestão Ágil."),
	}, bankExpenses),
}

// ControleExtrato holds a checkpoint for each account and month asked.
var ControleExtrato = &Table{
	Schema: SchemaBBAgil, Name: "controle_extracao_bbagil_extrato", Kind: KindBankControl,
	Description: "Meses já pedidos ao banco, um por conta e mês, com o desfecho. Distingue o mês sem movimento do mês não consultado.",
	Key:         []string{"id_plano_acao", "id_plano_acao_dado_bancario", "periodo_inicial", "periodo_final"},
	Columns: []Column{
		bankPlano,
		bankConta,
		bankFrom,
		bankTo,
		bankStatus,
		column("qtd_transacoes", BigInt, "Quantas transações o banco devolveu para o mês.").in("transações").atLeast("0"),
		bankMessage,
		bankAskedAt,
		column("conta_consultada", Text, "Agência e conta que foram pedidas, sem zeros à esquerda; nulo no que veio do Airflow.").like(patternAgenciaConta),
	},
}

// ControleSubtransacoes holds a checkpoint for each batch asked.
var ControleSubtransacoes = &Table{
	Schema: SchemaBBAgil, Name: "controle_extracao_bbagil_subtransacoes", Kind: KindBankControl,
	Description: "Transações em lote cujos pagamentos já foram pedidos ao banco, uma por linha, com o desfecho.",
	Key:         []string{"id_plano_acao", "id_plano_acao_dado_bancario", "id_transacao_pai"},
	Columns: []Column{
		bankPlano,
		bankConta,
		bankParent,
		bankStatus,
		column("qtd_subtransacoes", BigInt, "Quantos pagamentos o banco devolveu para o lote.").in("subtransações").atLeast("0"),
		bankMessage,
		bankAskedAt,
	},
}
