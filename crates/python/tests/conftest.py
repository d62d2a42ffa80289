import os
import signal

# The models are tiny, and the other libraries' threads only slow them down.
os.environ.setdefault("OMP_NUM_THREADS", "1")
os.environ.setdefault("MPLBACKEND", "Agg")

# A background job starts with Ctrl-C ignored, so tests that wait for one would hang.
signal.signal(signal.SIGINT, signal.default_int_handler)
