! Only a blank, and a place among the declarations, tell this statement from an assignment.
      parameter n = 3, m = 2 ! warning: taken as a PARAMETER
      real a(n, m)
      parameterk = 4
      parameter j = 5
      if (size(a) .ne. 6) stop 1
      if (parameterk .ne. 4 .or. parameterj .ne. 5) stop 2
      print '(a)', 'ok'
      end
