"""Fits abess, with groups and 5-fold cross-validation, to a design of raw doubles: rows, then the response."""
import json
import sys
import time

import numpy
from abess.linear import LinearRegression

path, (n, m, d) = sys.argv[1], map(int, sys.argv[2:5])
values = numpy.fromfile(path)
x, y = values[:-n].reshape(n, m * d), values[-n:]
model = LinearRegression(cv=5, group=numpy.repeat(numpy.arange(m), d), thread=1)
start = time.perf_counter()
model.fit(x, y)
print(json.dumps({"ms": 1000 * (time.perf_counter() - start), "coefficients": model.coef_.tolist()}))
