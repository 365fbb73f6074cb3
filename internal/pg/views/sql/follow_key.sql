CREATE OR REPLACE FUNCTION {{.Reader}}() RETURNS bytea LANGUAGE sql STABLE RETURN (SELECT decode(chave, 'hex') FROM {{.Table}});

-- A new key gives every listed person a new id_pessoa. The lock waits for the writers that have read the old one.
CREATE OR REPLACE FUNCTION {{.Function}}() RETURNS trigger LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    key bytea := {{.Reader}}();
BEGIN
    CASE TG_OP
    WHEN 'INSERT', 'UPDATE' THEN PERFORM FROM new_rows;
    WHEN 'DELETE' THEN PERFORM FROM old_rows;
    ELSE FOUND := true;
    END CASE;
    IF FOUND THEN
        {{- range .Copies}}
        LOCK {{.}} IN SHARE ROW EXCLUSIVE MODE;
        UPDATE {{.}} SET id_pessoa = {{fn "id_pessoa"}}(documento_inteiro, key) WHERE documento_valido;
        {{- end}}
    END IF;
    RETURN NULL;
END
$$;
REVOKE EXECUTE ON FUNCTION {{.Reader}}, {{.Function}} FROM PUBLIC;
{{template "follow" .}}
