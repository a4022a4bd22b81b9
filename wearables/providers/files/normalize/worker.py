"""A process that reads files for an import."""

import multiprocessing
import os
import signal
import threading


def end_with_parent() -> None:
    """After a kill it would otherwise wait for work for ever. Ctrl+C is the parent's to handle."""

    def watch() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()
