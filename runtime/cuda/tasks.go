package cuda

import "ferry/runtime/abi"

// A front is some target tasks. It needs only the latest of them on each queue.
type front [abi.TaskQueues]*fence

// users are the tasks with a dependence on one address.
type users struct{ readers, writers front }

// tasks are the main thread's target tasks that may not be done. The lock on the books guards them.
type tasks struct {
	latest   front
	entering front // those of target enter data
	onAll    front // those that depend on omp_all_memory
	byObject map[abi.Dependence]*users
	turns    int
}

// predecessors returns the tasks that some dependences name.
func (t *tasks) predecessors(dependences []abi.Dependence) (list []*fence) {
	if len(dependences) > 0 {
		list = append(list, t.onAll[:]...)
	}
	for _, d := range dependences {
		switch u := t.byObject[d.Object()]; {
		case d.Kind() == abi.DependAll:
			return append(list, t.latest[:]...)
		case u == nil:
		case d.Kind() == abi.DependIn:
			list = append(list, u.writers[:]...)
		default:
			list = append(append(list, u.writers[:]...), u.readers[:]...)
		}
	}
	return list
}

// chooseQueue keeps a chain of tasks on one queue, and deals the chains out in turn.
func (t *tasks) chooseQueue(predecessors []*fence) int32 {
	for _, f := range predecessors {
		for i, latest := range t.latest {
			if f != nil && f == latest {
				return abi.FirstTaskQueue + int32(i)
			}
		}
	}
	t.turns++
	return abi.FirstTaskQueue + int32((t.turns-1)%abi.TaskQueues)
}

// BeginTask returns the queue for a target task, on which its work comes after the tasks that it depends on.
//
// The tables of mappings change as each task is met. So even with no dependence, a task may use
// what an earlier one is still copying in, or end a mapping that an earlier one is still using.
func (d *Device) BeginTask(kind abi.TargetTask, dependences []abi.Dependence) int32 {
	d.books.Lock()
	after := d.tasks.predecessors(dependences)
	number := d.tasks.chooseQueue(after)
	if kind == abi.ExitsData {
		after = append(after, d.tasks.latest[:]...)
	} else {
		after = append(after, d.tasks.entering[:]...)
	}
	d.books.Unlock()
	d.putAfter(number, after)
	return number
}

// EndTask notes that the calling thread's queue has all the work of a task.
func (d *Device) EndTask(kind abi.TargetTask, dependences []abi.Dependence) {
	q := d.current()
	defer q.release()
	t, i, done := &d.tasks, q.caller.Queue-abi.FirstTaskQueue, q.fence()
	d.books.Lock()
	defer d.books.Unlock()
	if t.latest[i] = done; kind == abi.EntersData {
		t.entering[i] = done
	}
	if t.byObject == nil {
		t.byObject = map[abi.Dependence]*users{}
	}
	for _, dependence := range dependences {
		u := t.byObject[dependence.Object()]
		if u == nil {
			u = new(users)
			t.byObject[dependence.Object()] = u
		}
		switch dependence.Kind() {
		case abi.DependAll:
			t.onAll[i] = done
		case abi.DependIn:
			u.readers[i] = done
		default:
			u.writers[i] = done
		}
	}
}

// AwaitDependences has the host wait for the tasks that some dependences name.
func (d *Device) AwaitDependences(dependences []abi.Dependence) {
	d.books.Lock()
	awaited := d.tasks.predecessors(dependences)
	d.books.Unlock()
	for _, f := range awaited {
		if f != nil {
			f.Await()
		}
	}
}

// AwaitTasks has the host wait for all tasks.
func (d *Device) AwaitTasks() {
	d.books.Lock()
	latest := d.tasks.latest
	d.books.Unlock()
	for i, f := range latest {
		if f != nil {
			d.Wait(abi.FirstTaskQueue+int32(i), abi.NoQueue)
		}
	}
	d.books.Lock()
	d.tasks = tasks{}
	d.books.Unlock()
}

// followTasks gives another thread's stream the order that the default stream has by itself.
func (q *queue) followTasks() {
	q.books.Lock()
	defer q.books.Unlock()
	q.follow(q.tasks.latest[:]...)
}
