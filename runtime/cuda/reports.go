package cuda

import (
	"fmt"
	"sync"
	"sync/atomic"
	"unsafe"

	"ferry/runtime/abi"
	"ferry/runtime/device/memory"
)

const (
	// outputBytes is the room for what kernels print between two waits.
	outputBytes  = 16 << 20
	reportsBytes = unsafe.Sizeof(abi.Reports{})
	reportBytes  = unsafe.Sizeof(abi.Report{})
)

// reports is the host's side of abi.Reports. The memory is the host's, so it outlasts a failed kernel.
type reports struct {
	sync.Mutex
	pinned
	record     atomic.Pointer[abi.Reports] // nil until a module needs it
	replayed   uintptr                     // bytes of output
	unfinished map[int64][]byte            // the plans of statements whose last piece is still to come
}

// openReports returns the device's address of the record. The caller holds the lock on code.
func (q *queue) openReports() uintptr {
	r := &q.reports
	if r.host == 0 {
		r.pinned, r.unfinished = q.pin(reportsBytes+outputBytes), map[int64][]byte{}
		clear(memory.Bytes(r.host, reportsBytes+outputBytes))
		record := (*abi.Reports)(memory.Pointer(r.host))
		record.Capacity = outputBytes
		r.record.Store(record)
	}
	return r.device
}

// contents returns the place and the text that follow a report, and its whole size.
func contents(report *abi.Report) (site *abi.Site, text []byte, size uintptr) {
	data := unsafe.Slice((*byte)(unsafe.Add(unsafe.Pointer(report), reportBytes)), report.FileBytes+report.TextBytes)
	if report.FileBytes > 0 {
		site = &abi.Site{File: &terminated(string(data[:report.FileBytes]))[0], Line: report.Line, Col: report.Col}
	}
	return site, data[report.FileBytes:], reportBytes + alignUp(uintptr(len(data)), wordBytes)
}

// replay carries out the output statements that kernels have finished.
func (q *queue) replay() {
	r := &q.reports
	record := r.record.Load()
	if record == nil || atomic.LoadInt64(&record.Used) == 0 {
		return
	}
	r.Lock()
	defer r.Unlock()
	idle := q.busy.Load() == 0 // Asked later, a kernel could print and end in between.
	output, used := r.host+reportsBytes, uintptr(atomic.LoadInt64(&record.Used))
	for r.replayed+reportBytes <= min(used, outputBytes) {
		report := (*abi.Report)(memory.Pointer(output + r.replayed))
		kind := abi.ReportKind(atomic.LoadInt32((*int32)(&report.Kind)))
		if kind == abi.ReportNone {
			break
		}
		site, text, size := contents(report)
		statement, last := report.Words[0], report.Words[1] == 1
		if r.replayed += size; kind == abi.ReportWarning {
			q.host.Warn(site, string(text))
			continue
		}
		if r.unfinished[statement] = append(r.unfinished[statement], text...); last {
			q.host.Print(site, r.unfinished[statement])
			delete(r.unfinished, statement)
		}
	}
	if !idle {
		return
	}
	if used > outputBytes {
		q.host.Warn(q.latestKernel.Load(), fmt.Sprintf("kernels printed more than %d MB at once, and the rest is lost", outputBytes>>20))
	}
	clear(memory.Bytes(output, min(used, outputBytes)))
	clear(r.unfinished)
	record.Used, r.replayed = 0, 0
}

// stopIfEnded ends the program if a kernel failed because it stopped.
func (q *queue) stopIfEnded() {
	if record := q.reports.record.Load(); record != nil && record.Ended != 0 && record.Ending.Kind != abi.ReportNone {
		site, text, _ := contents(&record.Ending)
		q.host.Stop(site, &record.Ending, string(text))
	}
}
