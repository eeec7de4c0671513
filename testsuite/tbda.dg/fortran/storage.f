! COMMON and EQUIVALENCE share bytes under several names.
! { dg-do run }
      subroutine shift
      integer i
      real v(10), w(10)
      common /pair/ v, w
      do 10 i = 2, 10 ! @up { dg-final { loop iterations=9 } }
        v(i) = v(i-1) + w(i) ! @put { dg-final { flow v from=here carrier=up count=8 } }
   10 continue
      end
      program main
      real all(20), half(10), last
      common /pair/ all
      equivalence (all(11), half(1))
      half(2) = 5 ! @half
      last = all(12) ! { dg-final { flow all from=half } }
      call shift
      print *, last + all(10) ! { dg-final { flow all from=put count=1 } }
      end
