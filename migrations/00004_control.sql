-- +goose Up
CREATE TABLE transferegov.registro_removido (
    id          bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    tabela      text NOT NULL,
    chave       text NOT NULL,
    registro    jsonb NOT NULL,
    id_execucao bigint NOT NULL,
    removido_em timestamptz NOT NULL DEFAULT now()
);
CREATE INDEX ON transferegov.registro_removido (tabela, chave);

CREATE TABLE transferegov.registro_ausente (
    tabela        text NOT NULL,
    chave         text NOT NULL,
    ausente_desde timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (tabela, chave)
);

CREATE TABLE transferegov.total_fonte (
    id_execucao bigint NOT NULL REFERENCES transferegov.execucao ON DELETE CASCADE,
    tabela      text NOT NULL,
    assunto     text NOT NULL,
    na_fonte    bigint NOT NULL,
    armazenados bigint NOT NULL,
    PRIMARY KEY (id_execucao, tabela, assunto)
);

CREATE TABLE transferegov.resposta_arquivada (
    tipo         text NOT NULL,
    assunto      text NOT NULL,
    hash         text NOT NULL,
    arquivada_em timestamptz NOT NULL,
    PRIMARY KEY (tipo, assunto)
);

CREATE TABLE transferegov.controle_listagem (
    id_relatorio_gestao text PRIMARY KEY,
    id_execucao         bigint NOT NULL,
    qtd_anexos          integer NOT NULL,
    listado_em          timestamptz
);
CREATE INDEX ON transferegov.controle_listagem (id_execucao);

CREATE TABLE transferegov.controle_pagina (
    id_execucao         bigint NOT NULL REFERENCES transferegov.execucao ON DELETE CASCADE,
    entidade            text NOT NULL,
    passada             integer NOT NULL,
    pagina              integer NOT NULL,
    total_itens         bigint NOT NULL,
    total_paginas       integer NOT NULL,
    fonte_atualizada_em text,
    chaves              text[] NOT NULL,
    PRIMARY KEY (id_execucao, entidade, passada, pagina)
);

CREATE TABLE relatorio_gestao.controle_anexo (
    id_anexo        text PRIMARY KEY,
    status          text NOT NULL DEFAULT 'pendente'
        CHECK (status IN ('pendente', 'extraido', 'sem_registros', 'sem_tabela', 'recusado', 'erro')),
    motivo          text,
    detalhe         text,
    formato         text,
    tamanho         bigint,
    hash_arquivo    text,
    versao_extrator text,
    politica        text,
    id_programa     text,
    baixar          boolean NOT NULL DEFAULT false,
    falhas_seguidas integer NOT NULL DEFAULT 0,
    id_execucao     bigint,
    atualizado_em   timestamptz NOT NULL DEFAULT now()
);

CREATE TABLE relatorio_gestao.controle_aba (
    id_anexo           text NOT NULL,
    indice_aba         integer NOT NULL,
    aba_origem         text NOT NULL,
    tabela_origem      text,
    roteada_por        text,
    linhas_lidas       integer NOT NULL,
    linhas_carregadas  integer NOT NULL,
    linhas_descartadas integer NOT NULL,
    descartes          jsonb NOT NULL DEFAULT '{}',
    total_declarado    numeric,
    total_registros    numeric,
    PRIMARY KEY (id_anexo, indice_aba),
    CHECK (linhas_lidas = linhas_carregadas + linhas_descartadas)
);

CREATE TABLE relatorio_gestao.linha_descartada (
    id_anexo     text NOT NULL,
    indice_aba   integer NOT NULL,
    aba_origem   text NOT NULL,
    linha_fisica integer NOT NULL,
    motivo       text NOT NULL,
    celulas      jsonb NOT NULL,
    PRIMARY KEY (id_anexo, indice_aba, linha_fisica)
);
