! Makes the assertions of the file SELF twice: as constant expressions, and on variables at run time.
program twice
  implicit none
  integer :: failures = 0
  call folded()
  call at_run_time()
  if (failures > 0) error stop
  print '(a)', 'ok'
contains
  subroutine expect(holds, how, line)
    logical, intent(in) :: holds
    character(*), intent(in) :: how
    integer, intent(in) :: line
    if (holds) return
    print '(a, i0, a)', 'line ', line, how
    failures = failures + 1
  end subroutine

#define NEAR(x, y) (abs((x) - (y)) <= 8 * epsilon(abs(x)) * abs(y))
#define INPUT parameter
#define ASSERT(c) block; logical, parameter :: holds = c; call expect(holds, ' is false when folded', __LINE__); end block
  subroutine folded()
#include SELF
  end subroutine

#undef INPUT
#undef ASSERT
#define INPUT volatile
#define ASSERT(c) call expect(logical(c), ' is false at run time', __LINE__)
  subroutine at_run_time()
#include SELF
  end subroutine
end program
