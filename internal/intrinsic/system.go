package intrinsic

import "ferry/internal/ir"

// systemRows are the GNU extensions that reach the operating system.
func systemRows() []Procedure {
	const count, realOut = integers | scalar, reals | scalar | out
	path, name := arg{"name", text}, arg{"name", text | out}
	times, fields := arg{"values", reals | vector | out | inout}, arg{"values", integers | vector | out | inout}
	status, unit := arg{"status", integerOut}, arg{"unit", count}
	handled := []arg{{"number", count}, {"handler", count | procedures}}
	rows := []Procedure{
		{Name: "exit", class: subroutine, args: []arg{{"status", count | optional}}, run: stopWith("ferry_exit")},
		{Name: "abort", class: subroutine, run: stopWith("ferry_abort")},
		{Name: "flush", class: subroutine, args: []arg{{"unit", count | optional}}, run: runFlush},
		{Name: "sleep", class: subroutine, args: []arg{{"seconds", count}}, run: callHelper("ferry_sleep")},
		{Name: "getarg", class: subroutine, args: []arg{{"pos", count}, {"value", text | out}}, run: callHelper("ferry_getarg")},
		{Name: "getenv", class: subroutine, args: []arg{path, {"value", text | out}}, run: callHelper("ferry_getenv")},
		{Name: "getlog", class: subroutine, args: []arg{{"c", text | out}}, run: callHelper("ferry_getlog")},
		{Name: "perror", class: subroutine, args: []arg{{"string", text}}, run: callHelper("ferry_perror")},
		{Name: "idate", class: subroutine, args: []arg{fields}, check: needsRoom(0, 3), run: callHelper("ferry_idate")},
		{Name: "itime", class: subroutine, args: []arg{fields}, check: needsRoom(0, 3), run: callHelper("ferry_itime")},
		{Name: "fdate", class: subroutine, args: []arg{{"date", text | out}}, run: callHelper("ferry_get_fdate")},
		{Name: "fdate", class: impureFunction, build: valueOfHelper("ferry_fdate", ir.Text(1, 24))},
		{Name: "ctime", class: subroutine, args: []arg{{"time", count | wide}, {"result", text | out}}, run: callHelper("ferry_get_ctime")},
		{Name: "ctime", class: impureFunction, args: []arg{{"time", count | wide}}, build: valueOfHelper("ferry_ctime", ir.Text(1, 24))},
		{Name: "gmtime", class: subroutine, args: []arg{{"time", count | wide}, fields}, check: needsRoom(1, 9), run: callHelper("ferry_gmtime")},
		{Name: "ltime", class: subroutine, args: []arg{{"time", count | wide}, fields}, check: needsRoom(1, 9), run: callHelper("ferry_ltime")},
		{Name: "gerror", class: subroutine, args: []arg{{"result", text | out}}, run: callHelper("ferry_gerror")},
		{Name: "backtrace", class: subroutine, run: callHelper("ferry_backtrace")},
		{Name: "fnum", class: impureFunction, args: []arg{unit}, build: valueOfHelper("ferry_fnum", ir.Int32)},
		{Name: "fseek", class: subroutine, args: []arg{unit, {"offset", count | wide}, {"whence", count}, status}, run: storeHelper("ferry_fseek", ir.Int32)},
		{Name: "signal", class: impureFunction, args: handled, build: setHandler},
		{Name: "signal", class: subroutine, args: append(handled, status), run: func(b *block) { b.give(2, b.saved(ir.Int32, setHandler(b.call))) }},
		{Name: "srand", class: subroutine, args: []arg{{"seed", count}}, run: callHelper("ferry_srand")},
		{Name: "rand", class: impureFunction, args: []arg{{"flag", count | optional}}, build: valueOfHelper("ferry_rand", ir.Real32)},
		{Name: "ran", class: impureFunction, args: []arg{{"flag", count | optional}}, build: valueOfHelper("ferry_rand", ir.Real32)},
		{Name: "irand", class: impureFunction, args: []arg{{"flag", count | optional}}, build: valueOfHelper("ferry_irand", ir.Int32)},
		{Name: "iargc", class: transformational, build: buildArgumentCount},
		{Name: "getpid", class: impureFunction, build: cFunction("getpid")},
		{Name: "getuid", class: impureFunction, build: cFunction("getuid")},
		{Name: "getgid", class: impureFunction, build: cFunction("getgid")},
		{Name: "mclock", class: impureFunction, result: fixedResult(ir.Int32), build: buildClock},
		{Name: "mclock8", class: impureFunction, result: fixedResult(ir.Int64), build: buildClock},
		{Name: "ierrno", class: impureFunction, build: valueOfHelper("ferry_ierrno", ir.Int32)},
		{Name: "malloc", class: impureFunction, args: []arg{{"size", count}}, build: buildMalloc},
		{Name: "free", class: subroutine, args: []arg{{"ptr", count}}, run: runFree},
		{Name: "time", class: impureFunction, result: fixedResult(ir.Int32), build: buildTime},
		{Name: "time8", class: impureFunction, result: fixedResult(ir.Int64), build: buildTime},
		{Name: "secnds", class: impureFunction, args: []arg{{"x", reals | scalar}}, build: valueOfHelper("ferry_secnds", ir.Real32)},
		{Name: "isatty", class: impureFunction, args: []arg{unit}, build: valueOfHelper("ferry_isatty", ir.Bool)},
		{Name: "access", class: impureFunction, args: []arg{path, {"mode", text}}, build: valueOfHelper("ferry_access", ir.Int32)},
		{Name: "second", class: impureFunction, build: func(k *call) ir.Expr { return k.convert(ir.Real32, cpuTime(k)) }},
		{Name: "second", class: subroutine, args: []arg{{"time", realOut}}, run: runCPUTime},
	}
	// These are functions, and also subroutines whose last argument gets the result.
	for _, p := range []Procedure{
		{Name: "etime", args: []arg{times, {"time", realOut}}, check: needsRoom(0, 2)},
		{Name: "dtime", args: []arg{times, {"time", realOut}}, check: needsRoom(0, 2)},
		{Name: "system", args: []arg{{"command", text}, status}},
		{Name: "getcwd", args: []arg{{"c", text | out}, status}},
		{Name: "hostnm", args: []arg{name, status}},
		{Name: "chdir", args: []arg{path, status}},
		{Name: "unlink", args: []arg{{"path", text}, status}},
		{Name: "rename", args: []arg{{"path1", text}, {"path2", text}, status}},
		{Name: "link", args: []arg{{"path1", text}, {"path2", text}, status}},
		{Name: "symlnk", args: []arg{{"path1", text}, {"path2", text}, status}},
		{Name: "stat", args: []arg{path, fields, status}, check: needsRoom(1, longestResult)},
		{Name: "fstat", args: []arg{unit, fields, status}, check: needsRoom(1, longestResult)},
		{Name: "chmod", args: []arg{path, {"mode", text}, status}},
		{Name: "umask", args: []arg{{"mask", count}, {"old", integerOut}}},
		{Name: "kill", args: []arg{{"pid", count}, {"sig", count}, status}},
		{Name: "ftell", args: []arg{unit, {"offset", count | out | wide}}},
		{Name: "fgetc", args: []arg{unit, {"c", text | out}, status}},
		{Name: "fputc", args: []arg{unit, {"c", text}, status}},
		{Name: "fget", args: []arg{{"c", text | out}, status}},
		{Name: "fput", args: []arg{{"c", text}, status}},
		{Name: "lstat", args: []arg{path, fields, status}, check: needsRoom(1, longestResult)},
	} {
		last := len(p.args) - 1
		helper, result := "ferry_"+p.Name, helperType(p.args[last])
		rows = append(rows,
			Procedure{Name: p.Name, class: impureFunction, args: p.args[:last], check: p.check, build: valueOfHelper(helper, result)},
			Procedure{Name: p.Name, class: subroutine, args: p.args, check: p.check, run: storeHelper(helper, result)})
	}
	for i := range rows {
		rows[i].since = extension
	}
	return rows
}

