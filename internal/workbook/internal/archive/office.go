package archive

import (
	"context"
	"net/url"
	"path"
	"strconv"
	"strings"

	"github.com/minc-etl/minc-etl/internal/workbook"
	"github.com/minc-etl/minc-etl/internal/workbook/internal/xmlscan"
)

const (
	maxRelationships  = 20 * workbook.MaxSheets
	maxRelationLength = 2048
)

type relationship struct {
	id   string
	kind string // the last word of its type, which transitional and strict share
	part string
}

// Book finds the parts of an Office package, .xlsx or .xlsb.
type Book struct {
	*Archive
	// Main is the name of the workbook part.
	Main      string
	relations []relationship
}

// MainPart returns the name of an Office package's main part, which need not be
// a workbook, or "" if the zip is no such package.
func (a *Archive) MainPart(ctx context.Context) (string, error) {
	relations, err := a.relationships(ctx, "")
	if err != nil {
		return "", err
	}
	named := ""
	for _, r := range relations {
		if r.kind == "officedocument" {
			named = r.part
		}
	}
	for _, name := range []string{named, "xl/workbook.xml", "xl/workbook.bin"} {
		if name != "" && a.Has(name) {
			return name, nil
		}
	}
	return named, nil
}

// Book reads the relationships of the workbook part.
func (a *Archive) Book(ctx context.Context, main string) (*Book, error) {
	relations, err := a.relationships(ctx, main)
	return &Book{Archive: a, Main: main, relations: relations}, err
}

// Part returns the name of the "styles" or "sharedstrings" part, or "".
func (b *Book) Part(kind string) string {
	for _, r := range b.relations {
		if r.kind == kind && b.Has(r.part) {
			return r.part
		}
	}
	if usual := path.Join(path.Dir(b.Main), kind+path.Ext(b.Main)); b.Has(usual) {
		return usual
	}
	return ""
}

// Sheet returns the part of the sheet with this relationship and position (from
// 1), or "" for a sheet without cells: a chart or a dialog.
func (b *Book) Sheet(id string, position int) (string, error) {
	for _, r := range b.relations {
		if r.id != id {
			continue
		}
		if r.kind == "chartsheet" || r.kind == "dialogsheet" {
			return "", nil
		}
		return r.part, nil
	}
	usual := path.Join(path.Dir(b.Main), "worksheets", "sheet"+strconv.Itoa(position)+path.Ext(b.Main))
	claimed := false
	for _, r := range b.relations {
		claimed = claimed || r.part == usual
	}
	if claimed || !b.Has(usual) {
		return "", workbook.Refuse(workbook.Corrompido, "the part that holds sheet %d is missing", position)
	}
	return usual, nil
}

// relationships lists what a part, or with "" the package, refers to.
func (a *Archive) relationships(ctx context.Context, source string) ([]relationship, error) {
	dir, file := path.Split(source)
	name := dir + "_rels/" + file + ".rels"
	if !a.Has(name) {
		return nil, nil
	}
	var relations []relationship
	err := a.Scan(ctx, name, func(s *xmlscan.Scanner) error {
		for s.Child(1) {
			id, kind, target := string(s.Attr("Id")), string(s.Attr("Type")), string(s.Attr("Target"))
			if len(id)+len(kind)+len(target) > maxRelationLength {
				continue // a long link to the outside, never a part
			}
			if len(relations) == maxRelationships {
				return workbook.Refuse(workbook.Limite, "more than the limit of %d sheets and other parts", maxRelationships)
			}
			relations = append(relations, relationship{id, strings.ToLower(path.Base(kind)), a.resolve(dir, target)})
		}
		return nil
	})
	return relations, err
}

// resolve finds a target that is relative, absolute, or absolute without its slash.
func (a *Archive) resolve(dir, target string) string {
	if target = strings.ReplaceAll(target, `\`, "/"); strings.HasPrefix(target, "/") {
		dir = ""
	}
	unescaped, _ := url.PathUnescape(target)
	for _, name := range []string{dir + target, dir + unescaped, target} {
		if name != dir && a.Has(name) {
			return key(name)
		}
	}
	return key(dir + target)
}
