package simulator

import (
	"encoding/json"
	"fmt"
	"maps"
	"math/big"
	"reflect"
	"slices"
	"strings"
)

// Row is a stored row, by column name. A NULL is an absent key.
type Row map[string]string

// Table is what one table must hold.
type Table struct {
	Key []string
	// Columns are those whose values the truth knows, sorted. It leaves out times, URLs, and names made safe
	// for the object store.
	Columns []string
	Rows    map[string]Row // by [Table.KeyOf]
}

// KeyOf joins a row's key columns with "|".
func (t *Table) KeyOf(r Row) string {
	parts := make([]string, len(t.Key))
	for i, column := range t.Key {
		parts[i] = r[column]
	}
	return strings.Join(parts, "|")
}

func (t *Table) know(column string) {
	if at, known := slices.BinarySearch(t.Columns, column); !known {
		t.Columns = slices.Insert(t.Columns, at, column)
	}
}

// Diff describes, a line each, how the stored rows differ from the truth in its Columns. It is empty when they agree.
func (t *Table) Diff(stored []Row) []string {
	var lines []string
	seen := map[string]bool{}
	for _, got := range stored {
		key := t.KeyOf(got)
		want, expected := t.Rows[key]
		if !expected || seen[key] {
			lines = append(lines, fmt.Sprintf("row %s: unexpected", key))
			continue
		}
		seen[key] = true
		for _, column := range t.Columns {
			if g, w := got.show(column), want.show(column); g != w && !sameArray(got[column], want[column]) {
				lines = append(lines, fmt.Sprintf("row %s: %s is %s, want %s", key, column, g, w))
			}
		}
	}
	for _, key := range slices.Sorted(maps.Keys(t.Rows)) {
		if !seen[key] {
			lines = append(lines, fmt.Sprintf("row %s: missing", key))
		}
	}
	return lines
}

func (r Row) show(column string) string {
	if value, ok := r[column]; ok {
		return fmt.Sprintf("%q", value)
	}
	return "NULL"
}

// sameArray lets a stored array differ from the source's in spacing and escapes.
func sameArray(a, b string) bool {
	var x, y []any
	return strings.HasPrefix(a, "[") && json.Unmarshal([]byte(a), &x) == nil && json.Unmarshal([]byte(b), &y) == nil &&
		reflect.DeepEqual(x, y)
}

// storedText is a JSON value as a table stores it. It is false for null, and for an object, whose column stays NULL.
func storedText(value json.RawMessage) (string, bool) {
	if len(value) == 0 {
		return "", false
	}
	switch s := string(value); s[0] {
	case 'n', '{':
		return "", false
	case 't', 'f', '[':
		return s, true
	case '"':
		if !strings.Contains(s, `\`) {
			return s[1 : len(s)-1], true
		}
		err := json.Unmarshal(value, &s)
		return strings.ReplaceAll(s, "\x00", ""), err == nil
	default:
		if whole, fraction, _ := strings.Cut(s, "."); !strings.ContainsAny(s, "eE") {
			if strings.Trim(fraction, "0") == "" {
				return whole, true
			}
			return s, true
		}
		n, ok := new(big.Rat).SetString(s)
		if !ok {
			return "", false
		}
		digits, _ := n.FloatPrec()
		return n.FloatString(digits), true
	}
}

// flatten adds an object's fields to r as columns, and makes them known to t even when null.
func (t *Table) flatten(r Row, prefix string, o object) {
	for _, f := range o {
		column := prefix + strings.ToLower(f.name)
		t.know(column)
		if value, ok := storedText(f.value); ok {
			r[column] = value
		} else if nested, err := parseObject(f.value); err == nil {
			t.flatten(r, column+"__", nested)
		}
	}
}
