package record

import (
	"strconv"
	"strings"
)

// maxExponent is past anything a float holds; a larger one is left as written
// rather than expanded into megabytes of zeros.
const maxExponent = 400

// plainNumber rewrites a JSON number without an exponent or an all-zero
// fraction, moving digits and never rounding.
func plainNumber(number string) string {
	if !strings.ContainsAny(number, ".eE") {
		return number
	}
	digits, negative := strings.CutPrefix(number, "-")
	exponent := 0
	if at := strings.IndexAny(digits, "eE"); at >= 0 {
		var err error
		if exponent, err = strconv.Atoi(digits[at+1:]); err != nil || exponent > maxExponent || exponent < -maxExponent {
			return number
		}
		digits = digits[:at]
	}
	whole, fraction, _ := strings.Cut(digits, ".")
	if exponent != 0 {
		point := len(whole) + exponent
		all := strings.Repeat("0", max(1-point, 0)) + whole + fraction + strings.Repeat("0", max(exponent-len(fraction), 0))
		point = max(point, 1)
		whole, fraction = strings.TrimLeft(all[:point-1], "0")+all[point-1:point], all[point:]
	}
	if strings.Trim(fraction, "0") != "" {
		whole += "." + fraction
	}
	if negative && whole != "0" {
		return "-" + whole
	}
	return whole
}
