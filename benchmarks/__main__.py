"""`python -m benchmarks [numeric] [sliders] ...`: every part, if none is named."""

import importlib
import os
import sys

# Before numpy loads, here and in every process that we start.
os.environ |= {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1", "MKL_NUM_THREADS": "1"}

for name in sys.argv[1:] or ["numeric", "own_models", "startup", "sliders", "endurance"]:
    print(f"\n## {name}\n", flush=True)
    importlib.import_module(f"benchmarks.{name}").main()
