import threading

# Held around every import inside a function. Threads that enter a package such as SciPy by different modules
# deadlock on Python's own locks, and Python resolves that by leaving the package half-imported for good.
importing = threading.RLock()
