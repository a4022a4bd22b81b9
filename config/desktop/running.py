"""MCP on standard input and output, and the pages, on one event loop."""

import asyncio
import socket

from mcp.server.stdio import stdio_server

from config.desktop.access import DesktopAccess
from config.desktop.pages import Pages
from config.serving import launcher
from mcpgateway.server import build_server

LOOK_EVERY_S = 0.5


def run(access: DesktopAccess, pages: Pages, listener: socket.socket | None) -> bool:
    """True once standard input has closed, or False after a signal."""
    server = build_server(lambda grant: access(), started_for=access.first)
    tasks: list[asyncio.Future[None]] = []

    async def speak() -> None:
        async with stdio_server() as (incoming, outgoing):
            await server.run(incoming, outgoing, server.create_initialization_options())

    async def take_over_the_pages() -> None:
        while (claimed := pages.claim()) is None:
            await asyncio.sleep(LOOK_EVERY_S)
        daphne.adopt(claimed)

    def start() -> None:
        tasks.append(speaking := asyncio.ensure_future(speak()))
        speaking.add_done_callback(lambda _: daphne.stop())
        if listener is None:
            tasks.append(asyncio.ensure_future(take_over_the_pages()))

    daphne = launcher.prepare(listener, start)
    daphne.run()
    for task in tasks:
        if task.done():
            task.result()
    return tasks[0].done()
