! flags: -fopenmp
! expect: compile-error
subroutine declarations(n)
  type :: t
    integer :: k
  end type
  integer :: n, i, event
  type(t) :: r
  real :: x
  !$omp declare reduction(+ : integer : omp_out = omp_in)   ! error: predefined
  !$omp declare reduction(f : real : omp_out = omp_in + n)   ! error: cannot use 'n'
  !$omp declare reduction(g : real : omp_out = omp_in)
  !$omp declare reduction(g : real : omp_out = omp_in)   ! error: already has
  !$omp declare mapper(real :: v) map(v)   ! error: derived type
  !$omp declare variant(other) match(construct={loops})   ! error: not a trait
  !$omp allocate(x) align(3)   ! error: power of two
  !$omp error message('not for this machine')   ! error: not for this machine
  interface
    subroutine other(n)
    end subroutine
  end interface
  !$omp parallel reduction(g: i)   ! error: no reduction 'g'
  !$omp end parallel
  !$omp target map(mapper(none), to: r)   ! error: mapper 'none'
  !$omp end target
  !$omp target device(ancestor: 1)   ! error: reverse_offload
  !$omp end target
  !$omp parallel allocate(x)   ! error: make it private
  !$omp end parallel
  !$omp task detach(event)   ! error: omp_event_handle_kind
  !$omp end task
  !$omp task depend(source)   ! error: source
  !$omp end task
  !$omp cancel   ! error: needs one of
end subroutine
