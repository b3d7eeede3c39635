; What GPU code needs and Fortran cannot say. The link takes only the definitions that are used.

declare ptr @malloc(i64)
declare void @free(ptr)
declare void @llvm.trap()
declare void @llvm.nvvm.membar.sys()
declare void @llvm.nvvm.barrier.sync(i32)

define internal i64 @ferry_gpu_malloc(i64 %bytes) {
  %memory = call ptr @malloc(i64 %bytes)
  %address = ptrtoint ptr %memory to i64
  ret i64 %address
}

define internal void @ferry_gpu_free(i64 %address) {
  %memory = inttoptr i64 %address to ptr
  call void @free(ptr %memory)
  ret void
}

define internal ptr @ferry.aligned_malloc(i64 %bytes) {
  %address = call i64 @omp_alloc(i64 %bytes, i64 1)
  %memory = inttoptr i64 %address to ptr
  ret ptr %memory
}

define internal void @ferry.aligned_free(ptr %memory) {
  %address = ptrtoint ptr %memory to i64
  call void @omp_free(i64 %address, i64 0)
  ret void
}

; The runtime sets this to the address of an abi.Reports.
@ferry_gpu_reports = addrspace(1) externally_initialized global ptr null, align 8

define internal ptr @ferry_gpu_report_area() alwaysinline {
  %area = load ptr, ptr addrspace(1) @ferry_gpu_reports
  ret ptr %area
}

@ferry_gpu_device = addrspace(1) externally_initialized global i64 0, align 8

define internal i64 @ferry_gpu_device_number() alwaysinline {
  %number = load i64, ptr addrspace(1) @ferry_gpu_device
  ret i64 %number
}

@ferry_gpu_devices = addrspace(1) externally_initialized global i64 0, align 8

define internal i64 @ferry_gpu_device_count() alwaysinline {
  %count = load i64, ptr addrspace(1) @ferry_gpu_devices
  ret i64 %count
}

declare i64 @llvm.nvvm.read.ptx.sreg.globaltimer()
define internal i64 @ferry_gpu_nanoseconds() alwaysinline {
  %time = call i64 @llvm.nvvm.read.ptx.sreg.globaltimer()
  ret i64 %time
}

define internal void @ferry_gpu_trap() alwaysinline noreturn {
  call void @llvm.trap()
  unreachable
}

; Makes this thread's stores visible to the host.
define internal void @ferry_gpu_publish() alwaysinline convergent {
  call void @llvm.nvvm.membar.sys()
  ret void
}

; This form of the barrier lets the threads of a warp arrive apart.
define internal void @ferry_gpu_barrier() alwaysinline convergent {
  call void @llvm.nvvm.barrier.sync(i32 0)
  ret void
}

; Gives each thread of the innermost parallel construct the words that the one which gives has.
@ferry.exchange = internal addrspace(3) global i64 undef, align 8
define internal void @ferry_gpu_broadcast(ptr %words, i64 %bytes, i32 %gives) convergent {
start:
  %threads = call i32 @ferry_gpu_own_threads()
  %alone = icmp eq i32 %threads, 1
  %taking = icmp eq i32 %gives, 0
  br i1 %alone, label %done, label %word
word:
  %offset = phi i64 [0, %start], [%next, %take]
  %at = getelementptr i8, ptr %words, i64 %offset
  br i1 %taking, label %take, label %give
give:
  %own = load i64, ptr %at
  store i64 %own, ptr addrspace(3) @ferry.exchange
  br label %take
take:
  call void @ferry_gpu_barrier()
  %given = load i64, ptr addrspace(3) @ferry.exchange
  store i64 %given, ptr %at
  call void @ferry_gpu_barrier()
  %next = add i64 %offset, 8
  %more = icmp ult i64 %next, %bytes
  br i1 %more, label %word, label %done
done:
  ret void
}

declare i1 @llvm.nvvm.isspacep.local(ptr)
define internal i32 @ferry_gpu_on_stack(ptr %address) alwaysinline {
  %is = call i1 @llvm.nvvm.isspacep.local(ptr %address)
  %answer = zext i1 %is to i32
  ret i32 %answer
}

; Calls the outlined code of a task as libomp would.
define internal void @ferry_gpu_run_task(i64 %code, ptr %arguments) convergent {
  %thread = alloca i32
  store i32 0, ptr %thread
  %function = inttoptr i64 %code to ptr
  call void %function(ptr %thread, ptr %thread, ptr %arguments)
  ret void
}

; The helper of a type that needs none.
define internal void @ferry.nothing(ptr %object, i32 %mode) {
  ret void
}

define internal i64 @ferry_gpu_high_product(i64 %a, i64 %b) alwaysinline {
  %x = zext i64 %a to i128
  %y = zext i64 %b to i128
  %product = mul i128 %x, %y
  %high = lshr i128 %product, 64
  %word = trunc i128 %high to i64
  ret i64 %word
}

; Where a thread is in the grid.

declare i32 @llvm.nvvm.read.ptx.sreg.tid.x()
define internal i32 @ferry_gpu_thread() alwaysinline {
  %n = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  ret i32 %n
}

declare i32 @llvm.nvvm.read.ptx.sreg.ntid.x()
define internal i32 @ferry_gpu_threads() alwaysinline {
  %n = call i32 @llvm.nvvm.read.ptx.sreg.ntid.x()
  ret i32 %n
}

