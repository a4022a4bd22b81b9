import json
from contextlib import suppress
from typing import Any

import orjson


def loads(text: str) -> Any:
    try:
        return orjson.loads(text)
    except ValueError:
        # Slower, but it takes the broken Unicode that providers can send.
        return json.loads(text)


def canonical(value: Any) -> str:
    """Compact ASCII with sorted keys. Stored digests rest on this form."""
    with suppress(orjson.JSONEncodeError):
        if (text := orjson.dumps(value, option=orjson.OPT_SORT_KEYS)).isascii():
            return text.decode()
    return json.dumps(value, separators=(",", ":"), sort_keys=True)
