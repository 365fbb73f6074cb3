package grid_test

import (
	"errors"
	"math/rand/v2"
	"testing"

	"github.com/minc-etl/minc-etl/internal/workbook"
	"github.com/minc-etl/minc-etl/internal/workbook/internal/grid"
	"github.com/minc-etl/minc-etl/internal/workbook/workbooktest"
)

const width = 4

// fill adds the cells with these numbers, which count along the rows from 0.
func fill(t *testing.T, window int, numbers []int) (workbooktest.Sheet, error) {
	t.Helper()
	var got workbooktest.Recorder
	err := grid.Fill(t.Context(), &got, func(w *grid.Writer) error {
		w.Window = window
		err := w.Sheet("S")
		for i := 0; err == nil && i < len(numbers); i++ {
			n := numbers[i]
			err = w.Add(n/width+1, workbook.Cell{Col: n%width + 1, Kind: workbook.Number, Number: float64(n)})
		}
		return err
	})
	return got.Sheets[0], err
}

func TestLateCellsArePutInOrderOrRefusedButNeverLost(t *testing.T) {
	const cells, window = 600, 64
	refused := 0
	for seed := range uint64(300) {
		random, reach := rand.New(rand.NewPCG(seed, 0)), 1+int(seed%100)
		var numbers []int
		for first := 0; first < cells; first += reach {
			for _, i := range random.Perm(min(reach, cells-first)) {
				if numbers = append(numbers, first+i); random.IntN(50) == 0 {
					numbers = append(numbers, first+i) // the same value twice is harmless
				}
			}
		}
		sheet, err := fill(t, window, numbers)
		if refusal, ok := errors.AsType[*workbook.Refusal](err); ok && refusal.Reason == workbook.Corrompido && reach > window/4 {
			refused++
			continue
		}
		next := 0
		for row, cell := range sheet.Cells() {
			if int(cell.Number) != next || (row-1)*width+cell.Col-1 != next {
				t.Fatalf("seed %d: cell %d is %+v on row %d", seed, next, cell, row)
			}
			next++
		}
		if err != nil || next != cells {
			t.Fatalf("seed %d: %d cells, %v", seed, next, err)
		}
	}
	if refused == 0 {
		t.Error("no cell came too late")
	}
}

func TestMergesAreTidied(t *testing.T) {
	var got workbooktest.Recorder
	err := grid.Fill(t.Context(), &got, func(w *grid.Writer) error {
		return errors.Join(w.Sheet("S"),
			w.Merge(workbook.Range{FirstRow: 1, FirstCol: 1, LastRow: 1, LastCol: 1}),
			w.Merge(workbook.Range{FirstRow: 0, FirstCol: 1, LastRow: 2, LastCol: 1}),
			w.Merge(workbook.Range{FirstRow: 3, FirstCol: 1 << 20, LastRow: 2, LastCol: 2}))
	})
	want := workbook.Range{FirstRow: 2, FirstCol: 2, LastRow: 3, LastCol: workbook.MaxColumns}
	if merges := got.Sheets[0].Merges; err != nil || len(merges) != 1 || merges[0] != want {
		t.Fatalf("got %v, %v", merges, err)
	}
}
