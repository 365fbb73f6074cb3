-- A silver view is its table's typed copy.
SELECT * FROM {{copyOf (index .Sources 0)}} WHERE {{template "guard" .}}
