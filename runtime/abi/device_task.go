package abi

// Tasks, as generated code makes them on top of libomp:
//
//	void  ferry_task_body(void (*code)(int32 *, int32 *, void *), void *arguments, int64 bytes);
//	void *ferry_task_create(int32 final, int32 priority, int32 detachable, int64 bytes);
//	int64 ferry_task_event(void *data);
//	void  ferry_task_depend(int64 dependence);
//	void  ferry_task_start(void *data, int32 deferred);
//	void *ferry_task_data(void);
//
// ferry_task_create makes a task of the latest body, and returns zeroed space for its data, which
// ferry_task_data gives the task as it starts. The dependences that have been listed belong to the
// next ferry_task_start or ferry_task_await.

// A DependenceKind is the type of a dependence. A dependence, and so a depend
// object, is an address times DependenceKinds plus its kind.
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