func stopWith(name string) func(*block) {
	return func(b *block) {
		args, _ := b.adapted(len(b.args))
		s := ir.RuntimeStmt(b.at, name, args...)
		s.Call.Iface().Attrs |= ir.NoReturn
		b.add(s)
	}
}

func runFlush(b *block) {
	given := presence(b.args[0])
	b.when(given, func() { b.add(ir.RuntimeStmt(b.at, "ferry_flush_unit", b.convert(ir.Int32, b.args[0]))) })
	b.when(ir.Pick(given, ir.Truth(false), ir.Truth(true)), func() { b.add(ir.RuntimeStmt(b.at, "ferry_flush_all")) })
}

// setHandler takes a procedure, or the integer that stands for SIG_DFL or SIG_IGN.
func setHandler(k *call) ir.Expr {
	var handler ir.Expr = ir.Ask(ir.AddressOf, k.args[1])
	if k.args[1].Type().Category == ir.Integer {
		handler = k.convert(ir.Pointer, k.convert(ir.Int64, k.args[1]))
	}
	return ir.Runtime(k.at, "ferry_set_handler", ir.Int32, k.convert(ir.Int32, k.args[0]), handler)
}

func cFunction(name string) func(*call) ir.Expr {
	return func(k *call) ir.Expr { return ir.Runtime(k.at, name, ir.Int32) }
}

func buildTime(k *call) ir.Expr {
	return k.convert(k.resultType(), ir.Runtime(k.at, "time", ir.Int64, ir.NullAddress()))
}

func buildClock(k *call) ir.Expr {
	return k.convert(k.resultType(), ir.Runtime(k.at, "clock", ir.Int64))
}

func buildMalloc(k *call) ir.Expr {
	return k.convert(ir.Int64, ir.Runtime(k.at, "malloc", ir.Pointer, k.convert(ir.Int64, k.args[0])))
}

func runFree(b *block) { b.add(ir.RuntimeStmt(b.at, "free", b.convert(ir.Pointer, b.args[0]))) }
