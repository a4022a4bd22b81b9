"""Answers in WHOOP's journal as tags."""

import re

from wearables.basics.cycle import RELATED_WORDS, is_cycle_field, mentions_cycle
from wearables.basics.text import clean, name_key
from wearables.providers.records import ANSWERED_NO, Payload, TagRow
from wearables.providers.whoop.shapes import Answer

COMMENT_LIMIT = 300
# The wording of a question changes over the years: "Have any caffeine?" became "Consumed caffeine?".
_VERB = re.compile(
    r"(did you )?(have|had|consumed?|drink|drank|take|took|used?|eat|ate|feel|felt|feeling|experienc(e|ed|ing)|"
    r"view(ed)?|receiv(e|ed)|shared?) ((any|an|a|your) )?"
)
# What must be left of the whole question, so that "caffeine late in the day" is not caffeine.
_NAMES = {
    "alcohol": "alcohol|alcoholic drinks?",
    "late meal": "(food|meal) close to bedtime|late meal",
    "sick": "sick or ill|sick|ill",
    "injury": "injury or wound|injury",
    "covid": "covid-19 symptoms",
    "stress": "stress|stressed",
    "late screen time": "screen device in (your )?bed",
    "shared bed": "bed",
    "travel": "travel(l?ed)? on a plane",
    "period": "menstruating|menstruation",
    "cannabis": "marijuana|cannabis",
    "massage": "massage therapy",
    **{name: name for name in ("caffeine", "creatine", "magnesium", "melatonin", "nicotine", "tobacco", "cbd")},
    **{name: name for name in ("sauna", "ice bath", "cold shower", "fever", "headache", "migraine")},
}


def is_about_cycle(name: str) -> bool:
    return is_cycle_field(name) or bool(RELATED_WORDS.search(name_key(name)))


def tag_name(question: str) -> str:
    words = name_key(question).rstrip("? ")
    subject = words[verb.end() :] if (verb := _VERB.match(words)) else words
    short = (name for name, pattern in _NAMES.items() if re.fullmatch(pattern, subject))
    return next(short, None) or clean(question.rstrip("? "), 100) or "note"


def tag(payload: Payload) -> TagRow:
    answer = Answer.model_validate(payload)
    name, comment = tag_name(answer.question), answer.notes
    about_cycle, comment_about_cycle = is_about_cycle(answer.question), mentions_cycle(comment)
    if answer.is_yes is None:
        name, comment = "note", f"On {name}: {comment}" if answer.question else comment
        about_cycle |= comment_about_cycle
    return TagRow(
        kind=ANSWERED_NO if answer.is_yes is False else "tag",
        name=name,
        comment=clean(comment, COMMENT_LIMIT),
        start_day=answer.day,
        end_day=answer.day,
        start_time="",
        end_time="",
        about_cycle=about_cycle,
        comment_about_cycle=comment_about_cycle,
    )
