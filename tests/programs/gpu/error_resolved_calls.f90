! flags: -fopenmp --offload-arch=sm_90
! devices: host sim cuda
! expect: compile-error
! Generic, type-bound, operator and assignment
! calls reach the one specific procedure they resolve to. The other specifics and bindings stay host code.
module money
  implicit none
  type purse
    real(16) :: exact
    integer :: coins
  contains
    procedure :: tally, interest, save_to
  end type
  interface halve
    module procedure halve_count, halve_wide, halve_extended
  end interface
  interface operator(+)
    module procedure add_coins, add_purses
  end interface
  interface assignment(=)
    module procedure from_double
  end interface
contains
  integer function tally(p)
    class(purse), intent(in) :: p
    tally = p%coins
  end function
  subroutine interest(p)
    class(purse), intent(inout) :: p
    p%exact = p%exact*1.05_16                  ! error: real\(16\)
  end subroutine
  subroutine save_to(p, u)
    class(purse), intent(in) :: p
    integer, intent(in) :: u
    write(u, *) p%exact
  end subroutine
  subroutine halve_count(k)
    integer, intent(inout) :: k
    k = k/2
  end subroutine
  subroutine halve_wide(q)
    real(16), intent(inout) :: q
    q = q/2                                    ! error: real\(16\)
  end subroutine
  subroutine halve_extended(e)
    real(10), intent(inout) :: e
    e = e/2
  end subroutine
  type(purse) function add_coins(p, k)
    type(purse), intent(in) :: p
    integer, intent(in) :: k
    add_coins = purse(p%exact, p%coins + k)
  end function
  type(purse) function add_purses(p, r)
    type(purse), intent(in) :: p, r
    add_purses%coins = p%coins + r%coins
    add_purses%exact = p%exact + r%exact       ! error: real\(16\)
  end function
  subroutine from_double(p, x)
    type(purse), intent(out) :: p
    real(8), intent(in) :: x
    p%coins = 0
    p%exact = x                                ! error: real\(16\)
  end subroutine
end module

program error_resolved_calls
  use money
  implicit none
  type(purse) :: a, b
  integer :: k
  a = purse(1, 1); b = a
  !$omp target map(tofrom: a, b, k)
  k = a%tally()
  call halve(k)
  b = a + k
  call a%interest()                            ! note
  call halve(a%exact)                          ! note
  b = a + b                                    ! note
  a = 2.5d0                                    ! note
  !$omp end target
  call b%save_to(6)
end program
