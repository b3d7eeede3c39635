package checker

import (
	"fmt"
	"slices"
	"strings"

	"ferry/runtime/abi"
)

// A dialect is how one model spells the cures. Each %s is a variable.
type dialect struct{ toHost, toDevice, copyIn, copyOut, copyBoth, enter, exit, attach, reattach string }

var (
	openACC = dialect{
		toHost: "`!$acc update self(%s)`", toDevice: "`!$acc update device(%s)`", copyIn: "`copyin`", copyOut: "`copyout`", copyBoth: "`copy`",
		enter: "`!$acc enter data copyin(%s)`", exit: "`!$acc exit data delete(%s)`", attach: "`!$acc enter data attach(%s)`",
		reattach: "`!$acc exit data detach(%[1]s)` before the assignment and `!$acc enter data attach(%[1]s)` after it",
	}
	openMP = dialect{
		toHost: "`!$omp target update from(%s)`", toDevice: "`!$omp target update to(%s)`", copyIn: "`to`", copyOut: "`from`", copyBoth: "`tofrom`",
		enter: "`!$omp target enter data map(to: %s)`", exit: "`!$omp target exit data map(delete: %s)`", attach: "`map(%s)` to the construct",
		reattach: "`map(%s)` to the next target construct",
	}
)

func (b *block) dialect() *dialect {
	if b != nil && b.flags&abi.MapOpenMP != 0 {
		return &openMP
	}
	return &openACC
}

func add(cure string) string { return "add " + fmt.Sprintf(cure, theVariable) }

// clauseAlso returns the clause that copies b in some direction as well as it is copied now.
func (b *block) clauseAlso(direction abi.MapFlags) string {
	switch (b.flags | direction) & (abi.MapTo | abi.MapFrom) {
	case abi.MapTo:
		return b.dialect().copyIn
	case abi.MapFrom:
		return b.dialect().copyOut
	default:
		return b.dialect().copyBoth
	}
}

func verb(writes bool) string { return [...]string{"reads", "writes"}[plainly(writes)] }

// faultOf starts a fault whose text goes on from "the host reads a(1)".
func (c *Checker) faultOf(u *Use, kind, rest string) *Fault {
	f := c.fault(u.Site, kind, "").name(u)
	who, what := "the host", verb(u.has(abi.Writes))
	if f.caller.Space != 0 {
		who = "device code"
	}
	if u.has(abi.Follows) {
		what = "uses"
	}
	f.text = who + " " + what + " " + theElement + rest
	return f
}

func (f *Fault) mapped(b *block) *Fault {
	switch {
	case b == nil:
		return f
	case b.host.empty():
		return f.note(b.site, "the memory was allocated here")
	case b.flags&abi.MapImplicit != 0:
		return f.note(b.site, b.name+" was mapped here, implicitly")
	}
	return f.note(b.site, b.name+" was mapped here")
}

// lossAt returns the latest loss of a host byte that passes a test, or nil.
func (c *Checker) lossAt(host uintptr, test func(*loss) bool) *loss {
	for i := range slices.Backward(c.losses) {
		if l := &c.losses[i]; l.holds(host) && test(l) {
			return l
		}
	}
	return nil
}

func anyLoss(*loss) bool { return true }

func (c *Checker) readsOutdated(u *Use, at uintptr) *Fault {
	if l := c.lossAt(at, anyLoss); l != nil && l.origin != 0 && c.blockAt(at) == nil {
		at += l.origin
	}
	if c.arena.holds(at) {
		return c.readsOutdatedOnDevice(u, at)
	}
	for b := range c.blocksOf(spanAt(at, 1)) {
		if c.shadow.at(at+b.shift())&outdated == 0 {
			f := c.faultOf(u, staleHostRead, ", but the device has a newer value").note(b.writerOf(deviceSide, at), "the device's copy was written here")
			return f.mapped(b).help(f.caller.Kernel, c.update(u, b, hostSide, at))
		}
	}
	l := c.lossAt(at, func(l *loss) bool { return l.block != nil })
	if l == nil {
		return c.faultOf(u, staleHostRead, ", whose newest value was left on the device")
	}
	// The end of a mapping only keeps what a transfer had spoiled, unless the device wrote after that.
	if earlier := c.lossAt(at, func(o *loss) bool { return o.block == l.block && o.copied }); earlier != nil &&
		(earlier.site == l.site || l.block.writerOf(deviceSide, at) == nil) {
		l = earlier
	}
	return c.readsLost(u, at, l)
}

