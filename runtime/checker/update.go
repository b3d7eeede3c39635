package checker

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"ferry/runtime/abi"
)

// update advises a transfer to the side of b on which u met an outdated byte. It names only the outdated section if it can.
// The whole variable would overwrite what that side writes itself, now or in a later turn of a loop.
func (c *Checker) update(u *Use, b *block, side int, at uintptr) string {
	cure, from, to := b.dialect().toHost, b.device, b.host
	if side == deviceSide {
		cure, from, to = b.dialect().toDevice, b.host, b.device
	}
	c.reconcile(from, true)
	needed, isPart := c.outdatedBox(b, to)
	switch name := withoutSubscripts(b.name); {
	// The faulting code may know the array by another name, or with other bounds.
	case isPart && u.element() == name+b.boxOf(spanAt(at-to.lo, 1)).String() && !c.isOutdatedIn(b, needed, from):
		return "add " + fmt.Sprintf(cure, name+needed.String()) + " before this line"
	case c.shadow.has(from, outdated|abi.BeingWritten), isPart && len(b.writers[side]) > 0:
		return "add " + fmt.Sprintf(cure, theElement) + " before this line, with a section that has only the outdated elements"
	}
	return add(cure) + " before this line"
}

// A box has the least and the greatest subscript of a section in each dimension.
type box [][2]int64

func (x box) String() string {
	parts := make([]string, len(x))
	for d, ends := range x {
		if parts[d] = strconv.FormatInt(ends[0], 10); ends[1] != ends[0] {
			parts[d] += ":" + strconv.FormatInt(ends[1], 10)
		}
	}
	return "(" + strings.Join(parts, ",") + ")"
}

func (x box) overlaps(other box) bool {
	for d := range x {
		if x[d][1] < other[d][0] || other[d][1] < x[d][0] {
			return false
		}
	}
	return true
}

// isArray reports whether b is exactly the elements that its name has.
func (b *block) isArray() bool {
	if len(b.dims) == 0 {
		return false
	}
	bytes := b.dims[0].Stride
	for _, dim := range b.dims {
		if dim.Stride != bytes {
			return false
		}
		bytes *= dim.Extent
	}
	return uintptr(bytes) == b.host.size()
}

// boxOf returns the smallest section that has some offsets into an array.
func (b *block) boxOf(offsets span) box {
	x, wraps := make(box, len(b.dims)), false
	for d, dim := range slices.Backward(b.dims) {
		first, last := int64(offsets.lo)/dim.Stride%dim.Extent, int64(offsets.hi-1)/dim.Stride%dim.Extent
		if wraps {
			first, last = 0, dim.Extent-1
		}
		x[d], wraps = [2]int64{dim.Lower + first, dim.Lower + last}, wraps || first != last
	}
	return x
}

// outdatedBox returns the section with the outdated bytes of one copy of b, and whether that is less than all.
func (c *Checker) outdatedBox(b *block, side span) (x box, isPart bool) {
	if !b.isArray() {
		return nil, false
	}
	for run, state := range c.shadow.runs(side, outdated) {
		if state == 0 {
			continue
		}
		more := b.boxOf(run.plus(-side.lo))
		for d, ends := range x {
			more[d] = [2]int64{min(ends[0], more[d][0]), max(ends[1], more[d][1])}
		}
		x = more
	}
	return x, x != nil && !slices.Equal(x, b.boxOf(side.plus(-side.lo)))
}

// isOutdatedIn reports whether a section of one copy of b may have bytes that are outdated or in transit.
func (c *Checker) isOutdatedIn(b *block, x box, side span) bool {
	for run, state := range c.shadow.runs(side, outdated|abi.BeingWritten) {
		if state != 0 && x.overlaps(b.boxOf(run.plus(-side.lo))) {
			return true
		}
	}
	return false
}
