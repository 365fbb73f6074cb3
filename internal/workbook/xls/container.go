package xls

import (
	"errors"
	"io"
	"strings"

	"github.com/richardlehane/mscfb"

	"github.com/minc-etl/minc-etl/internal/workbook"
)

// Signature starts a compound file: an .xls, but also a .doc or an encrypted .xlsx.
const Signature = "\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"

// mscfb believes the counts and chains in a file, and keeps in memory what it
// reads while opening. A budget on its reading bounds its memory and its time.
const (
	openingBudget = 8 << 20
	readCost      = 16 // so that following a chain four bytes at a time counts too
)

// Open finds the workbook in a compound file, or takes a bare stream of records.
func Open(file *io.SectionReader) (Reader, error) {
	head := make([]byte, len(Signature))
	if _, err := file.ReadAt(head, 0); err != nil || string(head) != Signature {
		return Reader{io.NewSectionReader(file, 0, file.Size()), file.Size()}, nil // reading it says what is wrong
	}
	metered := &meteredFile{file, openingBudget}
	container, err := mscfb.New(metered)
	if err != nil {
		return Reader{}, damagedContainer()
	}
	metered.budget = 8 * (openingBudget + file.Size())
	streams := map[string]*mscfb.File{}
	for _, entry := range container.File {
		if len(entry.Path) == 0 {
			streams[strings.ToLower(entry.Name)] = entry
		}
	}
	for _, name := range []string{"workbook", "book"} { // a file with both has the newer in the first
		if stream := streams[name]; stream != nil {
			if stream.Size > file.Size() {
				return Reader{}, damagedContainer()
			}
			return Reader{stream, stream.Size}, nil
		}
	}
	if streams["encryptedpackage"] != nil {
		return Reader{}, encrypted()
	}
	return Reader{}, workbook.Refuse(workbook.NaoPlanilha, "the file is an Office document, but not a workbook")
}

func damagedContainer() error {
	return workbook.Refuse(workbook.Corrompido, "the compound file is damaged or cut short")
}

func encrypted() error {
	return workbook.Refuse(workbook.Senha, "the file has a password; ask the recipient for an open copy")
}

type meteredFile struct {
	file   io.ReaderAt
	budget int64
}

var errOverBudget = errors.New("the sectors go round in circles")

func (m *meteredFile) ReadAt(p []byte, offset int64) (int, error) {
	if m.budget -= int64(len(p)) + readCost; m.budget < 0 {
		return 0, errOverBudget
	}
	return m.file.ReadAt(p, offset)
}
