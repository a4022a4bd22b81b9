"""Any catalogue metrics, stored or derived."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date

from wearables.access import Authorised
from wearables.analysis import stretches
from wearables.analysis.rolling import FORTNIGHT
from wearables.basics.days import DAY, Span
from wearables.metrics import CATALOGUE, FITNESS, TRAINING, Value
from wearables.queries import activities, daily, volume
from wearables.queries.derived import DERIVED
from wearables.queries.gaps import Provenance
from wearables.queries.series import Daily, Series, joined


def load(who: Authorised, keys: Sequence[str], span: Span, sport: str | None = None) -> Daily:
    """`sport` narrows the training metrics and `load`."""
    keys = daily.with_companions(who, keys)
    sums_load = sport or (activities.recorders(who) and not daily.has_source(who, ["load"]))
    trained = [key for key in keys if key in TRAINING or (key == "load" and sums_load)]
    others = [key for key in keys if key not in trained]
    loaded = volume.load(who, trained, span, sport) if trained else Daily(span, {}, Provenance())
    if trained and others and not daily.has_source(who, _stored_keys(others)):
        loaded.provenance.notes.append(f"No connected source has {', '.join(others)}.")
    elif others:
        rest = _measured_and_derived(who, others, span)
        loaded.series.update(rest.series)
        loaded.provenance.add(rest.provenance)
    if sport and (whole := [key for key in others if not trained or key in (*FITNESS, "monotony", "strain")]):
        loaded.provenance.notes.append(
            f"sport_type narrows only {', '.join(TRAINING)} and load, not {', '.join(whole)}."
        )
    return Daily(span, {key: loaded.series[key] for key in keys if key in loaded.series}, loaded.provenance)


def _stored_keys(keys: Sequence[str]) -> list[str]:
    return list(dict.fromkeys(DERIVED[key].inputs[0] if key in DERIVED else key for key in keys))


def _measured_and_derived(who: Authorised, keys: Sequence[str], span: Span) -> Daily:
    """A derived metric's gaps and faults are those of what it is derived from."""
    base = daily.load(who, _stored_keys(keys), span)
    series = {}
    for key in keys:
        if found := _derive(who, key, span, base.provenance) if key in DERIVED else base.series.get(key):
            series[key] = found
        if found and key in DERIVED:
            base.provenance.notes.append(f"{key} {DERIVED[key].rule.format(need=who.athlete.sleep_need_h)}.")
            base.provenance.sources = list(dict.fromkeys([*base.provenance.sources, found.source]))
    return Daily(span, series, base.provenance)


def _derive(who: Authorised, key: str, span: Span, provenance: Provenance) -> Series | None:
    derived = DERIVED[key]
    inputs = daily.without_notes(who, derived.inputs, Span(span.start - (FORTNIGHT - 1) * DAY, span.end))
    if derived.inputs[0] not in inputs.series:
        return None
    if inputs.provenance.notes:
        # What was left out before the range, or of a second input, bears on the range too.
        before = Span.ending(span.start - DAY, derived.days - 1)
        provenance.add(daily.without_notes(who, derived.inputs, before).provenance)
        provenance.add(daily.without_notes(who, derived.inputs[1:], span).provenance)
    base, parts = inputs.series[derived.inputs[0]], {}
    for device, own in base.by_device.items():
        alike = {name: each.by_device[device] for name, each in inputs.series.items() if device in each.by_device}
        values = derived.compute(who, replace(inputs, series=alike))
        in_span: dict[date, Value] = {day: value for day, value in values.items() if day in span}
        parts[device] = Series(CATALOGUE[key], own.source, in_span, device=device, guest=own.guest)
    whole = stretches.filling(inputs.span, [each.span for each in base.stretches])
    taken = [
        (parts[each.device], Span(days[0], days[-1]))
        for each, part in zip(base.stretches, whole, strict=False)
        if (days := [day for day in parts[each.device].values if day in part])
    ]
    return joined(taken[0][0] if taken else parts[base.device], taken)


def inventory(who: Authorised) -> dict[str, list[date]]:
    """For each metric that the athlete has, its days."""
    days = {
        key: found for key, found in daily.inventory(who).items() if key not in CATALOGUE or CATALOGUE[key].is_listed
    }
    for key, derived in DERIVED.items():
        known = days.get(derived.inputs[0])
        if known and (series := _derive(who, key, Span(known[0], known[-1]), Provenance())) and series.values:
            days[key] = list(series.values)
    return days | volume.inventory(who)
