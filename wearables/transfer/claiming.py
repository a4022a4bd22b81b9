"""Hands each file of an upload to the source that claims it."""

from wearables.basics.errors import UserError
from wearables.providers.base import Files
from wearables.providers.registry import providers
from wearables.transfer.archive import Member
from wearables.transfer.report import Report, some_of


def readers() -> dict[str, Files]:
    return {name: provider.files for name, provider in providers().items() if provider.files}


def accepted() -> str:
    return f"{', '.join(files.accepts for files in readers().values())}, or an export of this server"


def claims(members: list[Member], report: Report) -> dict[str, list[Member]]:
    report.notes += [f"Skipped {member.name}: {member.fault}." for member in members if member.fault]
    found, rest = {}, [member for member in members if not member.fault]
    for name, files in sorted(readers().items(), key=lambda each: each[1].claims_last - each[1].claims_first):
        if rest and (own := files.claims(rest)):
            found[name], taken = own, set(own)
            rest = [member for member in rest if member not in taken]
    if not found:
        raise UserError(" ".join([_refusal(members), *report.notes[:5]]))
    if rest:
        report.notes.append(f"Skipped, as not a kind that can be imported: {some_of([each.name for each in rest])}.")
    return found


def _refusal(members: list[Member]) -> str:
    names = ", ".join(member.name for member in members[:5]) + (" and more" if len(members) > 5 else "")
    subject, holds = (names, "") if len(members) == 1 else ("That", f" (it holds {names or 'nothing'})")
    return (
        f"{subject} is not a file that can be imported{holds}, so nothing was stored: give "
        f"{accepted()}. "
        "A workbook must first be saved as CSV."
    )
