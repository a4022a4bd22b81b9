"""Recognises text about the menstrual cycle, which needs a category of its own. A word list, so best effort."""

import re
import unicodedata

from wearables.basics.text import clean, name_key

_CYCLE_WORDS = re.compile(
    r"(?<![a-z])(period[eos]?|mens|menstr\w*|menses|pms|pmdd|ovul\w*|spotting|luteal|follicular|cycle\W*day|"
    r"pregnan\w*|miscarriage|postpartum|breast ?feed\w*|contracept\w*|birth ?control|the pill|iud|ivf|fertil\w*|"
    r"\w*menopaus\w*|hot ?fl[au]sh\w*|cervical mucus|tampons?|regelblutung|zyklus\w*|règles|regla|kuukautis\w*|"
    r"месячн\w*|менстр\w*)(?![a-z])|月经|生理",
    re.IGNORECASE,
)


# In training, most periods are of another kind.
_OTHER_PERIODS = re.compile(
    r"\b(base|build|prep\w*|peak|taper\w*|race|rest|recovery|transition|training|work|off|easy|hard|long|short|"
    r"time|min\w*|sec\w*|week|warm.?up|cool.?down)[ -]periods?\b|\bperiods? of\b|\bmens (?=race|open|elite|\d)",
    re.IGNORECASE,
)
# Enough in a tag's name, though not in a sentence.
RELATED_WORDS = re.compile(
    r"\b(nursing|\w*feeding (a|an|your) (baby|infant)|pumping|lactat(ing|ion)|breasts?|hormon\w*|hrt|"
    r"o?estrogen|progest\w*|(pre|post)-?natal|trimester|morning sickness|conceiv\w*|vagin\w*|pelvic|"
    r"endometri\w*|pcos)\b"
)
# How people put it in a journal, where a "long period" is not one of training.
_JOURNAL_WORDS = re.compile(
    r"^\W*((bad|mild|light|medium|my) )?(cramp(s|ing)?|cycle|flow|bleeding|pill)( day)?\W*$|"
    r"^\W*(cycle\W*(start\w*|end\w*|d?\d\d?)|cd ?\d\d?|(long|short|hard|easy) period)\W*$|"
    r"\b(heavy (flow|bleeding|cramps)|(start|end|day( \d+)?) of (my )?cycle|(first|my) period|time of the month|"
    r"ovar(y|ies|ian))\b|🩸"
)
_CODE_PAGES = ("cp1252", "latin_1")


def mentions_cycle(*texts: str) -> bool:
    # A spreadsheet that took UTF-8 for Windows text saves "règles" as "rÃ¨gles".
    garbled = [
        text.encode(page, "ignore").decode(errors="ignore")
        for text in texts
        if not text.isascii()
        for page in _CODE_PAGES
    ]
    plain = (clean(text, len(text) + 1).replace("_", " ") for text in (*texts, *garbled))
    return any(_CYCLE_WORDS.search(_OTHER_PERIODS.sub("", text)) for text in plain)


def is_cycle_comment(text: str) -> bool:
    """For what someone typed in the journal. "Leg cramps" and "cycle to work" are not."""
    words = unicodedata.normalize("NFKC", text).casefold().replace("_", " ")
    return mentions_cycle(text, words) or bool(_JOURNAL_WORDS.search(words))


def is_cycle_tag(name: str) -> bool:
    return is_cycle_comment(name) or bool(RELATED_WORDS.search(name_key(name).replace("_", " ")))


def is_cycle_field(name: str) -> bool:
    """For field names such as menstrualPhase or CycleDay."""
    words = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name)
    return mentions_cycle(words) or bool(re.search(r"(?i)(?<![a-z])(cycle|cramps|bleeding)(?![a-z])", words))
