package driver

import (
	"cmp"
	"sync"

	"ferry/internal/split"
)

// partSizes has the bytes of LLVM text that repay starting another process. At -O3 LLVM sees each file whole.
var partSizes = map[string]int{"-O0": 200 << 10, "-O1": 32 << 10, "-O2": 32 << 10}

// makeCode turns LLVM text into an object or assembly. A large object is made in parts, on as many cores as are free.
func (b *build) makeCode(text []byte) ([]byte, error) {
	parts := [][]byte{text}
	if size := partSizes[b.level]; size > 0 && b.goal != goalAssembly && len(b.clangFlags) == 0 {
		parts = split.Text(text, size, b.compile.Optimize)
	}
	queue := make(chan int, len(parts))
	for i := range parts {
		queue <- i
	}
	close(queue)
	problems := make([]error, len(parts))
	var workers sync.WaitGroup
	for range min(len(parts), cap(b.cores)) {
		workers.Go(func() {
			for i := range queue {
				var warnings []byte
				parts[i], warnings, problems[i] = b.pool.Compile(parts[i])
				b.print(string(warnings))
			}
		})
	}
	workers.Wait()
	if err := cmp.Or(problems...); err != nil {
		return nil, err
	}
	return split.Join(parts)
}
