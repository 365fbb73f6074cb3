-- +goose Up
CREATE TABLE transferegov.execucao (
    id            bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    cadeia        text NOT NULL,
    etapa         text NOT NULL,
    escopo        jsonb NOT NULL DEFAULT '{}',
    iniciada_por  text NOT NULL,
    status        text NOT NULL DEFAULT 'aguardando'
        CHECK (status IN ('aguardando', 'executando', 'ok', 'aviso', 'erro', 'cancelada')),
    rodada        integer NOT NULL DEFAULT 0,
    agendada_para timestamptz,
    criada_em     timestamptz NOT NULL DEFAULT now(),
    iniciada_em   timestamptz,
    terminada_em  timestamptz
);
CREATE UNIQUE INDEX execucao_uma_por_cadeia ON transferegov.execucao (cadeia) WHERE status = 'executando';
CREATE UNIQUE INDEX execucao_uma_por_horario ON transferegov.execucao (etapa, agendada_para);
CREATE INDEX execucao_aberta ON transferegov.execucao (id) WHERE terminada_em IS NULL;

CREATE TABLE transferegov.execucao_etapa (
    id_execucao bigint NOT NULL REFERENCES transferegov.execucao ON DELETE CASCADE,
    etapa       text NOT NULL,
    tarefas     bigint NOT NULL DEFAULT 0,
    concluidas  bigint NOT NULL DEFAULT 0,
    falhas      bigint NOT NULL DEFAULT 0,
    PRIMARY KEY (id_execucao, etapa)
);

CREATE TABLE transferegov.ocorrencia (
    id_execucao   bigint NOT NULL REFERENCES transferegov.execucao ON DELETE CASCADE,
    nivel         text NOT NULL CHECK (nivel IN ('aviso', 'erro')),
    etapa         text NOT NULL,
    item          text NOT NULL,
    mensagem      text NOT NULL,
    tarefa_tipo   text,
    tarefa_args   jsonb,
    repetida_em   bigint,
    registrada_em timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (id_execucao, nivel, etapa, item)
);

CREATE TABLE transferegov.lineage_audit (
    id_execucao    bigint NOT NULL REFERENCES transferegov.execucao ON DELETE CASCADE,
    asset_name     text NOT NULL,
    table_name     text NOT NULL,
    layer          text NOT NULL,
    run_timestamp  timestamptz NOT NULL DEFAULT now(),
    row_count      bigint NOT NULL DEFAULT 0,
    status         text NOT NULL DEFAULT 'ok' CHECK (status IN ('ok', 'warning', 'error')),
    rows_inserted  bigint NOT NULL DEFAULT 0,
    rows_updated   bigint NOT NULL DEFAULT 0,
    rows_unchanged bigint NOT NULL DEFAULT 0,
    rows_removed   bigint NOT NULL DEFAULT 0,
    PRIMARY KEY (id_execucao, asset_name, table_name)
);

CREATE TABLE transferegov.verificacao (
    id_execucao   bigint NOT NULL REFERENCES transferegov.execucao ON DELETE CASCADE,
    nome          text NOT NULL,
    status        text NOT NULL CHECK (status IN ('ok', 'aviso')),
    esperado      text NOT NULL,
    encontrado    text NOT NULL,
    amostra       text[] NOT NULL DEFAULT '{}',
    base          text,
    verificada_em timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (id_execucao, nome)
);
CREATE INDEX ON transferegov.verificacao (nome, id_execucao);

CREATE TABLE transferegov.trabalhador (
    id          text PRIMARY KEY,
    filas       text[] NOT NULL,
    ganchos     jsonb NOT NULL DEFAULT '{}',
    iniciado_em timestamptz NOT NULL DEFAULT now(),
    visto_em    timestamptz NOT NULL DEFAULT now()
);

CREATE TABLE transferegov.servico (
    nome                 text PRIMARY KEY,
    pausado_ate          timestamptz,
    motivo               text,
    pausas_seguidas      integer NOT NULL DEFAULT 0,
    falhando_desde       timestamptz,
    sonda                text,
    pausado_operador_ate timestamptz
);

-- Apart from the runs, so that deleting old ones neither repeats a slot nor loses one.
CREATE TABLE transferegov.agenda (
    etapa      text PRIMARY KEY,
    expressao  text NOT NULL,
    proxima_em timestamptz NOT NULL
);

CREATE TABLE transferegov.pos_execucao (
    id_execucao  bigint NOT NULL REFERENCES transferegov.execucao ON DELETE CASCADE,
    tipo         text NOT NULL CHECK (tipo IN ('comando', 'webhook')),
    programa     text NOT NULL,
    status       text NOT NULL DEFAULT 'aguardando' CHECK (status IN ('aguardando', 'executando', 'ok', 'erro')),
    erro         text NOT NULL DEFAULT '',
    saida        text NOT NULL DEFAULT '',
    iniciada_em  timestamptz,
    terminada_em timestamptz,
    PRIMARY KEY (id_execucao, tipo)
);
