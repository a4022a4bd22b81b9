"""Whatever is done in whatever order, an assistant sees the ring's values only while the last word is Yes."""

import json
import re

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, precondition, rule, run_state_machine_as_test

from mcpgateway.resources import PERIODS
from tests.support.database import empty_tables
from tests.support.everything import every_call
from tests.support.http import web
from tests.support.mcp import Assistant, readable
from tests.support.oauth import PASSWORD, Visitor
from tests.support.people import Ring, Training, consent
from tests.support.tasks import outcome, settle
from wearables.models import User
from wearables.simulator.oura.export import write_export

pytestmark = pytest.mark.usefixtures("stored_directly")

# No other figure here is either of these.
HRV, PULSE = 193, 97
RING_VALUES = re.compile(rf"(?<![\w.])({HRV}|{PULSE})(?!\w)")
ANSWERS = st.sampled_from(["yes", "no"])


class World(RuleBasedStateMachine):
    def __init__(self, server, simulator, folder, seen):
        super().__init__()
        empty_tables()
        simulator.reset()
        self.server, self.seen = server, seen
        self.ring = Ring.connect(simulator)
        self.training = Training.connect(simulator, self.ring)
        self.training.account.profile["oura_wellness_keys"] = ["hrv", "restingHR"]
        for days_ago in range(2):
            self.ring.add_night(days_ago, average_hrv=HRV, lowest_heart_rate=PULSE)
            self.training.set_wellness(days_ago, hrv=HRV, restingHR=PULSE, weight=70)
        self.ring.sync(), self.training.sync()
        self.athlete, self.page = self.ring.athlete, f"/athletes/{self.ring.athlete.pk}/"
        coach = User.objects.create_user("coach", is_staff=True)
        self.athlete.coaches.add(coach)
        self.coach, self.own = Visitor(server).become(coach), None
        self.operator = Visitor(server).become(User.objects.create_superuser("operator"))
        self.ask = Assistant.with_key(server, [self.ring], allow=["location", "cycle"])
        self.files = [write_export(folder / "oura.zip", self.ring.account).read_bytes()]
        self.closed_in = {}
        self.closed_by, self.is_coached = None, True

    @property
    def decider(self):
        return self.own or (self.coach if self.is_coached else self.operator)

    def answered(self, answer):
        """The rule, apart from the code: a No always holds, and a coach cannot undo the athlete's."""
        if answer == "no":
            self.closed_by = self.closed_by or "someone"
        elif not (self.closed_by == "athlete" and self.decider is self.coach):
            self.closed_by = None

    def check(self):
        settle()
        if self.own and self.closed_by:
            self.closed_by = "athlete"
        shown = bool(RING_VALUES.search(self.ask.text("get_wellness") + readable(self.ask.result("get_sleep"))))
        assert not (shown and self.closed_by)
        self.seen.add((self.closed_by, shown))

    @initialize(invited=st.booleans())
    def begin_with_a_no(self, invited):
        if invited:
            self.invite()
        self.choose("no")

    @rule(answer=ANSWERS)
    def choose(self, answer):
        self.decider.post(self.page + "sharing/", self.sharing_form(answer))
        self.answered(answer)
        self.check()

    def sharing_form(self, answer):
        coaches = list(self.athlete.coaches.values_list("pk", flat=True)) if self.is_coached else []
        return {"shared": answer, "allows_stdio": "on", "coaches": coaches}

    @rule(answer=ANSWERS)
    def connect_the_ring(self, answer):
        reply = self.decider.post(self.page + "connect/oura/", {"shared": answer})
        if reply.status_code == 302:
            back = web.get(consent(reply.headers["location"], self.ring.account.id)).headers["location"]
            assert self.decider.get(back.removeprefix(self.server)).status_code == 302
            self.ring.sync()
        self.answered(answer)
        self.check()

    @rule(still_relays=st.booleans())
    def connect_intervals(self, still_relays):
        self.training.account.profile["oura_wellness_keys"] = ["hrv", "restingHR"] if still_relays else []
        self.decider.post(self.page + "connect/intervals/", {"intervals_key": self.training.account.key})
        self.training.sync()
        self.check()

    @rule(action=st.sampled_from(["erase", "disconnect"]), source=st.sampled_from(["oura", "intervals"]))
    def remove(self, action, source):
        if source == "intervals" and action == "erase":
            self.decider.post(f"{self.page}erase/intervals/", {"confirmation": "alex"})
            return self.connect_intervals(still_relays=False)
        self.decider.post(f"{self.page}{action}/{source}/", {"confirmation": "alex"})
        return self.check()

    @rule()
    def export(self):
        self.files.append(self.decider.post(self.page + "export/").content)
        self.closed_in[self.files[-1]] = self.closed_by

    @rule(number=st.integers(0, 5), answer=ANSWERS)
    def import_a_file(self, number, answer):
        file = self.files[-1 - number % len(self.files)]
        was_asked = 'name="shared"' in self.operator_or_decider.get(self.page + "import/").text
        reply = self.operator_or_decider.post(self.page + "import/", {"shared": answer}, files={"file": file})
        if "Stored " in outcome(self.operator_or_decider, reply):
            if was_asked and answer == "no":
                self.answered("no")
            if self.closed_in.get(file) and self.closed_by != "athlete":
                self.closed_by = self.closed_in[file]
        self.check()

    @property
    def operator_or_decider(self):
        return self.own or self.operator

    @precondition(lambda self: self.athlete.imports.exists())
    @rule()
    def undo_an_import(self):
        assert self.decider.post(f"{self.page}imports/{self.athlete.imports.first().pk}/undo/").status_code == 302
        self.check()

    @precondition(lambda self: not self.own)
    @rule()
    def invite(self):
        link = re.search(r"/invitation/wml_[\w-]+/", self.decider.post(self.page + "invite/").text)[0]
        self.own = Visitor(self.server)
        form = {"username": "alex", "password1": PASSWORD, "password2": PASSWORD, "agree": "yes"}
        assert self.own.post(link, form).status_code == 302
        self.check()

    @precondition(lambda self: self.own and self.is_coached)
    @rule()
    def withdraw_the_coach(self):
        self.is_coached = False
        self.choose("no" if self.closed_by else "yes")

    @precondition(lambda self: self.own)
    @rule()
    def delete_the_account(self):
        account = User.objects.get(username="alex")
        assert self.operator.post(f"/admin/wearables/user/{account.pk}/delete/", {"post": "yes"}).status_code == 302
        self.own = None
        self.check()
        if self.is_coached:
            self.choose("yes")

    def teardown(self):
        if not self.closed_by:
            return
        for tool, arguments in every_call():
            told = readable(self.ask.result(tool, **arguments))
            assert not RING_VALUES.search(told), (tool, told)
        for period in PERIODS:
            assert not RING_VALUES.search(json.dumps(self.ask.read(f"wearables://alex/{period}")))
        chart = self.ask.result("get_metric_chart", metrics="avg_hrv,resting_hr,lowest_hr")
        assert [block["type"] for block in chart["content"]] == ["text"]
        assert not RING_VALUES.search(readable(chart))
        assert 'name="shared"' in self.decider.get(self.page + "sharing/").text


def test_no_sequence_shows_what_was_withheld(server, simulator, tmp_path):
    seen = set()

    run_state_machine_as_test(
        lambda: World(server, simulator, tmp_path, seen), settings=settings(max_examples=10, stateful_step_count=10)
    )

    assert seen >= {(None, True), ("someone", False), ("athlete", False)}
