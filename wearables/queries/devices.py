"""Chooses the device that answers for a metric, and those that went before or after it."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from datetime import date

from wearables.access import Authorised
from wearables.analysis import stretches
from wearables.analysis.choosing import Offer, best_offer
from wearables.basics.days import Span, describe
from wearables.metrics import FITNESS
from wearables.providers.base import Collection
from wearables.queries import feeds, roles
from wearables.queries.feeds import Feed
from wearables.queries.screening import Screened
from wearables.queries.series import Daily, Series, joined

Enough = Callable[[Series], bool]
"""Whether one device's values suffice for a test."""


@dataclass(frozen=True)
class Share:
    """What one feed has of one metric."""

    feed: Feed
    home: Collection
    series: Series
    spans: list[Span]
    """The days that it answers for, where others answer for the rest."""


class Reading:
    """One range of an athlete's days. A feed is read once, and only if it is asked for."""

    def __init__(self, who: Authorised, keys: Sequence[str], span: Span, needed_on: date | None) -> None:
        self.who, self.span, self._keys, self._needed_on = who, span, keys, needed_on
        self.feeds = feeds.ranked(who, span)
        self._providers = [(feed, feed.provider, feed.is_device) for feed in self.feeds]
        self._keeper = roles.fitness_keeper(who.connections)
        self._days: dict[Feed, Screened] = {}
        self._shares: dict[Feed, dict[str, Share]] = defaultdict(dict)
        self.passed_over: dict[Feed, set[date]] = defaultdict(set)
        """The days on which only that device has a metric, and which no stretch took in."""

    @property
    def shares(self) -> dict[Feed, dict[str, Share]]:
        """Those that were used, in the order of the athlete's connections."""
        order = self.who.connections
        return dict(sorted(self._shares.items(), key=lambda item: order.index(item[0].connection)))

    def days(self, feed: Feed) -> Screened:
        if feed not in self._days:
            self._days[feed] = feeds.sound_days(self.who, feed, self._keys, self.span)
        return self._days[feed]

    def series(self, keys: Sequence[str]) -> dict[str, Series]:
        return {key: self._answer(key, found) for key in keys if (found := self._candidates(key))}

    def _candidates(self, key: str) -> list[Share]:
        able = [
            (feed, home, is_device)
            for feed, provider, is_device in self._providers
            if (home := provider.collection_of(key))
            and (key not in FITNESS or (feed.connection == self._keeper and not feed.guest))
        ]
        found: list[Share] = []
        for feed, home, is_device in able:
            if found and not is_device and self._needs_no_copy(found[0]):
                break
            found.append(Share(feed, home, feeds.series_of(self.who, feed, home, key, self.days(feed)), []))
        return found

    def _needs_no_copy(self, best: Share) -> bool:
        offer, days = self._offer(best), list(best.series.values)
        return (
            2 * offer.days >= self.span.days
            and (offer.has_needed_day or not self._needed_on)
            and (offer.is_preferred or not self.who.athlete.preferred_source)
            and max(days[0] - self.span.start, self.span.end - days[-1]).days < stretches.SHORTEST_CHANGE_DAYS
        )

    def _offer(self, share: Share) -> Offer:
        series, day = share.series, self._needed_on
        is_preferred = share.feed.connection.provider == self.who.athlete.preferred_source and not share.feed.guest
        # A glitch must not hand one day's answer to another device.
        has_day = day in series.values or day in series.impossible
        return Offer(len(series.values), len(series.impossible), is_preferred, has_day)

    def _first_choice(self, found: list[Share]) -> Share:
        offers = [self._offer(each) for each in found]
        worn = [at for at, each in enumerate(found) if each.feed.is_device and each.series.values]
        if self._needed_on and len(worn) > 1 and not any(each.has_needed_day for each in offers):
            # That night has not come in, so the latest that has says which device is in use.
            latest = max(max(found[at].series.values) for at in worn)
            offers = [replace(a, has_needed_day=latest in b.series.values) for a, b in zip(offers, found, strict=True)]
        best = best_offer(offers)
        if best in worn or len(worn) < 2 or offers[best].is_preferred:
            return found[best]
        # A copy that names no device would hide the change from one to the next.
        days = set[date]().union(*(found[at].series.values for at in worn))
        if 2 * len(days) < offers[best].days or self._needed_on in found[best].series.values.keys() - days:
            return found[best]
        return found[worn[best_offer([offers[at] for at in worn])]]

    def _answer(self, key: str, found: list[Share]) -> Series:
        first = self._first_choice(found) if len(found) > 1 else found[0]
        self._shares[first.feed][key] = first
        others = [each for each in found if each is not first and each.series.values]
        if not others:
            return first.series
        ordered = [first, *others]
        held = [stretches.Held(each.series.values.keys(), not each.feed.is_device) for each in ordered]
        taken = stretches.share_out(self.span, held)
        series = joined(first.series, [(ordered[place].series, span) for place, span in taken])
        if series.stretches:
            for (place, _), span in zip(taken, stretches.filling(self.span, [span for _, span in taken]), strict=True):
                ordered[place].spans.append(span)
                self._shares[ordered[place].feed][key] = ordered[place]
        for each in others:
            if each.feed.is_device and first.feed.is_device and (days := each.series.values.keys() - series.values):
                self.passed_over[each.feed] |= days
        return series


def _to_test(whole: Series, is_enough: Enough) -> tuple[Series, str]:
    """With the reason."""
    for device in dict.fromkeys(each.device for each in reversed(whole.stretches)):
        if is_enough(whole.by_device[device]):
            return whole.by_device[device], "the latest device with enough days"
    return max(whole.by_device.values(), key=lambda each: len(each.values)), "the device with the most days"


def one_each(loaded: Daily, is_enough: Enough) -> Daily:
    """For tests: each metric keeps one device's days, and a note names what is left out."""
    series, left_out = {}, defaultdict(list)
    for key, whole in loaded.series.items():
        kept, why = _to_test(whole, is_enough)
        series[key] = kept
        if others := [each for each in whole.stretches if each.device != kept.device]:
            left_out[kept.device, why, ", ".join(dict.fromkeys(each.device for each in others))].append((key, others))
    loaded.provenance.notes += [
        f"The device changed, so for {', '.join(key for key, _ in found)} only {device}'s days are tested, and not "
        f"those of {others} ({describe([each.span for each in found[0][1]], most=2)}): a change of device looks like "
        f"a change in the athlete. Nothing can be compared across it. {device} is {why}."
        for (device, why, others), found in left_out.items()
    ]
    return Daily(loaded.span, series, loaded.provenance)
