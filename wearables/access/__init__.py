"""The one way from a request to an athlete's data."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property

from django.db.models import Q, QuerySet

from wearables.access.snapshot import Snapshot
from wearables.basics.cycle import mentions_cycle
from wearables.basics.errors import UserError
from wearables.basics.text import name_key, quoted
from wearables.models import Athlete, Connection, User

CATEGORIES = ("location", "cycle")
NO_ATHLETES = "This grant holds no athletes: ask the server's operator for a new key, or connect again."


SCREENED = "[needs the cycle category]"


@dataclass(frozen=True)
class Authorised:
    """An athlete whom the caller may read, and how much."""

    athlete: Athlete
    categories: frozenset[str]
    for_assistant: bool
    user: User | None
    snapshot: Snapshot = field(compare=False)

    @property
    def in_browser(self) -> bool:
        return self.user is not None and not self.for_assistant

    @property
    def is_self(self) -> bool:
        return self.user is not None and self.athlete.user_id == self.user.pk

    @property
    def decides(self) -> bool:
        """On credentials and sharing. An athlete with an account has the last word."""
        return self.is_self if self.athlete.user_id else self.manages

    @property
    def may_erase(self) -> bool:
        return self.decides or self.user is None or self.user.is_superuser

    def may_disconnect(self, connection: Connection) -> bool:
        """Whoever gave a key can take it back."""
        return self.may_erase or (self.user is not None and connection.entered_by_id == self.user.pk)

    @cached_property
    def manages(self) -> bool:
        """Whether the caller is this athlete's coach or an operator, and so may see workouts hidden from them."""
        # Nobody is authorised but operators, coaches and the athlete, so only the last needs looking up.
        if self.user is None or self.user.is_superuser or not self.is_self:
            return True
        return self.athlete.coaches.filter(pk=self.user.pk).exists()

    def screened(self, text: str) -> str:
        """Someone's own words, unless they are about the cycle and that is not granted."""
        return text if not text or "cycle" in self.categories or not mentions_cycle(text) else SCREENED

    @property
    def all_connections(self) -> list[Connection]:
        """For reporting state. Data is read only from `connections`."""
        return self.snapshot.connections

    @property
    def connections(self) -> list[Connection]:
        return [each for each in self.all_connections if each.shared or not self.for_assistant]

    def is_withheld(self, source: str) -> bool:
        """Whether or not it is still connected, since other sources may hold copies of its values."""
        unshared = (each.provider for each in self.all_connections if not each.shared)
        return self.for_assistant and (source in self.athlete.withheld or source in unshared)


@dataclass(frozen=True)
class Access:
    athletes: list[Authorised]
    when_empty: str = NO_ATHLETES
    handed_out: dict[int, Athlete] = field(default_factory=dict, compare=False)
    """For the access log."""

    def everyone(self) -> list[Authorised]:
        if not self.athletes:
            raise UserError(self.when_empty)
        return [self._hand_out(authorised) for authorised in self.athletes]

    def _hand_out(self, authorised: Authorised) -> Authorised:
        self.handed_out[authorised.athlete.pk] = authorised.athlete
        return authorised

    def pick(self, name: str | None) -> Authorised:
        """Unknown and forbidden names answer alike."""
        everyone = self.athletes or self.everyone()
        if name is None and len(everyone) == 1:
            return self._hand_out(everyone[0])
        wanted = name_key(name or "")
        for authorised in everyone:
            if authorised.athlete.name_key == wanted:
                return self._hand_out(authorised)
        displayed = [each for each in everyone if wanted and name_key(each.athlete.display_name) == wanted]
        if len(displayed) == 1:
            return self._hand_out(displayed[0])
        if displayed:
            names = " or ".join(each.athlete.name for each in displayed)
            raise UserError(f"Several athletes are shown as {quoted(name)}: ask which is meant, and pass {names}.")
        problem = "Say whose data to read" if name is None else f"No athlete {quoted(name)} in this grant"
        names = ", ".join(authorised.athlete.name for authorised in everyone)
        raise UserError(f"{problem}: pass athlete as one of {names}.")


def visible_to(user: User) -> QuerySet[Athlete]:
    return assigned_to(user) if user.is_active else Athlete.objects.none()


def assigned_to(user: User) -> QuerySet[Athlete]:
    if user.is_superuser:
        return Athlete.objects.all()
    coached = Athlete.coaches.through.objects.filter(user=user).values("athlete")
    return Athlete.objects.filter(Q(user=user) | Q(pk__in=coached))


def authorise(
    user: User | None,
    among: Q,
    categories: Iterable[str],
    *,
    for_assistant: bool,
    when_empty: str = NO_ATHLETES,
) -> Access:
    """Those athletes matching `among` whom `user` may see now. None is the operator at the command line."""
    categories, visible = frozenset(categories), Athlete.objects.all() if user is None else visible_to(user)
    return Access(
        [
            Authorised(
                each, _capped(categories, each) if for_assistant else categories, for_assistant, user, Snapshot(each)
            )
            for each in visible.filter(among)
        ],
        when_empty,
    )


def _capped(categories: frozenset[str], athlete: Athlete) -> frozenset[str]:
    allowed = {"location": athlete.allows_location, "cycle": athlete.allows_cycle}
    return frozenset(category for category in categories if allowed[category])
