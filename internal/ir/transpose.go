package ir

import (
	"strconv"

	"ferry/internal/source"
)

// BlockSide is the number of rows and of columns that TransposeStmt moves, or 0 if it does not serve elements of this size.
func BlockSide(elemBytes int64) int64 {
	const columnBytes = 32
	if elemBytes != 4 && elemBytes != 8 {
		return 0
	}
	return columnBytes / elemBytes
}

// TransposeStmt transposes a square block in registers. It takes the first element of each matrix, whose
// columns have no gaps, and the bytes from one column to the next.
func TransposeStmt(at source.Span, elemBytes int64, to, toStride, from, fromStride Expr) *CallStmt {
	return RuntimeStmt(at, BlockTransposer(elemBytes), Ask(AddressOf, to), toStride, Ask(AddressOf, from), fromStride)
}

// BlockTransposer names the function that TransposeStmt calls.
func BlockTransposer(elemBytes int64) string {
	return "ferry.transpose_block." + strconv.FormatInt(elemBytes, 10)
}
