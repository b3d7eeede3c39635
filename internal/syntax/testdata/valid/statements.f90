program main
  integer :: if(2), do, end
  twice(x) = 2*x
  real y
  if (if(1) == do) end = 1; do = -a**b**2 + c*-d
  ok = .not. a .eqv. 1.eq.2 .or. .inv. m .cross. 1.e3_wp
  z = (1.0, -2) // ucs4_'it''s'(1:2) // (a > 0 ? z'Ff' : b ? .true._1 : 3)
  v = [real(8) :: (i, (j, j = 1, 2), i = 1, n, 2), (/1, 2/)]
  p(1:) => a%b(::2, k=:)[1]%c
  outer: do concurrent (integer :: i = 1:n, j = 1:m:2, i /= j) local(t) reduce(+:s)
    if (a) then
      cycle outer
    elseif (b) then
      call x%run(1, last=.false.)
    else
      error stop 'no', quiet=.true.
10  endif
  end do outer
  select case (k)
  case (:0, 2, 4:5)
    where (m) a = 0
  case default
    forall (i = 1:n) a(i) = i
  end select
  select type (q => p)
  type is (character(*))
  class is (shape)
  class default
  end select
  select rank (a)
  rank (*)
  rank default
  end select
  associate (w => a(1))
    block
      real t
      where (m)
        a = 1
      elsewhere (n)
      else where
      end where
    end block
  end associate
  allocate (shape :: s(0:n), t[*], stat=k)
  write (*, '(a)', advance='no') (a(i), i = 1, 3), 'con&
    ! between the halves
    &tinued'
  print *
  rewind 5
  sync images (*, stat=k)
  critical
  end critical
contains
  subroutine inner(a, *)
  end subroutine inner
end
