"""Times prox_tv and skchange's FPOP on the cases in a JSON file."""
import json
import sys
import time

import numpy
import prox_tv
from skchange.detectors import _fpop


def l1(y, price):
    return prox_tv.tv1_1d(y, price)


def l0(y, price):
    # The compiled kernel itself: skchange's checks of its input would slow it on short series.
    starts = numpy.append(0, _fpop._backtrack(_fpop._fpop_mean(y, 2 * price))).astype(int)
    lengths = numpy.diff(starts, append=len(y))
    return numpy.repeat(numpy.add.reduceat(y, starts) / lengths, lengths)


def one_fold(solve, y, prices):
    held = numpy.arange(1, len(y) - 1, 5)
    training, after = numpy.delete(y, held), held - numpy.arange(len(held))
    fits = (solve(training, price) for price in prices)
    return [numpy.mean(((fit[after - 1] + fit[after]) / 2 - y[held]) ** 2) for fit in fits]


def fastest(work):
    began, best = time.perf_counter(), numpy.inf
    while time.perf_counter() - began < 0.1:
        start = time.perf_counter()
        work()
        best = min(best, time.perf_counter() - start)
    return 1000 * best


l0(numpy.arange(9.0), 1.0)
answers = []
for case in json.load(open(sys.argv[1])):
    y, solve = numpy.fromfile(case["file"]), {"l1": l1, "l0": l0}[case["penalty"]]
    price, centred, noise = case["chosen"] * len(y), y - y.mean(), numpy.var(numpy.diff(y)) / 2
    if not case["isTimed"]:
        taken = 0
    elif "lambda" in case:
        taken = fastest(lambda: solve(y, price))
    else:
        ends = (abs(centred.cumsum()).max(), noise**0.5 / 100) if solve is l1 else (centred @ centred / 2, noise / 20)
        # The five folds are the same work, so one is timed.
        taken = 5 * fastest(lambda: one_fold(solve, y, numpy.geomspace(*ends, 100)))
    answers.append({"ms": taken, "squares": float(((y - solve(y, price)) ** 2).sum())})
print(json.dumps(answers))
