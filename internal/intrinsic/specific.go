package intrinsic

import (
	"ferry/internal/diag"
	"ferry/internal/ir"
)

// The types of the arguments of specific names.
const (
	plainInteger  = integers | defaultKind
	plainReal     = reals | defaultKind
	plainComplex  = complexes | defaultKind
	doubleReal    = reals | doubleKind
	doubleComplex = complexes | doubleKind
)

// specificRows are the names that stand for a generic function on one type (F2018 16.8), and other aliases.
func specificRows() []Procedure {
	rows := make([]Procedure, 0, 128)
	add := func(since diag.Std, passable bool, is trait, keywords []string, names ...string) {
		var args []arg
		for i, keyword := range keywords {
			if args = append(args, arg{keyword, is}); i > 0 {
				args[i].trait |= like | mixed
			}
			if keyword == "a3" {
				args[i].trait |= optional | repeats
			}
		}
		for i := 0; i < len(names); i += 2 {
			p := Procedure{Name: names[i], generic: names[i+1], class: elemental, since: since, args: args}
			if passable {
				p.passed = is
			}
			rows = append(rows, p)
		}
	}
	a, x, z := []string{"a"}, []string{"x"}, []string{"z"}
	ab, ap, xy, yx, list := []string{"a", "b"}, []string{"a", "p"}, []string{"x", "y"}, []string{"y", "x"}, []string{"a1", "a2", "a3"}

	// Each specific name is followed by its generic one.
	add(diag.F95, true, plainInteger, a, "iabs", "abs")
	add(diag.F95, true, plainInteger, ab, "isign", "sign")
	add(diag.F95, true, plainInteger, xy, "idim", "dim")
	add(diag.F95, true, plainReal, x, "alog", "log", "alog10", "log10")
	add(diag.F95, true, plainReal, ap, "amod", "mod")
	add(diag.F95, true, plainComplex, a, "cabs", "abs")
	add(diag.F95, true, plainComplex, x, "csqrt", "sqrt", "cexp", "exp", "clog", "log", "csin", "sin", "ccos", "cos")
	add(diag.F95, true, doubleReal, a, "dabs", "abs", "dint", "aint", "dnint", "anint", "idnint", "nint")
	add(diag.F95, true, doubleReal, x, "dsqrt", "sqrt", "dexp", "exp", "dlog", "log", "dlog10", "log10",
		"dsin", "sin", "dcos", "cos", "dtan", "tan", "dasin", "asin", "dacos", "acos", "datan", "atan",
		"dsinh", "sinh", "dcosh", "cosh", "dtanh", "tanh")
	add(diag.F95, true, doubleReal, ab, "dsign", "sign")
	add(diag.F95, true, doubleReal, ap, "dmod", "mod")
	add(diag.F95, true, doubleReal, xy, "ddim", "dim")
	add(diag.F95, true, doubleReal, yx, "datan2", "atan2")
	add(diag.F95, false, plainInteger, a, "float", "real")
	add(diag.F95, false, plainReal, a, "ifix", "int")
	add(diag.F95, false, doubleReal, a, "idint", "int")
	add(diag.F95, false, reals, a, "sngl", "real")
	add(diag.F95, false, plainInteger, list, "max0", "max", "min0", "min", "amax0", "max", "amin0", "min")
	add(diag.F95, false, plainReal, list, "amax1", "max", "amin1", "min", "max1", "max", "min1", "min")
	add(diag.F95, false, doubleReal, list, "dmax1", "max", "dmin1", "min")

	add(extension, true, doubleComplex, a, "cdabs", "abs", "zabs", "abs")
	add(extension, true, doubleComplex, z, "dconjg", "conjg", "dimag", "aimag")
	add(extension, true, doubleComplex, x, "cdsqrt", "sqrt", "zsqrt", "sqrt", "cdexp", "exp", "zexp", "exp",
		"cdlog", "log", "zlog", "log", "cdsin", "sin", "zsin", "sin", "cdcos", "cos", "zcos", "cos")
	add(extension, true, doubleReal, x, "dasinh", "asinh", "dacosh", "acosh", "datanh", "atanh", "derf", "erf", "derfc", "erfc")
	add(extension, false, doubleReal, x, "dgamma", "gamma", "dlgama", "log_gamma", "dcotan", "cotan",
		"dbesj0", "bessel_j0", "dbesj1", "bessel_j1", "dbesy0", "bessel_y0", "dbesy1", "bessel_y1",
		"dsind", "sind", "dcosd", "cosd", "dtand", "tand", "dasind", "asind", "dacosd", "acosd", "datand", "atand")
	add(extension, false, doubleReal, yx, "datan2d", "atan2d")
	add(extension, false, reals, x, "algama", "log_gamma", "lgamma", "log_gamma",
		"besj0", "bessel_j0", "besj1", "bessel_j1", "besy0", "bessel_y0", "besy1", "bessel_y1")
	add(extension, false, integers, a, "dfloat", "dble")
	add(extension, false, doubleComplex, a, "dreal", "dble")
	add(extension, false, complexes, z, "imag", "aimag", "imagpart", "aimag", "realpart", "real")
	add(extension, false, characters, []string{"string"}, "lnblnk", "len_trim")

	conversions := map[string]func(*call) ir.Type{"amax0": realResult, "amin0": realResult, "max1": integerResult, "min1": integerResult}
	for i := range rows {
		rows[i].result = conversions[rows[i].Name]
	}
	order, shifted := []arg{{"n", integers}, {"x", reals}}, []arg{{"i", integers}, {"shift", integers}}
	return append(rows,
		Procedure{Name: "besjn", since: extension, args: order, generic: "bessel_jn"},
		Procedure{Name: "besyn", since: extension, args: order, generic: "bessel_yn"},
		Procedure{Name: "dbesjn", since: extension, args: order, generic: "bessel_jn"},
		Procedure{Name: "dbesyn", since: extension, args: order, generic: "bessel_yn"},
		Procedure{Name: "lshift", since: extension, args: shifted, generic: "shiftl"},
		Procedure{Name: "rshift", since: extension, args: shifted, generic: "shifta"})
}
