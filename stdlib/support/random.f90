! RANDOM_NUMBER and its seed, by Blackman and Vigna's xoshiro256**. Integer arithmetic wraps here.
!
! Each thread has a state of its own. One that first draws after a seed was put starts
! from that seed, a whole number of jumps of 2**128 draws ahead of every other thread.
module ferry_random
  implicit none
  private
  public :: start_repeatable, ferry_random_reseed

  integer, parameter :: seed_size = 8
  ! A seed is stored XORed with these, so that one with few bits set is still a good state.
  ! The values make a seed give the same numbers as it does with gfortran.
  integer(8), parameter :: scramble(4) = [int(z'bd0c5b6e50c2df49', 8), int(z'd46061cd46e1df38', 8), &
                                          int(z'bb4f4d4ed6103544', 8), int(z'114a583d0756ad39', 8)]
  integer(8), parameter :: jump_polynomial(4) = [int(z'180ec6d33cfd0aba', 8), int(z'd5a61266f0c9392c', 8), &
                                                 int(z'a9582618e03fc9aa', 8), int(z'39abdc4529b1661c', 8)]

  integer(8) :: state(4) = 0
  logical :: started = .false.
  !$omp threadprivate(state, started)

  integer(8) :: shared_state(4) = 0
  logical :: seeded = .false.
  integer :: jumps = 0

  interface
    integer function getentropy(buffer, bytes) bind(c)
      integer(8), intent(out) :: buffer(*)
      integer(8), value :: bytes
    end function
  end interface

contains

  integer(8) function next(s)
    integer(8), intent(inout) :: s(4)
    integer(8) :: shifted
    next = ishftc(s(2) * 5, 7) * 9
    shifted = shiftl(s(2), 17)
    s(3) = ieor(s(3), s(1))
    s(4) = ieor(s(4), s(2))
    s(2) = ieor(s(2), s(3))
    s(1) = ieor(s(1), s(4))
    s(3) = ieor(s(3), shifted)
    s(4) = ishftc(s(4), 45)
  end function

  subroutine jump()
    integer(8) :: total(4), ignored
    integer :: i, bit
    total = 0
    do i = 1, 4
      do bit = 0, 63
        if (btest(jump_polynomial(i), bit)) total = ieor(total, state)
        ignored = next(state)
      end do
    end do
    state = total
  end subroutine

  subroutine start_thread()
    integer :: i, mine
    if (.not. seeded) then
      call start_unpredictable()
      return
    end if
    !$omp atomic capture
    jumps = jumps + 1
    mine = jumps
    !$omp end atomic
    state = shared_state
    do i = 1, mine
      call jump()
    end do
    started = .true.
  end subroutine

  subroutine start_unpredictable()
    if (getentropy(state, 32_8) /= 0) then
      call system_clock(state(1))
      state = ieor(scramble, state(1) + loc(state))
    end if
    started = .true.
  end subroutine

  subroutine start_from(words)
    integer(8), intent(in) :: words(4)
    state = ieor(words, scramble)
    if (all(state == 0)) state = scramble
    started = .true.
    shared_state = state
    jumps = 0
    seeded = .true.
  end subroutine

  subroutine start_repeatable()
    call start_from([0_8, 0_8, 0_8, 0_8])
  end subroutine

  subroutine ferry_random_reseed() bind(c)
    seeded = .false.
    call start_unpredictable()
  end subroutine

  ! A seed holds the halves of the state's words, last first.
  subroutine ferry_random_put_4(seed, n) bind(c)
    integer(8), value :: n
    integer, intent(in) :: seed(n)
    call ferry_random_put_8(int(seed(:seed_size), 8), int(seed_size, 8))
  end subroutine

  subroutine ferry_random_put_8(seed, n) bind(c)
    integer(8), value :: n
    integer(8), intent(in) :: seed(n)
    call start_from(ior(shiftl(seed(seed_size - 1:1:-2), 32), ibits(seed(seed_size:2:-2), 0, 32)))
  end subroutine

  subroutine ferry_random_get_4(seed, n) bind(c)
    integer(8), value :: n
    integer, intent(out) :: seed(n)
    integer(8) :: wide(seed_size)
    call ferry_random_get_8(wide, int(seed_size, 8))
    seed = 0
    seed(:seed_size) = int(wide)
  end subroutine

  subroutine ferry_random_get_8(seed, n) bind(c)
    integer(8), value :: n
    integer(8), intent(out) :: seed(n)
    if (.not. started) call start_thread()
    seed = 0
    seed(seed_size - 1:1:-2) = shifta(ieor(state, scramble), 32)
    seed(seed_size:2:-2) = shifta(shiftl(ieor(state, scramble), 32), 32)
  end subroutine

  ! Each number is a whole multiple of the gap below 1, so none rounds up to 1.
  real(4) function draw_4(s)
    integer(8), intent(inout) :: s(4)
    draw_4 = real(shiftr(next(s), 40), 4) * 0.5_4**24
  end function

  real(8) function draw_8(s)
    integer(8), intent(inout) :: s(4)
    draw_8 = real(shiftr(next(s), 11), 8) * 0.5_8**53
  end function

  real(4) function ferry_random_4() bind(c)
    if (.not. started) call start_thread()
    ferry_random_4 = draw_4(state)
  end function

  real(8) function ferry_random_8() bind(c)
    if (.not. started) call start_thread()
    ferry_random_8 = draw_8(state)
  end function

  real(10) function ferry_random_10() result(x) bind(c)
    if (.not. started) call start_thread()
    x = real(next(state), 10) * 0.5_10**64
    if (x < 0) x = x + 1
  end function

  real(16) function ferry_random_16() result(x) bind(c)
    x = ferry_random_8()
    x = x + real(shiftr(next(state), 4), 16) * 0.5_16**113
  end function

  ! A copy of the state can stay in registers.
  subroutine ferry_random_fill_4(x, n) bind(c)
    integer(8), value :: n
    real(4), intent(out) :: x(n)
    integer(8) :: s(4), i
    if (.not. started) call start_thread()
    s = state
    do i = 1, n
      x(i) = draw_4(s)
    end do
    state = s
  end subroutine

  subroutine ferry_random_fill_8(x, n) bind(c)
    integer(8), value :: n
    real(8), intent(out) :: x(n)
    integer(8) :: s(4), i
    if (.not. started) call start_thread()
    s = state
    do i = 1, n
      x(i) = draw_8(s)
    end do
    state = s
  end subroutine

  subroutine ferry_random_fill_10(x, n) bind(c)
    integer(8), value :: n
    real(10), intent(out) :: x(n)
    integer(8) :: i
    do i = 1, n
      x(i) = ferry_random_10()
    end do
  end subroutine

  subroutine ferry_random_fill_16(x, n) bind(c)
    integer(8), value :: n
    real(16), intent(out) :: x(n)
    integer(8) :: i
    do i = 1, n
      x(i) = ferry_random_16()
    end do
  end subroutine
end module

! There is one image, so image_distinct changes nothing.
subroutine ferry_random_init(repeatable, image_distinct)
  use ferry_random
  implicit none
  logical, value :: repeatable, image_distinct
  if (repeatable) then
    call start_repeatable()
  else
    call ferry_random_reseed()
  end if
end subroutine
