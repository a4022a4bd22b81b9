"""Recognises text about the menstrual cycle, which needs a category of its own. A word list, so best effort."""

import re

from wearables.text import clean

_CYCLE_WORDS = re.compile(
    r"(?<![a-z])(period[eos]?|mens|menstr\w*|menses|pms|pmdd|ovul\w*|spotting|luteal|follicular|cycle\W*day|"
    r"pregnan\w*|miscarriage|postpartum|breast ?feed\w*|contracept\w*|birth ?control|the pill|iud|ivf|fertil\w*|"
    r"\w*menopaus\w*|hot ?fl[au]sh\w*|cervical mucus|tampons?|regelblutung|zyklus\w*|règles|regla|kuukautis\w*|"
    r"месячн\w*|менстр\w*)(?![a-z])|月经|生理",
    re.IGNORECASE,
)


def mentions_cycle(*texts: str) -> bool:
    return any(_CYCLE_WORDS.search(clean(text, len(text) + 1).replace("_", " ")) for text in texts)


def is_cycle_field(name: str) -> bool:
    """For field names such as menstrualPhase or CycleDay."""
    words = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name)
    return mentions_cycle(words) or bool(re.search(r"(?i)(?<![a-z])(cycle|cramps|bleeding)(?![a-z])", words))
