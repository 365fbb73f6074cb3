-- Every lock is taken before the work, so a deadlock costs little. A reader locks a view and then its copies, and so
-- does this: LOCK would go on to the tables under a view, whereas altering it does not. Writers wait from here on, so
-- the triggers and the filling between them miss no row.
{{range .}}ALTER VIEW IF EXISTS {{.Ident}} RESET (check_option);
{{end}}
{{- range .}}{{range followed .}}LOCK {{.Ident}} IN SHARE ROW EXCLUSIVE MODE;
{{end}}{{end}}
