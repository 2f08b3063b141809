"""Times the adaptive estimator's prototype, from the folder given, on each data set in a JSON file."""
import json
import os
import sys
import tempfile
import timeit

os.environ["NUMBA_CACHE_DIR"] = tempfile.mkdtemp()
sys.dont_write_bytecode = True
sys.path.insert(0, sys.argv[1])

import numpy
from adaptive import adaptive

times = []
for case in json.load(open(sys.argv[2])):
    y = numpy.array(case["target"])
    aligned = [numpy.reshape(source, (len(y), -1)).mean(1) for source in case["sources"]]
    adaptive(y[:30], [source[:30] for source in aligned])
    times.append(1000 * min(timeit.repeat(lambda: adaptive(y, aligned), number=1, repeat=5 if len(y) < 500 else 1)))
print(json.dumps(times))
