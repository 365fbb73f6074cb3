package record_test

import (
	"math/rand/v2"
	"testing"

	"golang.org/x/text/unicode/norm"

	"github.com/minc-etl/minc-etl/internal/record"
)

func TestDecomposerAgreesWithTheLibrary(t *testing.T) {
	dice := rand.New(rand.NewPCG(1, 2))
	for _, form := range []norm.Form{norm.NFD, norm.NFKD} {
		decompose := record.Decomposer(form)
		for range 5000 {
			text := ""
			for range dice.IntN(8) {
				text += []string{"a", string(rune(dice.IntN(0x100))), string(rune(dice.IntN(0x100))), string(rune(dice.IntN(0x400))), "\xc3"}[dice.IntN(5)]
			}
			if got, want := decompose(text), form.String(text); got != want {
				t.Fatalf("%+q gives %+q; want %+q", text, got, want)
			}
		}
	}
}
