"""Starts commands from a process that has already imported the libraries, which halves the suite's time.

Each command is still a process of its own that runs `manage.py` from the top, with its own arguments, environment,
streams and signals. Nothing of the project is imported ahead of time.

    warm_start.py serve SOCKET           wait for commands until standard input ends
    warm_start.py SOCKET SCRIPT ARGS...  stand in for `python SCRIPT ARGS...`
"""

import marshal
import os
import signal
import socket
import sys

LIBRARIES = """
    anyio cryptography.fernet cryptography.x509 dateutil.parser django.contrib.admin django.core.management
    django.core.handlers.asgi django.db.backends.sqlite3.base django.db.migrations.executor django.db.models
    django.template.defaulttags django.test django.views.generic dotenv environ filelock httpx jwcrypto.jwk mcp.server
    mcp.server.sse mcp.server.stdio numpy oauthlib.oauth2 platformdirs psycopg requests rich.progress rich.table
    scipy.linalg scipy.special tenacity twisted.web.http twisted.internet.endpoints autobahn.websocket.protocol
    oauth2_provider.validators
"""


def serve(address):
    import gc
    import importlib
    import select

    listener = socket.create_server(address, family=socket.AF_UNIX, backlog=64)
    for name in LIBRARIES.split():
        importlib.import_module(name)
    gc.freeze()
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    while listener in select.select([listener, sys.stdin], [], [])[0]:
        caller, _ = listener.accept()
        if os.fork() == 0:
            listener.close()
            signal.signal(signal.SIGCHLD, signal.SIG_DFL)
            return supervise(caller)
        caller.close()
    return None


def supervise(caller):
    import threading
    from contextlib import suppress

    size, streams, _, _ = socket.recv_fds(caller, 8, 3)
    request = marshal.loads(caller.recv(int(size), socket.MSG_WAITALL))
    command = os.fork()
    if command == 0:
        caller.close()
        return become(*request, streams)
    for stream in streams:
        os.close(stream)

    def pass_on_signals():
        with suppress(OSError):
            while number := caller.recv(1):
                os.kill(command, number[0])
            os.kill(command, signal.SIGKILL)

    threading.Thread(target=pass_on_signals, daemon=True).start()
    try:
        caller.sendall(b"%d" % os.waitstatus_to_exitcode(os.waitpid(command, 0)[1]))
    finally:
        os._exit(0)


def become(arguments, environment, folder, streams):
    import runpy
    import tempfile

    for number, (stream, name, mode) in enumerate(zip(streams, ("stdin", "stdout", "stderr"), "rww", strict=True)):
        os.dup2(stream, number)
        os.close(stream)
        setattr(sys, name, open(number, mode, 1 if name == "stderr" else -1, closefd=False))  # noqa: SIM115
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(environment)
    tempfile.tempdir = None
    sys.argv = arguments
    sys.path.insert(0, arguments[0].rpartition("/")[0])
    runpy.run_path(arguments[0], run_name="__main__")


def stand_in(address, arguments):
    request = marshal.dumps((arguments, dict(os.environ), os.getcwd()))  # noqa: PTH109
    with socket.socket(socket.AF_UNIX) as server:
        server.connect(address)
        socket.send_fds(server, [b"%08d" % len(request)], [0, 1, 2])
        server.sendall(request)
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, lambda received, _: server.send(bytes([received])))
        sys.exit(int(server.recv(8)))


if __name__ == "__main__":
    serve(sys.argv[2]) if sys.argv[1] == "serve" else stand_in(sys.argv[1], sys.argv[2:])