func (c *Checker) readsLost(u *Use, at uintptr, l *loss) *Fault {
	b, f := l.block, (*Fault)(nil)
	if c.shadow.at(at)&abi.Undefined != 0 {
		f = c.faultOf(u, staleHostRead, ", which was overwritten with device memory that nothing had set").note(l.site, b.name+" was copied to the host here")
		return f.help(b.site, "map it with "+b.clauseAlso(abi.MapTo)+" here, or copy back only what the device writes")
	}
	if l.copied {
		f = c.faultOf(u, staleHostRead, ", whose newest value was overwritten with an older one").note(l.site, b.name+" was copied here")
		return f.note(b.writerOf(hostSide, at), "the host's copy was written here").note(b.writerOf(deviceSide, at), "the device's copy was written here").
			help(l.site, "bring the other copy up to date before this transfer, or leave the transfer out")
	}
	f = c.faultOf(u, staleHostRead, ", but the device's newer value was never copied back").note(b.writerOf(deviceSide, at), "the device's copy was written here").mapped(b)
	if l.site != b.site {
		f.note(l.site, "the mapping ended here")
	}
	if l.site == b.site || l.site == c.ends[lineOf(b.site)] {
		return f.help(b.site, "use "+b.clauseAlso(abi.MapFrom)+" for "+b.name+" here")
	}
	return f.help(l.site, "use "+b.dialect().copyOut+" for "+b.name+" here")
}

func (c *Checker) readsOutdatedOnDevice(u *Use, at uintptr) *Fault {
	f := c.explainOnDevice(u, at)
	if f.caller.Space == 0 {
		f.text = "this statement reads the device's copy of" + strings.TrimPrefix(f.text, "the host reads")
	}
	return f
}

func (c *Checker) explainOnDevice(u *Use, at uintptr) *Fault {
	b := c.blockAt(at)
	if b == nil || b.host.empty() {
		return c.faultOf(u, "undefined-device-read", ", which was never set on the device").mapped(b)
	}
	host, update := at-b.shift(), c.update(u, b, deviceSide, at)
	if c.shadow.at(at)&abi.Undefined != 0 {
		f := c.faultOf(u, "undefined-device-read", ", which was never set on the device nor copied there").mapped(b)
		return f.help(f.caller.Kernel, update+", or map it with "+b.clauseAlso(abi.MapTo))
	}
	if l := c.lossAt(host, anyLoss); l != nil && l.block != nil && c.shadow.at(host)&outdated != 0 {
		f := c.faultOf(u, "stale-device-read", ", which was copied from host memory that was out of date").note(l.site, l.block.name+" was copied here")
		return f.note(l.block.writerOf(deviceSide, host), "the newest value was written here, on the device").
			help(l.site, "bring the host's copy up to date before this transfer, or leave the transfer out")
	}
	f := c.faultOf(u, "stale-device-read", ", but the host has a newer value").note(b.writerOf(hostSide, host), "the host's copy was written here")
	return f.mapped(b).help(f.caller.Kernel, update)
}

func (c *Checker) deviceAddressOnHost(u *Use, at uintptr) *Fault {
	return c.faultOf(u, "unmapped-access", " through a device address").mapped(c.blockAt(at)).
		help(nil, "only pass a device address on, or use it in a compute construct")
}

func (c *Checker) notMapped(u *Use) *Fault {
	f := c.faultOf(u, "unmapped-access", ", which is not on the device")
	return f.help(f.caller.Kernel, "map "+theVariable+" here, with its bounds")
}

func (c *Checker) outsideSection(u *Use, at uintptr) *Fault {
	// The wide gaps between blocks make the nearest one the variable's own.
	b := c.byDevice.Floor(at + wideGap/2)
	if below := c.byDevice.Floor(at); b != nil && below != nil && at-below.device.lo < below.device.size()+b.device.lo-at {
		b = below
	}
	if b == nil || at > b.device.hi+wideGap/2 {
		return c.faultOf(u, "unmapped-access", " in device memory that is not in use")
	}
	return c.faultOf(u, "unmapped-access", ", but only "+b.name+" is on the device").mapped(b).help(b.site, "map a section that includes "+theElement)
}

