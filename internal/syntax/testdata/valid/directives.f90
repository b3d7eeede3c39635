subroutine work
  !$ use omp_lib
  !$acc routine(f) gang(dim:2) bind('g')
  !$omp threadprivate(/c/, t)
  !$omp declare reduction(.then. : affine, real(8) : omp_out = omp_out .then. omp_in) initializer(start(omp_priv))
  !$omp declare mapper(deep : type(span) :: s) map(always to: s%d(1:s%n))
  !$omp declare variant(base:fast) match(device={kind(gpu)}, user={condition(score(2): n > 1)})
  !$acc data pcopyin(readonly: a(:, 1:n)) &
  !$acc& create(b), wait(devnum: 1: queues: 2, 3)
  !$acc parallel loop gang(num: 4, static: *) vector(128) tile(*, 8) device_type(nvidia) vector reduction(max: s)
  do i = 1, n
    !$acc atomic capture
    v = x
    x = x + 1
    !$acc end atomic
  end do
  !$acc update self(a) async
  !$acc end data
  !$acc kernels
  block
  end block
  a = 1
  !$acc end kernels
  !$omp target teams distribute parallel do simd if(target: c) num_teams(1:4) &
  !$omp map(mapper(deep), tofrom: s) defaultmap(to: scalar) linear(val(i): 2) aligned(p: 64)
  do 10 i = 1, n
10 continue
  !$omp parallel allocate(pool: x) private(x)
  block
    !$omp do reduction(inscan, +: s) schedule(monotonic: dynamic, 4)
    do i = 1, n
      !$omp scan inclusive(s)
      !$omp ordered depend(sink: i - 1)
    end do
    !$omp enddo nowait
    !$omp sections
    a = 1
    !$omp section
    !$omp critical (lock)
    !$omp end critical (lock)
    !$omp end sections
  end block
  !$omp taskwait depend(iterator(integer :: k = 1:n), in: a(k))
  !$omp metadirective when(construct={target}: loop bind(thread)) default()
  do i = 1, n
  end do
end
