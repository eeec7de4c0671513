C     A guard on long names stays within column 72. A computed GO TO has labels that no copy can
C     rename, and a plain one passes over the end of the iteration.
      MODULE FIELDS
      INTEGER, POINTER :: TEMPERATURE_AT_THE_CENTRES_OF_CELLS(:), B(:)
      END

      PROGRAM MAIN
      USE FIELDS
      ALLOCATE(TEMPERATURE_AT_THE_CENTRES_OF_CELLS(3000), B(3000))
      B = 1
C     expect: guarded
      DO J = 1, 3000
         TEMPERATURE_AT_THE_CENTRES_OF_CELLS(J) = B(J) + 1
      END DO
      N = 3000 - IARGC()
C     expect: declined .*serial copy
      DO 20 I = 1, N
         GO TO (10, 20) MERGE(1, 2, MASK=B(I) .EQ. 1) + 0
   10    B(I) = B(I) + 1
   20 CONTINUE
C     expect: (declined|simd)
      DO 30 K = 4, 3000
         B(K) = B(K - 3) + 1
         GO TO 30
   30 CONTINUE
      PRINT *, TEMPERATURE_AT_THE_CENTRES_OF_CELLS(7), I, B(3000)
      END
