"""The entry point behind `wearables-mcp`, `manage.py` and `manage.sh`."""

import gc
import importlib
import os
import sys

from django.core.exceptions import ImproperlyConfigured
from django.core.management import execute_from_command_line

from config import environment
from config.desktop.options import switch_to_desktop
from wearables import __version__

OVERVIEW = """\
Usage: wearables-mcp COMMAND [options]      (COMMAND --help explains each)

  serve            Run the server and the sync worker
  demo             Run the server on separate, synthetic data
  stdio            Speak MCP on standard input and output
  install          Print set-up lines for MCP clients
  bundle           Build the extension for Claude Desktop
  desktop          What that extension runs: stdio, with the pages on this computer
  athlete          Add, list, show, edit or remove athletes
  connect          Connect an athlete's data source
  disconnect       Disconnect a source, or erase it
  key              Create, list, rotate or revoke access keys
  setup_link       Print a one-time link that creates an operator
  createsuperuser  Add an operator, who can sign in
  sync             Fetch now, history included
  cache            Show what is stored, or forget what can be fetched again
  rebuild          Derive all figures again from the stored records
  importdata       Import activity files, or an export: Apple Health, WHOOP, Oura, Strava, this server's
  imports          List an athlete's imports, or undo one
  tasks            List imports and other long work, or cancel one
  exportdata       Write all of an athlete's data to a ZIP
  adopt            Take over an installation of intervals-mcp or my-oura-mcp
  backup           Write the database and its keys to one file
  restore          Put a backup back
  rotate_secrets   Encrypt stored credentials with a new key
  doctor           Check the installation, and name each fix

Django's own commands work too: `wearables-mcp help --commands` lists them.
"""


def main(arguments: list[str] | None = None) -> None:
    arguments = arguments or sys.argv[1:]
    if arguments in ([], ["help"], ["--help"], ["-h"]):
        sys.stdout.write(OVERVIEW)
        return
    if arguments == ["--version"]:
        sys.stdout.write(f"{__version__}\n")
        return
    # Start-up and syncing make many objects and few cycles, so the default collects far too often.
    gc.set_threshold(50_000, 20, 20)
    # Everything this program writes holds health data or secrets.
    os.umask(0o077)
    os.environ["DJANGO_SETTINGS_MODULE"] = "config.settings"
    # Otherwise httpx loads its own command line, and with it three libraries, at every start.
    sys.modules.setdefault("httpx._main", None)  # type: ignore[arg-type]
    try:
        if arguments[0] == "demo":
            environment.switch_to_demo()
        if arguments[0] == "desktop":
            switch_to_desktop()
        # Django would hide a settings error behind "Unknown command".
        importlib.import_module("config.settings")
        execute_from_command_line(["wearables-mcp", *arguments])
    except ImproperlyConfigured as error:
        sys.exit(str(error))
    except KeyboardInterrupt:
        sys.exit(130)
