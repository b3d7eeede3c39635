package abi

// Tasks, as generated code makes them on top of libomp:
//
//	void  ferry_task_plain(TaskKind);
//	void  ferry_task_body(void (*code)(int32 *, int32 *, void *), void *arguments, int64 bytes);
//	void *ferry_task_create(int32 final, int32 priority, int32 detachable, int64 bytes);
//	int64 ferry_task_event(void *data);
//	void  ferry_task_depend(int64 dependence);
//	void  ferry_task_target(TargetTask, int32 device);
//	void  ferry_task_start(void *data, int32 deferred);
//	void *ferry_task_data(void);
//	void  ferry_task_barrier(void);  // before a barrier that may be in no parallel region
//	void *ferry_task_parent_begin(void);
//	void  ferry_task_parent_end(void *parent);
//
// ferry_task_create makes a task of the latest body, and returns zeroed space for its data, which
// ferry_task_data gives the task as it starts. The dependences that have been listed belong to the
// next ferry_task_start or ferry_task_await. ferry_task_target says that the next task to start is only
// a directive for that device, so that a GPU's queue can stand for it. The code between
// ferry_task_parent_begin and ferry_task_parent_end is a task that runs in place and then waits for its children.

// A TaskKind says that the next task only computes, synchronizes and makes more such tasks.
type TaskKind int32

// The kinds.
const (
	PlainTask     TaskKind = iota + 1
	RecursiveTask          // it leads to the procedure that makes it
)

// A TargetTask is the directive of a target task.
type TargetTask int32

// The directives.
const (
	UsesData TargetTask = iota + 1 // target, or target update
	EntersData
	ExitsData
)

// A Dependence is an address times DependenceKinds plus its kind. So is a depend object.
type Dependence int64

// Kind returns the type of d.
func (d Dependence) Kind() DependenceKind { return DependenceKind(d % DependenceKinds) }

// Object returns what all dependences on one address have in common.
func (d Dependence) Object() Dependence { return d / DependenceKinds }

// A DependenceKind is the type of a dependence.
type DependenceKind int64

// The kinds of dependence.
const (
	DependIn DependenceKind = iota + 1
	DependOut
	DependMutex
	DependSet
	DependAll // omp_all_memory

	DependenceKinds = 8
)
