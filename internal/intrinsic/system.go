package intrinsic

import "ferry/internal/ir"

// systemRows are the GNU extensions that reach the operating system.
func systemRows() []Procedure {
	const count, realOut = integers | scalar, reals | scalar | out
	path, name := arg{"name", text}, arg{"name", text | out}
	times, fields := arg{"values", reals | vector | out | inout}, arg{"values", integers | vector | out | inout}
	status := arg{"status", integerOut}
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
		{Name: "isatty", class: impureFunction, args: []arg{{"unit", count}}, build: valueOfHelper("ferry_isatty", ir.Bool)},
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

// runFlush flushes every unit, which includes the one asked for.
func runFlush(b *block) { b.add(ir.RuntimeStmt(b.at, "ferry_flush_all")) }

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