func (c *Checker) neverAttached(u *Use, holder *block, data uintptr) *Fault {
	f := c.faultOf(u, "unattached-pointer", ", which was never attached to device memory").mapped(holder)
	f.variable = f.element
	for target := range c.blocksOf(spanAt(data, 1)) {
		f.note(target.site, target.name+" was mapped here, which attaches it only if its parent is present by then")
		return f.help(f.caller.Kernel, add(holder.dialect().attach)+", or map the parent first")
	}
	return f.help(f.caller.Kernel, add(holder.dialect().enter)+" before this line, once "+holder.name+" is mapped")
}

func (c *Checker) pointedElsewhere(u *Use, holder *block, cell uintptr) *Fault {
	f := c.faultOf(u, "unattached-pointer", ", which the host has pointed elsewhere since it was attached")
	f.variable = f.element
	changed := holder.writerOf(hostSide, cell)
	return f.note(changed, "the host changed it here").mapped(holder).help(changed, add(holder.dialect().reattach))
}

// bare drops every list of subscripts from a name.
func bare(name string) string {
	parts := strings.Split(name, "%")
	for i, part := range parts {
		parts[i] = withoutSubscripts(part)
	}
	return strings.Join(parts, "%")
}

func (c *Checker) freesMapped(site *abi.Site, name string, b *block) *Fault {
	f := c.fault(site, "freed-while-mapped", name+" is freed while it is still on the device").mapped(b)
	// The compiler describes in words what it has no name for, and leaves out the subscripts of a parent.
	if f.variable = name; strings.Contains(name, " ") || name == bare(b.name) {
		f.variable = withoutSubscripts(b.name)
	}
	return f.help(site, add(b.dialect().exit)+" before this line")
}

// waits gives each owner's name, and what ends its work.
var waits = map[abi.Owner]struct{ name, cure string }{
	abi.ByRequest: {"an MPI request", "complete the request with MPI_Wait"},
	abi.ByWindow:  {"a one-sided MPI call", "synchronize the window"},
	abi.ByFile:    {"a split collective MPI call", "end the call"},
	abi.ByUnit:    {"an asynchronous transfer", "add a WAIT statement for the unit"},
	abi.ByTask:    {"a target task", "add `!$omp taskwait`, or a depend clause,"},
}

// blame ends a fault's text with the work that has the bytes.
func (f *Fault) blame(h *hold) *Fault {
	name, cure := waits[h.work.owner.kind].name, waits[h.work.owner.kind].cure
	switch queue := h.work.queue; {
	case queue == abi.DefaultQueue:
		name, cure = "the default queue", "add `!$acc wait`"
	case queue != abi.NoQueue:
		name, cure = fmt.Sprint("queue ", queue), fmt.Sprintf("add `!$acc wait(%d)`", queue)
	}
	f.text += " while " + name + " may still be " + [...]string{"reading", "writing"}[plainly(h.writes)] + " it"
	return f.note(h.site, "the work on "+h.name+" started here").help(f.caller.Kernel, cure+" before this line")
}

const (
	pendingAccess = "pending-access"
	staleHostRead = "stale-host-read"
)

func (c *Checker) touchesPending(u *Use, h *hold) *Fault {
	return c.faultOf(u, pendingAccess, "").blame(h)
}

func (c *Checker) freesPending(site *abi.Site, name string, h *hold) *Fault {
	return c.fault(site, pendingAccess, name+" is freed").blame(h)
}

func (c *Checker) copiesPending(site *abi.Site, b *block, h *hold) *Fault {
	return c.fault(site, pendingAccess, b.name+" is copied").blame(h)
}

// racesOnDevice may be called on any thread, so it leaves the compute construct out of the advice.
func (c *Checker) racesOnDevice(site *abi.Site, writes bool, h *hold) *Fault {
	f := c.fault(site, pendingAccess, "this line "+verb(writes)+" the device's copy of "+h.name)
	f.caller.Kernel = nil
	return f.blame(h)
}
