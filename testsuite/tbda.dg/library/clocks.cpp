// The readings of a clock come in an order.
// { dg-do run }
#include <sys/time.h>
#include <chrono>
#include <cstdio>
#include <ctime>
long stamps[4];
int main() {
  for (int i = 0; i < 4; i++)  // { dg-final { loop verdict=sequential; carries flow clock() } }
    stamps[i] = std::clock();
  for (int i = 0; i < 4; i++)  // { dg-final { loop verdict=sequential; carries flow clock() } }
    stamps[i] = std::chrono::steady_clock::now().time_since_epoch().count();
  for (int i = 0; i < 4; i++)  // { dg-final { loop verdict=sequential; carries flow clock() } }
    std::time(&stamps[i]);  // @time
  timeval day;
  timespec now;
  gettimeofday(&day, nullptr);  // @day
  clock_gettime(CLOCK_REALTIME, &now);  // @now
  int late = stamps[3] > 0;  // { dg-final { flow stamps from=time } }
  late += day.tv_usec >= 0;  // { dg-final { flow day from=day } }
  late += now.tv_nsec >= 0;  // { dg-final { flow now from=now } }
  std::printf("%d\n", late);
}