declare i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
define internal i32 @ferry_gpu_block() alwaysinline {
  %n = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
  ret i32 %n
}

declare i32 @llvm.nvvm.read.ptx.sreg.nctaid.x()
define internal i32 @ferry_gpu_blocks() alwaysinline {
  %n = call i32 @llvm.nvvm.read.ptx.sreg.nctaid.x()
  ret i32 %n
}

; What a kernel has told the running thread of its team and its threads.
; The crew is the threads of the outermost parallel construct, since no other gets more than one.

@ferry.own.team = internal addrspace(3) global [256 x i32] undef, align 16
define internal i32 @ferry_gpu_own_team() alwaysinline {
  %thread = call i32 @ferry_gpu_thread()
  %at = getelementptr i32, ptr addrspace(3) @ferry.own.team, i32 %thread
  %n = load i32, ptr addrspace(3) %at
  ret i32 %n
}

@ferry.own.teams = internal addrspace(3) global [256 x i32] undef, align 16
define internal i32 @ferry_gpu_own_teams() alwaysinline {
  %thread = call i32 @ferry_gpu_thread()
  %at = getelementptr i32, ptr addrspace(3) @ferry.own.teams, i32 %thread
  %n = load i32, ptr addrspace(3) %at
  ret i32 %n
}

@ferry.own.threads = internal addrspace(3) global [256 x i32] undef, align 16
define internal i32 @ferry_gpu_own_threads() alwaysinline {
  %thread = call i32 @ferry_gpu_thread()
  %at = getelementptr i32, ptr addrspace(3) @ferry.own.threads, i32 %thread
  %n = load i32, ptr addrspace(3) %at
  ret i32 %n
}

@ferry.own.limit = internal addrspace(3) global [256 x i32] undef, align 16
define internal i32 @ferry_gpu_own_limit() alwaysinline {
  %thread = call i32 @ferry_gpu_thread()
  %at = getelementptr i32, ptr addrspace(3) @ferry.own.limit, i32 %thread
  %n = load i32, ptr addrspace(3) %at
  ret i32 %n
}

@ferry.own.level = internal addrspace(3) global [256 x i32] undef, align 16
define internal i32 @ferry_gpu_own_level() alwaysinline {
  %thread = call i32 @ferry_gpu_thread()
  %at = getelementptr i32, ptr addrspace(3) @ferry.own.level, i32 %thread
  %n = load i32, ptr addrspace(3) %at
  ret i32 %n
}

@ferry.own.crew = internal addrspace(3) global [256 x i32] undef, align 16
define internal i32 @ferry_gpu_own_crew() alwaysinline {
  %thread = call i32 @ferry_gpu_thread()
  %at = getelementptr i32, ptr addrspace(3) @ferry.own.crew, i32 %thread
  %n = load i32, ptr addrspace(3) %at
  ret i32 %n
}

; The addresses of the words that describe the running thread's task.

@ferry.own.settings = internal addrspace(3) global [256 x i64] undef, align 16
define internal ptr @ferry_gpu_own_settings() alwaysinline {
  %thread = call i32 @ferry_gpu_thread()
  %at = getelementptr i64, ptr addrspacecast (ptr addrspace(3) @ferry.own.settings to ptr), i32 %thread
  ret ptr %at
}

@ferry.own.nesting = internal addrspace(3) global [256 x i64] undef, align 16
define internal ptr @ferry_gpu_own_nesting() alwaysinline {
  %thread = call i32 @ferry_gpu_thread()
  %at = getelementptr i64, ptr addrspacecast (ptr addrspace(3) @ferry.own.nesting to ptr), i32 %thread
  ret ptr %at
}

@ferry.own.events = internal addrspace(3) global [256 x i64] undef, align 16
define internal ptr @ferry_gpu_own_events() alwaysinline {
  %thread = call i32 @ferry_gpu_thread()
  %at = getelementptr i64, ptr addrspacecast (ptr addrspace(3) @ferry.own.events to ptr), i32 %thread
  ret ptr %at
}

; The value of the lane that is n further down, n further up, or numbered n.

declare i32 @llvm.nvvm.shfl.sync.down.i32(i32, i32, i32, i32)
define internal i32 @ferry_gpu_down(i32 %mask, i32 %value, i32 %n) alwaysinline convergent {
  %other = call i32 @llvm.nvvm.shfl.sync.down.i32(i32 %mask, i32 %value, i32 %n, i32 31)
  ret i32 %other
}

declare i32 @llvm.nvvm.shfl.sync.up.i32(i32, i32, i32, i32)
define internal i32 @ferry_gpu_up(i32 %mask, i32 %value, i32 %n) alwaysinline convergent {
  %other = call i32 @llvm.nvvm.shfl.sync.up.i32(i32 %mask, i32 %value, i32 %n, i32 0)
  ret i32 %other
}

declare i32 @llvm.nvvm.shfl.sync.idx.i32(i32, i32, i32, i32)
define internal i32 @ferry_gpu_from(i32 %mask, i32 %value, i32 %n) alwaysinline convergent {
  %other = call i32 @llvm.nvvm.shfl.sync.idx.i32(i32 %mask, i32 %value, i32 %n, i32 31)
  ret i32 %other
}
