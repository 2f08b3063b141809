"""Times Rbeast on each monthly series in a JSON file, in milliseconds."""
import json
import sys
import timeit

import numpy
import Rbeast

times = []
for values in json.load(open(sys.argv[1])):
    def fit():
        Rbeast.beast(numpy.array(values), period=12, precPriorType="uniform", quiet=1, print_param=0, print_progress=0)
    times.append(1000 * min(timeit.repeat(fit, number=1, repeat=3)))
print(json.dumps(times))
