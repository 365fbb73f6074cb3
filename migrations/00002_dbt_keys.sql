-- +goose Up
CREATE INDEX IF NOT EXISTS plano_acao_minc_id_programa_idx ON transferegov.plano_acao_minc (id_programa);
CREATE INDEX IF NOT EXISTS plano_acao_minc_cod_ibge_idx ON transferegov.plano_acao_minc (cod_ibge);
CREATE INDEX IF NOT EXISTS plano_acao_meta_minc_id_plano_acao_idx ON transferegov.plano_acao_meta_minc (id_plano_acao);
CREATE INDEX IF NOT EXISTS plano_acao_meta_minc_id_programa_idx ON transferegov.plano_acao_meta_minc (id_programa);
CREATE INDEX IF NOT EXISTS plano_acao_meta_minc_cod_ibge_idx ON transferegov.plano_acao_meta_minc (cod_ibge);
CREATE INDEX IF NOT EXISTS plano_acao_dado_bancario_minc_id_plano_acao_idx ON transferegov.plano_acao_dado_bancario_minc (id_plano_acao);
CREATE INDEX IF NOT EXISTS plano_acao_dado_bancario_minc_id_agencia_conta_idx ON transferegov.plano_acao_dado_bancario_minc (id_agencia_conta);
CREATE INDEX IF NOT EXISTS plano_acao_dado_bancario_minc_id_programa_idx ON transferegov.plano_acao_dado_bancario_minc (id_programa);
CREATE INDEX IF NOT EXISTS plano_acao_dado_bancario_minc_cod_ibge_idx ON transferegov.plano_acao_dado_bancario_minc (cod_ibge);
CREATE INDEX IF NOT EXISTS relatorios_gestao_id_plano_acao_idx ON transferegov.relatorios_gestao (id_plano_acao);
CREATE INDEX IF NOT EXISTS anexos_relatorios_id_relatorio_gestao_idx ON transferegov.anexos_relatorios (id_relatorio_gestao);
CREATE INDEX IF NOT EXISTS lancamentos_id_agencia_conta_idx ON transferegov.raw_gestao_financeira_lancamentos (id_agencia_conta);
CREATE INDEX IF NOT EXISTS subtransacoes_id_lancamento_gestao_financeira_idx ON transferegov.raw_gestao_financeira_subtransacoes (id_lancamento_gestao_financeira);

-- The keys of the bank tables already start with id_plano_acao.
CREATE INDEX IF NOT EXISTS extrato_bbagil_id_plano_acao_dado_bancario_idx ON bbagil.extrato_bbagil (id_plano_acao_dado_bancario);
CREATE INDEX IF NOT EXISTS extrato_bbagil_id_agencia_conta_idx ON bbagil.extrato_bbagil (id_agencia_conta);
CREATE INDEX IF NOT EXISTS extrato_bbagil_id_programa_idx ON bbagil.extrato_bbagil (id_programa);
CREATE INDEX IF NOT EXISTS extrato_bbagil_cod_ibge_idx ON bbagil.extrato_bbagil (cod_ibge);
CREATE INDEX IF NOT EXISTS subtransacao_bbagil_id_plano_acao_dado_bancario_idx ON bbagil.subtransacao_bbagil (id_plano_acao_dado_bancario);
CREATE INDEX IF NOT EXISTS subtransacao_bbagil_id_agencia_conta_idx ON bbagil.subtransacao_bbagil (id_agencia_conta);
CREATE INDEX IF NOT EXISTS subtransacao_bbagil_id_programa_idx ON bbagil.subtransacao_bbagil (id_programa);
CREATE INDEX IF NOT EXISTS subtransacao_bbagil_cod_ibge_idx ON bbagil.subtransacao_bbagil (cod_ibge);
CREATE INDEX IF NOT EXISTS controle_extrato_id_plano_acao_dado_bancario_idx ON bbagil.controle_extracao_bbagil_extrato (id_plano_acao_dado_bancario);
CREATE INDEX IF NOT EXISTS controle_subtransacoes_id_plano_acao_dado_bancario_idx ON bbagil.controle_extracao_bbagil_subtransacoes (id_plano_acao_dado_bancario);

