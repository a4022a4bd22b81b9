"""Starts commands from a process that has already imported the libraries, which halves the suite's time.

Each command is still a process of its own that runs `manage.py` from the top, with its own arguments, environment,
streams and signals. Of the project, only modules that know no settings are imported ahead of time, except by `set-up`,
which takes the first steps that all commands share, and gets only the commands that would find the very same settings.

    warm_start.py serve SOCKET           wait for commands until standard input ends
    warm_start.py set-up SOCKET SCRIPT   the same, beside it, with Django set up for this environment
    warm_start.py SOCKET SCRIPT ARGS...  stand in for `python SCRIPT ARGS...`
"""

import marshal
import os
import signal
import socket
import sys
import zlib

LIBRARIES = """
    anyio cryptography.fernet cryptography.x509 dateutil.parser django.contrib.admin django.core.management
    django.core.handlers.asgi django.db.backends.sqlite3.base django.db.migrations.executor django.db.models
    django.template.defaulttags django.test django.views.generic dotenv environ filelock httpx jwcrypto.jwk mcp.server
    mcp.server.sse mcp.server.stdio numpy oauthlib.oauth2 platformdirs psycopg requests rich.progress rich.table
    scipy.linalg scipy.special tenacity twisted.web.http twisted.internet.endpoints autobahn.websocket.protocol
    oauth2_provider.validators tzlocal autobahn.wamp.protocol defusedxml.ElementTree django.contrib.auth.hashers
    fitdecode jwcrypto.jwt orjson
"""
# An import contract keeps these free of Django.
WITHOUT_SETTINGS = ("analysis/*.py", "providers/*/normalize/*.py", "recordings/normalize/*.py")


def set_up_address(address, script, environment):
    """Changes with anything that the settings are read from."""
    inputs = [script, sorted(item for item in environment.items() if item[0] != "PYTEST_CURRENT_TEST")]
    folder = environment.get("DATA_DIR", "")
    for path in (f"{folder}/.env", f"{folder}/secrets.json"):
        try:
            with open(path, "rb") as file:  # noqa: PTH123
                inputs += [file.read(), os.fstat(file.fileno()).st_mode]
        except OSError:
            inputs.append(None)
    return f"{address}-{zlib.crc32(repr(inputs).encode())}"


def import_libraries():
    import importlib
    from pathlib import Path

    for name in LIBRARIES.split():
        importlib.import_module(name)
    root = Path(__file__).resolve().parents[2]
    sys.path.insert(0, str(root))
    for pattern in WITHOUT_SETTINGS:
        for path in sorted((root / "wearables").glob(pattern)):
            importlib.import_module(".".join(path.relative_to(root).with_suffix("").parts).removesuffix(".__init__"))
    del sys.path[0]


def set_up_django():
    import importlib

    import django
    from django.db.migrations.loader import MigrationLoader

    os.environ["DJANGO_SETTINGS_MODULE"] = "config.settings"
    importlib.import_module("config.cli")
    django.setup()
    importlib.import_module("wearables.management.base")
    importlib.import_module("wearables.providers.registry").providers()
    MigrationLoader(None)
    os.write(1, b"ready\n")


def serve(address, get_ready):
    import gc
    import select

    # Callers wait for the file, which a socket makes before it listens.
    listener = socket.create_server(f"{address}.new", family=socket.AF_UNIX, backlog=64)
    os.rename(f"{address}.new", address)  # noqa: PTH104
    before = dict(os.environ)
    gc.disable()
    get_ready()
    added = dict(os.environ.items() - before.items())
    gc.freeze()
    gc.enable()
    signal.signal(signal.SIGCHLD, reap)
    while listener in select.select([listener, sys.stdin], [], [])[0]:
        caller, _ = listener.accept()
        if os.fork() == 0:
            listener.close()
            signal.signal(signal.SIGCHLD, signal.SIG_DFL)
            return supervise(caller, added)
        caller.close()
    return None


def reap(*_):
    """Ignoring the signal would do, but would hide the commands' processor time from `time`."""
    from contextlib import suppress

    with suppress(ChildProcessError):
        while os.waitpid(-1, os.WNOHANG)[0]:
            pass


def supervise(caller, added):
    import threading
    from contextlib import suppress

    size, streams, _, _ = socket.recv_fds(caller, 8, 3)
    arguments, environment, folder = marshal.loads(caller.recv(int(size), socket.MSG_WAITALL))
    command = os.fork()
    if command == 0:
        caller.close()
        return become(arguments, environment | added, folder, streams)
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
    run(arguments[0])


def run(script):
    """Ends as Python would, short of freeing every object, which copies all the memory that the fork shares."""
    import atexit
    import runpy
    import threading

    status = 0
    try:
        runpy.run_path(script, run_name="__main__")
    except SystemExit as stop:
        status = stop.code or 0
    if not isinstance(status, int):
        sys.stderr.write(f"{status}\n")
        status = 1
    threading._shutdown()
    atexit._run_exitfuncs()
    sys.stdout.flush()
    sys.stderr.flush()
    os._exit(status)


def stand_in(address, arguments):
    request = marshal.dumps((arguments, dict(os.environ), os.getcwd()))  # noqa: PTH109
    with socket.socket(socket.AF_UNIX) as server:
        # The demo moves to another folder before it reads the settings.
        if arguments[1:2] == ["demo"] or server.connect_ex(set_up_address(address, arguments[0], os.environ)):
            server.connect(address)
        socket.send_fds(server, [b"%08d" % len(request)], [0, 1, 2])
        server.sendall(request)
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, lambda received, _: server.send(bytes([received])))
        sys.exit(int(server.recv(8)))


if __name__ == "__main__":
    if sys.argv[1] == "serve":
        serve(sys.argv[2], import_libraries)
    elif sys.argv[1] == "set-up":
        sys.path[0] = sys.argv[3].rpartition("/")[0]
        serve(set_up_address(*sys.argv[2:], os.environ), set_up_django)
    else:
        stand_in(sys.argv[1], sys.argv[2:])
