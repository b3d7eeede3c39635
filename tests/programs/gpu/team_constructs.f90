! flags: -fopenmp
! What the threads of a team do together on the host, they do in a kernel.
program team_constructs
  use omp_lib
  implicit none
  call copy_private
  call task_reductions
  call in_order
  call locks
  call allocators
  print '(a)', 'ok'
contains
  subroutine copy_private
    integer :: k, row(3), wrong
    real, allocatable :: list(:), none(:)
    wrong = 0
    !$omp target map(wrong)
    !$omp parallel num_threads(4) private(k, row, list, none) reduction(+:wrong)
    !$omp single
    k = 7
    row = [1, 2, 3]
    allocate (list(0:1), source=2.)
    !$omp end single copyprivate(k, row, list, none)
    if (k /= 7 .or. any(row /= [1, 2, 3]) .or. lbound(list, 1) /= 0 .or. any(list /= 2) .or. allocated(none)) wrong = wrong + 1
    !$omp end parallel
    !$omp end target
    if (wrong /= 0) error stop 1
  end subroutine

  subroutine task_reductions
    integer :: i, total, top, each
    total = 5
    top = 0
    each = 0
    !$omp target map(total, top, each)
    !$omp parallel num_threads(3) reduction(task, +:each)
    !$omp single
    !$omp taskgroup task_reduction(+:total)
    do i = 1, 10
      !$omp task in_reduction(+:total, each)
      total = total + i
      each = each + 1
      !$omp end task
    end do
    !$omp end taskgroup
    !$omp taskloop reduction(max:top)
    do i = 1, 50
      top = max(top, mod(7*i, 31))
    end do
    !$omp end single
    !$omp end parallel
    !$omp end target
    if (total /= 60 .or. top /= 30 .or. each /= 10) error stop 2
  end subroutine

  subroutine in_order
    integer :: a(40), i, found
    a = 1
    !$omp target map(found)
    !$omp parallel num_threads(4)
    !$omp do ordered(1)
    do i = 2, 40
      !$omp ordered depend(sink: i - 1)
      a(i) = a(i) + a(i - 1)
      !$omp ordered depend(source)
    end do
    !$omp do lastprivate(conditional: found)
    do i = 1, 40
      if (mod(a(i), 7) == 0) found = i
    end do
    !$omp cancel parallel if(found < 0)
    !$omp end parallel
    !$omp end target
    if (a(40) /= 40 .or. found /= 35) error stop 3
  end subroutine

  subroutine locks
    integer(omp_lock_kind) :: plain
    integer(omp_nest_lock_kind) :: nested
    integer :: counts(2), i, device
    counts = 0
    !$omp target map(device) private(plain, nested)
    device = omp_get_device_num()
    call omp_init_lock(plain)
    call omp_init_nest_lock(nested)
    !$omp parallel do num_threads(4)
    do i = 1, 20
      call omp_set_lock(plain)
      counts(1) = counts(1) + 1
      call omp_unset_lock(plain)
      call omp_set_nest_lock(nested)
      counts(2) = counts(2) + omp_test_nest_lock(nested)
      call omp_unset_nest_lock(nested)
      call omp_unset_nest_lock(nested)
    end do
    call omp_destroy_lock(plain)
    call omp_destroy_nest_lock(nested)
    !$omp end target
    if (any(counts /= [20, 40]) .or. device /= 0) error stop 4
  end subroutine

  subroutine allocators
    type(omp_alloctrait), parameter :: traits(1) = [omp_alloctrait(omp_atk_alignment, 256)]
    integer(omp_allocator_handle_kind) :: wide
    integer :: x(3), y, results(3)
    x = [1, 2, 3]
    !$omp target uses_allocators(wide(traits), omp_low_lat_mem_alloc)
    !$omp parallel num_threads(2) firstprivate(x) private(y) allocate(wide: x) allocate(omp_low_lat_mem_alloc: y)
    y = sum(x)
    !$omp masked
    results = [int(mod(loc(x), 256_8)), y, x(3)]
    !$omp end masked
    !$omp end parallel
    !$omp end target
    if (any(results /= [0, 6, 3])) error stop 5
  end subroutine
end program
