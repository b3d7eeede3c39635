! flags: -fopenmp
! declare variant, dispatch, metadirective and assume.
module versions
  implicit none
  logical :: fancy = .false.
contains
  integer function early()
    !$omp parallel num_threads(1)
    early = which()
    !$omp end parallel
  end function
  integer function which()
    !$omp declare variant(in_parallel) match(construct={parallel})
    !$omp declare variant(in_loop) match(construct={parallel, do})
    !$omp declare variant(dispatched) match(construct={dispatch})
    !$omp declare variant(by_choice) match(user={condition(score(100): fancy)})
    !$omp declare variant(in_loop) match(device={arch("nvptx")})
    which = 0
  end function
  integer function in_parallel()
    in_parallel = 1
  end function
  integer function in_loop()
    in_loop = 2
  end function
  integer function dispatched()
    dispatched = 3
  end function
  integer function by_choice()
    by_choice = 4
  end function
  integer function twice(k)
    !$omp declare simd linear(k)
    integer, intent(in) :: k
    twice = 2*k
  end function
  subroutine place(x)
    logical, intent(out) :: x
    !$omp declare variant(away) match(device={kind(nohost)})
    x = .true.
  end subroutine
  subroutine away(x)
    logical, intent(out) :: x
    x = .false.
  end subroutine
end module

program variants
  use omp_lib
  use versions, only: which, early, fancy, place, twice
  implicit none
  !$omp assumes no_openmp_routines
  integer :: i, n, got(2), size
  logical :: at_home, initial

  if (which() /= 0 .or. early() /= 1 .or. twice(2) /= 4) error stop 1
  !$omp parallel do
  do i = 1, 2
    got(i) = which()
  end do
  if (any(got /= 2)) error stop 2
  do i = 1, 2
    !$omp dispatch novariants(i == 2)
    got(i) = which()
  end do
  if (any(got /= [3, 0])) error stop 3
  fancy = .true.
  if (which() /= 4 .or. early() /= 4) error stop 4

  !$omp target map(from: at_home, initial)
  call place(at_home)
  initial = omp_is_initial_device()
  !$omp end target
  if (at_home .neqv. initial) error stop 5

  do n = 1, 2
    !$omp metadirective when(user={condition(n > 1)}: parallel do num_threads(2) lastprivate(size)) &
    !$omp   when(implementation={vendor(other)}: parallel do num_threads(3)) otherwise(simd lastprivate(size))
    do 10 i = 1, 4
      if (i == 2) goto 10
      size = omp_get_num_threads()
10  continue
    if (size /= n) error stop 6
  end do

  n = 0
  !$omp parallel num_threads(2)
  !$omp begin metadirective when(construct={parallel}: single) when(construct={target}: nothing)
  n = n + 1
  !$omp end metadirective
  !$omp end parallel
  !$omp assume holds(n == 1) no_parallelism
  if (n /= 1) error stop 7
  !$omp end assume
  print '(a)', 'ok'
end program
