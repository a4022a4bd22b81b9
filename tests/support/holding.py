import threading


class Hold:
    """Keeps requests unanswered until the block ends."""

    def __init__(self, simulator, path, after=0, times=1):
        self.reached, self._released = threading.Event(), threading.Event()
        self.count = 0
        simulator.fail(path, self._wait, after=after, times=times)

    def _wait(self, request):
        self.count += 1
        self.reached.set()
        self._released.wait(60)

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self._released.set()
