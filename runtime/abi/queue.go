package abi

import "math"

// OpenACC's queues, as generated code tells the runtime of them while ferry_separate_memory is set:
//
//	void ferry_queue_use(int32 queue);  // for what this thread does next
//	void ferry_queue_wait(const Site*, int32 awaited, int32 waiter);

// Values of a queue argument other than a queue's number.
const (
	// DefaultQueue is acc_async_noval.
	DefaultQueue int32 = -1
	// NoQueue is acc_async_sync. As a waiter it is the host.
	NoQueue int32 = -2
	// AllQueues may be awaited.
	AllQueues int32 = math.MinInt32
	// FirstTaskQueue starts the TaskQueues numbers that the runtime gives to target tasks.
	FirstTaskQueue = AllQueues + 32 - TaskQueues
	TaskQueues     = 8
)
