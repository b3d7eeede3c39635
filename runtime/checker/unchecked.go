package checker

import (
	"cmp"
	"maps"
	"slices"

	"ferry/runtime/abi"
)

// An exposure is storage that unchecked code may know the address of. It lasts while its first byte is in the state abi.Exposed.
type exposure struct {
	address uintptr
	bytes   int64 // or abi.UnknownBytes
}

func (e exposure) compare(o exposure) int {
	return cmp.Or(cmp.Compare(e.address, o.address), cmp.Compare(o.bytes, e.bytes))
}

// Expose notes that any unchecked code may write some storage, from now until it is freed.
func (c *Checker) Expose(address uintptr, bytes int64) {
	c.lock()
	defer c.mu.Unlock()
	c.globals.Epoch.Add(1)
	if bytes == abi.AllMemory {
		c.globals.AllExposed = 1
		return
	}
	c.shadow.update(spanAt(address, 1), 0, abi.Exposed)
	if bytes > 0 {
		c.shadow.update(spanAt(address+uintptr(bytes)-1, 1), 0, abi.Exposed)
	}
	c.exposures[exposure{address, bytes}] = true
}

// Unknown allows for whatever unchecked code may have written, and returns the end of that.
func (c *Checker) Unknown(site *abi.Site, address uintptr, bytes int64) uintptr {
	c.lock()
	defer c.mu.Unlock()
	switch {
	case bytes == abi.AllMemory, bytes == abi.ExposedMemory && c.globals.AllExposed != 0:
		c.forgiveAll(site)
	case bytes == abi.ExposedMemory:
		c.forgiveExposed(site)
	default:
		s := c.extent(address, bytes)
		c.forgive(s, site)
		return s.hi
	}
	return address + 1
}

// forgiveExposed drops the exposures that have ended, and those within another, of which a loop over columns leaves many.
func (c *Checker) forgiveExposed(site *abi.Site) {
	var covered uintptr
	for _, e := range slices.SortedFunc(maps.Keys(c.exposures), exposure.compare) {
		s := c.extent(e.address, e.bytes)
		if c.shadow.at(e.address)&abi.Exposed == 0 || e.bytes > 0 && s.hi <= covered {
			delete(c.exposures, e)
			continue
		}
		if c.forgive(span{max(s.lo, covered), s.hi}, site); e.bytes > 0 {
			covered = s.hi
		}
	}
}

// extent takes storage of unknown size to end with its block, or else with the last outdated byte near it.
func (c *Checker) extent(address uintptr, bytes int64) span {
	if bytes != abi.UnknownBytes {
		return spanAt(address, uintptr(bytes))
	}
	s := spanAt(address, 1)
	if b := c.blockAt(address); b != nil && b.host.holds(address) {
		s.hi = b.host.hi
	} else if b != nil {
		s.hi = b.device.hi
	}
	for i := range c.losses {
		if c.losses[i].holds(address) {
			s.hi = max(s.hi, c.losses[i].hi)
		}
	}
	return s
}

// forgive takes bytes that may have been written to be current. Where the copies were alike,
// it takes them to have been written, which only a difference in their values can make a fault.
func (c *Checker) forgive(s span, site *abi.Site) {
	for run, state := range c.shadow.runs(s, unsettled) {
		if state == abi.Shared {
			c.write(run, site)
		} else if state != 0 {
			c.shadow.update(run, unsettled, 0)
		}
	}
}

func (c *Checker) forgiveAll(site *abi.Site) {
	for b := range c.byDevice.From(0) {
		if !b.freed {
			c.forgive(b.host, site)
		}
	}
	for _, l := range c.losses {
		c.shadow.update(l.span, outdated, 0)
	}
	c.forgiveDevices(site)
}

func (c *Checker) forgiveDevices(site *abi.Site) {
	for b := range c.byDevice.From(0) {
		c.forgive(b.device, site)
	}
	for b := range c.unowned.From(0) {
		c.forgive(b.device, site)
	}
}
