! flags: -fopenmp
! Variables get the alignment of their allocator or of an align clause.
program allocators
  use omp_lib
  implicit none
  type(omp_alloctrait), parameter :: page(1) = [omp_alloctrait(omp_atk_alignment, 4096)]
  integer(omp_allocator_handle_kind) :: paged, own
  integer, allocatable :: a(:), b(:)
  integer :: x(3)
  logical :: aligned

  paged = omp_init_allocator(omp_default_mem_space, 1, page)
  !$omp allocate(a) allocator(paged)
  !$omp allocate align(512)
  allocate (a(3), b(5), source=7)
  if (mod(loc(a), 4096_8) /= 0 .or. mod(loc(b), 512_8) /= 0 .or. sum(a) + sum(b) /= 56) error stop 1
  deallocate (a)
  !$omp allocators allocate(allocator(omp_default_mem_alloc), align(1024): a)
  allocate (a(2))
  if (mod(loc(a), 1024_8) /= 0) error stop 2

  x = 5
  !$omp parallel num_threads(2) firstprivate(x, b) allocate(paged: x, b)
  if (mod(loc(x), 4096_8) /= 0 .or. mod(loc(b), 4096_8) /= 0 .or. sum(x) + sum(b) /= 50) error stop 3
  !$omp end parallel

  !$omp target uses_allocators(omp_default_mem_alloc, own(page)) map(from: aligned)
  !$omp parallel num_threads(1) private(x) allocate(own: x)
  aligned = mod(loc(x), 4096_8) == 0
  !$omp end parallel
  !$omp end target
  if (.not. aligned) error stop 4
  call copies()
  call local(4)
  call omp_destroy_allocator(paged)
  print '(a)', 'ok'
contains
  subroutine copies()
    integer :: i, total, sums(3), k
    total = 0
    sums = 0
    !$omp parallel do reduction(+: total, sums) allocate(paged: total, sums)
    do i = 1, 10
      if (mod(loc(total), 4096_8) /= 0 .or. mod(loc(sums), 4096_8) /= 0) error stop 6
      total = total + i
      sums = sums + 1
    end do
    k = 3
    !$omp taskgroup task_reduction(+: total)
    !$omp task firstprivate(k, sums, b) in_reduction(+: total) allocate(paged: k, sums, b, total)
    if (any(mod([loc(k), loc(sums), loc(b), loc(total)], 4096_8) /= 0)) error stop 7
    total = total + k + sum(sums) + sum(b)
    !$omp end task
    !$omp end taskgroup
    if (total /= 55 + 3 + 30 + 35) error stop 8
  end subroutine

  subroutine local(n)
    integer, intent(in) :: n
    type :: started
      integer :: value = 9
      integer, allocatable :: more(:)
    end type
    type(started) :: r
    real :: v(n)
    !$omp allocate(r, v) align(256)
    v = 1
    r%more = [1]
    if (mod(loc(r), 256_8) /= 0 .or. mod(loc(v), 256_8) /= 0 .or. r%value /= 9 .or. sum(v) /= n) error stop 5
  end subroutine
end program
