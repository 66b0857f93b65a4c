import gc
import os

# As in the command. Idle BLAS threads would spin on the core that the other test process needs.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

collect_ignore = ["firefox"]  # `make firefox` names it


def pytest_collection_finish():
    gc.freeze()  # Or else each full collection would walk all that has been imported.
