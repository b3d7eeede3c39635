package driver

import (
	"io"
	"testing"
	"unsafe"

	"ferry/tests/fakecuda/machine"
)

const kernels = `.version 8.0
.target sm_80
.address_size 64
.entry increment(.param .u64 p) .maxntid 64 {
	.reg .b64 %p;
	ld.param.u64 %p, [p];
	red.add.u32 [%p], 1;
}`

func newDriver() *Driver {
	return &Driver{Config: Config{
		Devices: 2, Capability: 90, Capacity: 1 << 20, Memory: machine.NewMemory(1<<40, 1<<30), Complaints: io.Discard,
	}}
}

// A bench is a context with a kernel and a zeroed word for it.
type bench struct {
	*Context
	kernel Handle
	word   uint64
}

func newBench(t *testing.T) *bench {
	d := newDriver()
	d.Init(0)
	b := &bench{Context: d.contexts[0]}
	module, log, _ := b.LoadModule(kernels)
	if log != "" {
		t.Fatal(log)
	}
	b.kernel, _ = b.Kernel(module, "increment")
	b.word, _ = b.Allocate(4)
	b.Fill(b.word, 0, 4, 0)
	b.Synchronize()
	return b
}

func (b *bench) increment(address uint64, threads int, stream Handle) Result {
	param := unsafe.Pointer(&address)
	return b.Launch(b.kernel, machine.Launch{Grid: machine.Dim{1, 1, 1}, Block: machine.Dim{threads, 1, 1}}, stream, &param)
}

func (b *bench) read(stream Handle) byte {
	var value [1]byte
	b.Read(value[:], b.word, stream)
	b.SynchronizeStream(stream)
	return value[0]
}

func expect[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

func TestInitAndContextComeFirst(t *testing.T) {
	d := newDriver()
	expect(t, "before cuInit", d.In(0, (*Context).Synchronize), NotInitialized)
	d.Init(0)
	expect(t, "with no context", d.In(0, (*Context).Synchronize), InvalidContext)
	expect(t, "with one", d.In(d.Retain(1), (*Context).Synchronize), Success)
	expect(t, "a third device", d.CheckDevice(2), InvalidDevice)
}

func TestStreamOrder(t *testing.T) {
	b := newBench(t)
	first, _ := b.NewStream(0)
	second, _ := b.NewStream(0)
	apart, _ := b.NewStream(1)
	b.increment(b.word, 1, first)
	expect(t, "another stream", b.read(second), 0)
	event := b.NewEvent(true)
	b.RecordEvent(event, first)
	b.increment(b.word, 2, first)
	b.WaitForEvent(second, event)
	expect(t, "after the event", b.read(second), 1)
	b.increment(b.word, 4, apart)
	expect(t, "the default stream", b.read(0), 3)
	b.Synchronize()
	expect(t, "after all", b.read(0), 7)
}

func TestHostMemoryIsReadLate(t *testing.T) {
	b := newBench(t)
	host := []byte{1}
	b.Write(b.word, host, 0)
	host[0] = 2
	expect(t, "the value", b.read(0), 2)
}

func TestMisuse(t *testing.T) {
	b := newBench(t)
	other := &bench{Context: b.contexts[1], kernel: b.kernel}
	expect(t, "too many threads", b.increment(b.word, 65, 0), InvalidValue)
	expect(t, "another context's kernel", other.increment(b.word, 1, 0), InvalidHandle)
	expect(t, "another device's memory", other.Fill(b.word, 0, 4, 0), InvalidValue)
	expect(t, "past the end", b.Fill(b.word, 0, 5, 0), InvalidValue)
	expect(t, "a device address as the host's", b.CheckHost(b.word), InvalidValue)
	_, r := b.Allocate(2 << 20)
	expect(t, "too much memory", r, OutOfMemory)
}

func TestFaultsComeLateAndStay(t *testing.T) {
	b := newBench(t)
	expect(t, "the launch", b.increment(b.word, 1, 0), Success)
	b.Free(b.word)
	expect(t, "the wait", b.Synchronize(), IllegalAddress)
	expect(t, "a later call", b.In(b.Retain(0), func(*Context) Result { return Success }), IllegalAddress)
	expect(t, "the other device", b.In(b.Retain(1), (*Context).Synchronize), Success)
}
