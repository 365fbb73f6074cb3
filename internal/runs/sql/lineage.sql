INSERT INTO {{.LineageAudit}} AS l
    (id_execucao, asset_name, table_name, layer, rows_inserted, rows_updated, rows_unchanged, rows_removed, row_count)
VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $5::bigint + $6::bigint + $7::bigint)
ON CONFLICT (id_execucao, asset_name, table_name) DO UPDATE SET
    rows_inserted  = l.rows_inserted + excluded.rows_inserted,
    rows_updated   = l.rows_updated + excluded.rows_updated,
    rows_unchanged = l.rows_unchanged + excluded.rows_unchanged,
    rows_removed   = l.rows_removed + excluded.rows_removed,
    row_count      = l.row_count + excluded.row_count
