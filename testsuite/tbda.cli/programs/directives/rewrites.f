C     Storage that is too large for a clause alone, and a place.
      PROGRAM MAIN
      INTEGER BIG(70000), COUNTS(70000), R(40), LEAST, WHERE
      INTEGER VALUE, K, J
      COMMON /STORE/ BIG
C     expect: proved.*private\(big\)
      DO 20 K = 1, 40
         CALL FILL(BIG, K)
         R(K) = BIG(K) + BIG(70000)
   20 CONTINUE
      COUNTS = 0
C     expect: proved.*reduction\(\+:counts\)
      DO 30 K = 1, 60000
         COUNTS(MOD(K * 7, 999) + 1) = COUNTS(MOD(K * 7, 999) + 1) + K
   30 CONTINUE
      LEAST = 100
      WHERE = 0
C     expect: proved.*schedule\(static\)
      DO 40 K = 1, 70000
         VALUE = 5
         DO 35 J = 1, 2
            VALUE = MOD(BIG(K) + VALUE, 11)
   35    CONTINUE
         IF (VALUE .LT. LEAST) THEN
            LEAST = VALUE
            WHERE = K
         END IF
   40 CONTINUE
C     expect: proved
      DO 50 K = 1, 40
         CALL SOLVE(K, R(K))
   50 CONTINUE
      CALL OTHER(R(1))
      PRINT *, R, BIG(9), COUNTS(8), LEAST, WHERE, J
      END
      SUBROUTINE FILL(A, K)
      INTEGER A(70000)
      A(1) = K
      DO 10 I = 2, 70000
         A(I) = A(I - 1) / 2 + I
   10 CONTINUE
      END
      SUBROUTINE SOLVE(K, RES)
      INTEGER WORK(20000), RES
      WORK(1) = K
      DO 10 I = 2, 20000
         WORK(I) = WORK(I - 1) / 2 + I
   10 CONTINUE
      RES = RES + WORK(20000) + WORK(K)
      END
      SUBROUTINE OTHER(RES)
      INTEGER KEPT(20000), RES
      KEPT(MOD(RES, 9) + 1) = 1
      RES = RES + KEPT(MOD(RES, 9) + 1)
      END
