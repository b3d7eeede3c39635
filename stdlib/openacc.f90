! The openacc module of OpenACC 3.3.
module openacc
  implicit none
  include 'include/openacc_lib.h'
end module openacc