-- Only the column by which rows are replaced: each further index slows COPY.
CREATE INDEX IF NOT EXISTS planilha_editais_lpg_id_anexo_idx ON relatorio_gestao.planilha_editais_lpg (id_anexo);
CREATE INDEX IF NOT EXISTS planilha_contemplados_lpg_id_anexo_idx ON relatorio_gestao.planilha_contemplados_lpg (id_anexo);
CREATE INDEX IF NOT EXISTS planilha_dados_lpg_id_anexo_idx ON relatorio_gestao.planilha_dados_lpg (id_anexo);
CREATE INDEX IF NOT EXISTS planilha_editais_pnab_ciclo_1_id_anexo_idx ON relatorio_gestao.planilha_editais_pnab_ciclo_1 (id_anexo);
CREATE INDEX IF NOT EXISTS planilha_contemplados_pnab_ciclo_1_id_anexo_idx ON relatorio_gestao.planilha_contemplados_pnab_ciclo_1 (id_anexo);
CREATE INDEX IF NOT EXISTS planilha_dados_pnab_ciclo_1_id_anexo_idx ON relatorio_gestao.planilha_dados_pnab_ciclo_1 (id_anexo);

-- NOT VALID binds new rows only, so the orphans of an adopted database stay.
ALTER TABLE transferegov.plano_acao_minc ADD CONSTRAINT plano_acao_minc_id_programa_fk
    FOREIGN KEY (id_programa) REFERENCES transferegov.programa_minc (id_programa) NOT VALID;
ALTER TABLE transferegov.plano_acao_meta_minc ADD CONSTRAINT plano_acao_meta_minc_id_plano_acao_fk
    FOREIGN KEY (id_plano_acao) REFERENCES transferegov.plano_acao_minc (id_plano_acao) NOT VALID;
ALTER TABLE transferegov.plano_acao_dado_bancario_minc ADD CONSTRAINT plano_acao_dado_bancario_minc_id_plano_acao_fk
    FOREIGN KEY (id_plano_acao) REFERENCES transferegov.plano_acao_minc (id_plano_acao) NOT VALID;
ALTER TABLE transferegov.relatorios_gestao ADD CONSTRAINT relatorios_gestao_id_plano_acao_fk
    FOREIGN KEY (id_plano_acao) REFERENCES transferegov.plano_acao_minc (id_plano_acao) NOT VALID;
ALTER TABLE transferegov.anexos_relatorios ADD CONSTRAINT anexos_relatorios_id_relatorio_gestao_fk
    FOREIGN KEY (id_relatorio_gestao) REFERENCES transferegov.relatorios_gestao (id_relatorio_gestao) NOT VALID;

-- The API gives a state its capital's code, which would make the state's plan the city's.
ALTER TABLE transferegov.plano_acao_minc ADD CONSTRAINT estado_sem_codigo_de_municipio
    CHECK (tipo_ente <> 'ESTADO' OR (cod_ibge !~ '[0-9]{7}' AND cod_ibge_municipio !~ '[0-9]{7}')) NOT VALID;

-- +goose StatementBegin
DO $$
DECLARE
    pending record;
BEGIN
    FOR pending IN SELECT * FROM (VALUES
        ('plano_acao_minc', 'plano_acao_minc_id_programa_fk'),
        ('plano_acao_meta_minc', 'plano_acao_meta_minc_id_plano_acao_fk'),
        ('plano_acao_dado_bancario_minc', 'plano_acao_dado_bancario_minc_id_plano_acao_fk'),
        ('relatorios_gestao', 'relatorios_gestao_id_plano_acao_fk'),
        ('anexos_relatorios', 'anexos_relatorios_id_relatorio_gestao_fk'),
        ('plano_acao_minc', 'estado_sem_codigo_de_municipio')
    ) AS constraints (table_name, name) LOOP
        BEGIN
            EXECUTE format('ALTER TABLE transferegov.%I VALIDATE CONSTRAINT %I', pending.table_name, pending.name);
        EXCEPTION WHEN foreign_key_violation OR check_violation THEN
            NULL; -- older rows break it, so it stays NOT VALID
        END;
    END LOOP;
END
$$;
-- +goose StatementEnd
