"""A contender's end of the cycle benchmark: told a number, it times that many cycles."""

import sys
from statistics import median
from time import perf_counter


def serve(once):
    for line in sys.stdin:
        times = []
        for _ in range(int(line)):
            began = perf_counter()
            once()
            times.append(perf_counter() - began)
        print(median(times), flush=True)
