package device

import (
	"slices"
	"strings"
	"testing"
	"unsafe"

	"ferry/runtime/abi"
	"ferry/runtime/cuda"
	"ferry/runtime/device/sim"
)

func start(settings string) (*Runtime, error) {
	env := map[string]string{}
	for setting := range strings.FieldsSeq(settings) {
		name, value, _ := strings.Cut(setting, "=")
		env[name] = value
	}
	return New(func(name string) string { return env[name] }, nil, GPUs{
		Open: func(cuda.Limits) ([]*cuda.Device, error) { return nil, cuda.ErrAbsent }, HasCode: true,
	})
}

func newThread() *Thread { return &Thread{OMPDevice: abi.DefaultOMPDevice, ACCNumber: -1} }

const three = "FERRY_DEVICE=sim FERRY_SIM_DEVICES=3 "

func TestChoiceOfDevice(t *testing.T) {
	const acc, omp = abi.DefaultACCDevice, abi.DefaultOMPDevice
	tests := []struct {
		settings      string
		device, space int32
		fault         string
	}{
		{"", acc, 0, ""},
		{"FERRY_DEVICE=host ACC_DEVICE_NUM=3 OMP_DEFAULT_DEVICE=3", omp, 0, ""},
		{"FERRY_DEVICE=SIM", omp, 1, ""},
		{"ACC_DEVICE_TYPE=sim", acc, 1, ""},
		{three + "ACC_DEVICE_TYPE=not_host ACC_DEVICE_NUM=2", acc, 3, ""},
		{three + "ACC_DEVICE_TYPE=host", acc, 0, ""},
		{three + "ACC_DEVICE_TYPE=host OMP_DEFAULT_DEVICE=1", omp, 2, ""},
		{three + "OMP_TARGET_OFFLOAD=DISABLED", 1, 0, ""},
		{three + "OMP_TARGET_OFFLOAD=disabled", acc, 1, ""},
		{three, 3, 0, ""},
		{three, abi.InitialDevice, 0, ""},
		{three, 4, 0, "there is no device 4"},
		{three, -2, 0, "there is no device -2"},
		{three + "ACC_DEVICE_NUM=3", acc, 0, "ACC_DEVICE_NUM=3: expected a number from 0 to 2"},
		{"FERRY_DEVICE=sim FERRY_SIM_DEVICES=17", acc, 0, "from 1 to 16"},
		{"FERRY_DEVICE=cuda", acc, 0, "FERRY_DEVICE=cuda: there is no GPU"},
		{"FERRY_DEVICE=gpu", acc, 0, "FERRY_DEVICE=gpu: unknown device"},
		{"ACC_DEVICE_TYPE=nvidia", acc, 0, "ACC_DEVICE_TYPE=nvidia: there is no GPU"},
		{"ACC_DEVICE_TYPE=radeon", acc, 0, "no such device"},
		{"OMP_TARGET_OFFLOAD=mandatory", omp, 0, "mandatory"},
		{"OMP_TARGET_OFFLOAD=mandatory", abi.InitialDevice, 0, ""},
	}
	for _, test := range tests {
		var region abi.Region
		r, err := start(test.settings)
		if err == nil {
			region, err = r.EnterRegion(newThread(), nil, test.device, nil)
		}
		if region.Space != test.space || (err == nil) != (test.fault == "") || err != nil && !strings.Contains(err.Error(), test.fault) {
			t.Errorf("%+v: got space %d and error %v", test, region.Space, err)
		}
	}
}

func TestDeviceCodeStaysInItsSpace(t *testing.T) {
	r, _ := start(three)
	th := newThread()
	th.Space = 2
	items := []abi.Item{{Origin: 64}}
	region, err := r.EnterRegion(th, nil, 0, items)
	if err != nil || region.Space != 2 || items[0].Device != 64 {
		t.Errorf("got %+v, %+v, %v", region, items[0], err)
	}
	r.ExitRegion(&region)
}

func TestSetACCDevice(t *testing.T) {
	r, _ := start(three + "ACC_DEVICE_NUM=1")
	th := newThread()
	steps := []struct {
		number     int
		deviceType abi.ACCDeviceType
		want       int
	}{{2, abi.ACCNotHost, 2}, {0, abi.ACCHost, host}, {-1, abi.ACCDefault, 1}, {0, abi.ACCCurrent, 0}}
	for _, step := range steps {
		if err := r.SetACCNumber(th, step.number, step.deviceType); err != nil || r.accDevice(th) != step.want {
			t.Errorf("%+v: got device %d and error %v", step, r.accDevice(th), err)
		}
	}
	if r.SetACCNumber(newThread(), 3, abi.ACCSim) == nil || r.SetACCType(newThread(), abi.ACCNvidia) == nil {
		t.Error("chose a device that does not exist")
	}
}

func TestCopyRectThroughTwoDevices(t *testing.T) {
	r, _ := start(three)
	address := sim.New(4096).Allocate(4096)
	bytes := unsafe.Slice(*(**byte)(unsafe.Pointer(&address)), 16)
	copy(bytes, "abcdefghijkl....")
	first, second := Place{r.tables[0], r.tables[0].Allocate(12)}, Place{r.tables[1], r.tables[1].Allocate(4)}
	Copy(first, Place{Address: address}, 12)
	box, square := Rect{first, []uintptr{1, 2}, []uintptr{3, 4}}, Rect{second, []uintptr{0, 0}, []uintptr{2, 2}}
	if !CopyRect(square, box, 1, []uintptr{2, 2}) || CopyRect(square, box, 1, []uintptr{2, 3}) {
		t.Error("wrong verdict on a volume")
	}
	Copy(Place{Address: address + 12}, second, 4)
	if !slices.Equal(bytes[12:], []byte("ghkl")) {
		t.Errorf("got %q", bytes[12:])
	}
}

func TestOlderGPUCodeIsRefused(t *testing.T) {
	// An image with no version starts with its number of architectures.
	err := new(Runtime).Launch(nil, &abi.Region{}, &abi.Launch{Image: &abi.Image{Version: 1}})
	if err == nil || !strings.Contains(err.Error(), "compile and link it again") {
		t.Errorf("got %v, want advice to build the program again", err)
	}
}
