"""Searches for a value that must not show, which must not hit on what differs from run to run."""

import json
import re

PICTURE = r'"data": "[^"]*"'
# A stub from Strava has its id without the letter.
TRAINING_ID = r"""\bi\d{4,}|(?<=["'])\d{7,}(?=["'])"""
PORT = r"(?<=127\.0\.0\.1):\d+"


def marks_in(replies, *marks):
    """Those that a text, or the JSON of anything else, holds. Pictures, ids and ports can hold any digits."""
    text = replies if isinstance(replies, str) else json.dumps(replies)
    steady = re.sub(f"{PICTURE}|{TRAINING_ID}|{PORT}", "", text)
    return [mark for mark in marks if mark in steady]
