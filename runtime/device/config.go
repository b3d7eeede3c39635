package device

import (
	"fmt"
	"strconv"
	"strings"

	"ferry/runtime/abi"
	"ferry/runtime/cuda"
)

// An offload is a value of OMP_TARGET_OFFLOAD.
type offload int

const (
	offloadDefault offload = iota
	offloadMandatory
	offloadDisabled
)

var offloads = map[string]offload{
	"": offloadDefault, "default": offloadDefault, "mandatory": offloadMandatory, "disabled": offloadDisabled,
}

// typeNames spells the device types as ACC_DEVICE_TYPE and acc_device_* do.
var typeNames = map[abi.ACCDeviceType]string{
	abi.ACCDefault: "default", abi.ACCHost: "host", abi.ACCNotHost: "not_host",
	abi.ACCNvidia: "nvidia", abi.ACCRadeon: "radeon", abi.ACCSim: "sim",
}

// A config is what the environment asks for.
type config struct {
	kind      abi.ACCDeviceType // of all the devices but the host
	devices   int
	gpus      []*cuda.Device
	accType   abi.ACCDeviceType
	accNumber int
	ompDevice int
	offload   offload
}

// An environment looks up variables and keeps the first complaint about one.
type environment struct {
	get func(string) string
	err error
}

func (e *environment) word(name string) string {
	return strings.ToLower(strings.TrimSpace(e.get(name)))
}

func (e *environment) reject(name, reason string) {
	if e.err == nil {
		e.err = fmt.Errorf("%s=%s: %s", name, e.get(name), reason)
	}
}

func (e *environment) number(name string, fallback, least, most int) int {
	if e.word(name) == "" {
		return fallback
	}
	n, err := strconv.Atoi(e.word(name))
	if err != nil || n < least || n > most {
		e.reject(name, fmt.Sprintf("expected a number from %d to %d", least, most))
		return fallback
	}
	return n
}

func (e *environment) accType() abi.ACCDeviceType {
	word := e.word("ACC_DEVICE_TYPE")
	for deviceType, name := range typeNames {
		if name == word {
			return deviceType
		}
	}
	if word != "" {
		e.reject("ACC_DEVICE_TYPE", "expected host, nvidia, sim, not_host or default")
	}
	return abi.ACCDefault
}

func readConfig(getenv func(string) string, gpus GPUs) (config, error) {
	env := environment{get: getenv}
	c := config{accType: env.accType()}
	switch name := env.word("FERRY_DEVICE"); {
	case name == "sim", name == "" && c.accType == abi.ACCSim:
		c.kind, c.devices = abi.ACCSim, env.number("FERRY_SIM_DEVICES", 1, 1, abi.MaxSpaces-1)
	case name == "cuda":
		c.openGPUs(&env, gpus, "FERRY_DEVICE")
	case name == "" && c.accType == abi.ACCNvidia:
		c.openGPUs(&env, gpus, "ACC_DEVICE_TYPE")
	case name == "" && gpus.HasCode:
		c.openGPUs(&env, gpus, "")
	case name != "" && name != "host":
		env.reject("FERRY_DEVICE", "unknown device; expected host, sim or cuda")
	}
	if c.accType = c.concrete(c.accType); c.count(c.accType) == 0 {
		env.reject("ACC_DEVICE_TYPE", "there is no such device; "+howToGetOne)
	}
	if c.accType != abi.ACCHost {
		c.accNumber = env.number("ACC_DEVICE_NUM", 0, 0, c.devices-1)
	}
	var known bool
	if c.offload, known = offloads[env.word("OMP_TARGET_OFFLOAD")]; !known {
		env.reject("OMP_TARGET_OFFLOAD", "expected mandatory, disabled or default")
	}
	if c.devices > 0 {
		c.ompDevice = env.number("OMP_DEFAULT_DEVICE", 0, int(abi.InitialDevice), c.devices)
	}
	return c, env.err
}

const howToGetOne = "FERRY_DEVICE=sim gives a simulated one"

// concrete turns the types that stand for another into that one.
func (c *config) concrete(deviceType abi.ACCDeviceType) abi.ACCDeviceType {
	switch {
	case c.devices > 0 && (deviceType == abi.ACCDefault || deviceType == abi.ACCNotHost):
		return c.kind
	case deviceType == abi.ACCDefault:
		return abi.ACCHost
	}
	return deviceType
}

// count returns the number of devices of a concrete type.
func (c *config) count(deviceType abi.ACCDeviceType) int {
	if deviceType == abi.ACCHost {
		return 1
	}
	if deviceType == c.kind {
		return c.devices
	}
	return 0
}
