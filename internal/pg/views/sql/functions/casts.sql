-- Casts that give NULL where PostgreSQL's would fail. Each is one expression,
-- which the planner inlines; its first arm is the cheap test that most values pass.
{{range integers}}
CREATE OR REPLACE FUNCTION {{fn .Type}}(v text) RETURNS {{.Type}} LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN CASE
    WHEN octet_length(v) <= {{.SafeDigits}} AND v ~ '^[0-9]+$' THEN v::{{.Type}}
    WHEN octet_length(v) <= 40 AND v ~ '^[-+]?[0-9]+([.]0*)?$' THEN
        CASE WHEN v::numeric BETWEEN {{.Min}} AND {{.Max}} THEN v::numeric::{{.Type}} END
END;
{{end}}
CREATE OR REPLACE FUNCTION {{fn "numeric"}}(v text) RETURNS numeric LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN CASE
    WHEN octet_length(v) > 400 THEN NULL
    WHEN v ~ '^[0-9]+([.][0-9]+)?$' OR v ~ '^[-+]?([0-9]+[.]?[0-9]*|[.][0-9]+)([eE][-+]?[0-9][0-9]?)?$' THEN v::numeric
END;

CREATE OR REPLACE FUNCTION {{fn "boolean"}}(v text) RETURNS boolean LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN CASE WHEN v IN ('true', 'True', 'TRUE') THEN true WHEN v IN ('false', 'False', 'FALSE') THEN false END;

CREATE OR REPLACE FUNCTION {{fn "date"}}(v text) RETURNS date LANGUAGE sql STABLE PARALLEL SAFE
RETURN CASE
    WHEN v ~ '^{{.SafeDay}}$' THEN v::date
    WHEN v ~ '^{{.Day}}({{.Time}}{{.Zone}}?)?$' THEN left(v, 10)::date
END;

CREATE OR REPLACE FUNCTION {{fn "date_dmy"}}(v text) RETURNS date LANGUAGE sql STABLE PARALLEL SAFE
RETURN CASE
    WHEN v ~ '^(0[1-9]|1[0-9]|2[0-8])/(0[1-9]|1[0-2])/20[0-9][0-9]$' THEN to_date(v, 'DD/MM/YYYY')
    WHEN v ~ '^[0-9][0-9]/[0-9][0-9]/[0-9][0-9][0-9][0-9]$' THEN
        {{fn "date"}}(right(v, 4) || '-' || substr(v, 4, 2) || '-' || left(v, 2))
    ELSE {{fn "date"}}(v)
END;

CREATE OR REPLACE FUNCTION {{fn "timestamp"}}(v text) RETURNS timestamp LANGUAGE sql STABLE PARALLEL SAFE
RETURN CASE WHEN octet_length(v) <= 40 AND v ~ '^{{.Day}}({{.Time}}{{.Zone}}?)?$' THEN v::timestamp END;

-- A time with no zone is UTC, whatever the reader's session says.
CREATE OR REPLACE FUNCTION {{fn "timestamptz"}}(v text) RETURNS timestamptz LANGUAGE sql STABLE PARALLEL SAFE
RETURN CASE
    WHEN octet_length(v) > 40 THEN NULL
    WHEN v ~ '^{{.SafeDay}}T([01][0-9]|2[0-3]):[0-5][0-9]:[0-5][0-9][.][0-9]+Z$' OR v ~ '^{{.Day}}{{.Time}}{{.Zone}}$' THEN v::timestamptz
    WHEN v ~ '^{{.Day}}({{.Time}})?$' THEN v::timestamp AT TIME ZONE 'UTC'
END;

-- No pattern recognises JSON, so this one has to try.
CREATE OR REPLACE FUNCTION {{fn "try_jsonb"}}(v text) RETURNS jsonb LANGUAGE plpgsql IMMUTABLE STRICT AS $$
BEGIN
    RETURN v::jsonb;
EXCEPTION WHEN data_exception OR program_limit_exceeded THEN
    RETURN NULL;
END
$$;

CREATE OR REPLACE FUNCTION {{fn "jsonb"}}(v text) RETURNS jsonb LANGUAGE sql IMMUTABLE
RETURN CASE WHEN v = '[]' THEN '[]'::jsonb ELSE {{fn "try_jsonb"}}(v) END;
