"""Times pandas on a CSV file whose first column holds dates."""
import json
import sys
import timeit

import pandas


def read():
    return pandas.read_csv(sys.argv[1], parse_dates=[0])


total = float(read().select_dtypes("number").sum().sum())
print(json.dumps({"ms": 1000 * min(timeit.repeat(read, number=1, repeat=3)), "total": total}))
