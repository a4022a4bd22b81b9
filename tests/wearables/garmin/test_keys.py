import pytest

from tests.support.browser import fill, follow, press
from tests.support.garmin import garmin_account
from wearables.basics.errors import UserError
from wearables.models import Connection, User
from wearables.people.athletes import add_athlete
from wearables.providers.garmin import account


def test_a_coach_is_offered_the_invitation_and_the_athlete_enters_the_key(browser, server, coach, simulator):
    sam, own = add_athlete("sam"), garmin_account(simulator, "sam")
    sam.coaches.add(coach)
    page = browser.page_of(server, coach)
    page.goto(f"/athletes/{sam.pk}/")
    follow(page, "Invite them to enter a key for Garmin")
    assert ("only its holder" in page.inner_text("main"), page.locator("[type=password]").count()) == (True, 0)
    press(page, "Invite sam")
    assert "/invitation/" in page.content()

    sam.user = User.objects.create_user("sam")
    sam.save()
    page = browser.page_of(server, sam.user)
    page.goto(f"/athletes/{sam.pk}/")
    follow(page, "Connect Garmin")
    for key, words in (("GCDC_never-issued", "does not accept"), (own.key, "Garmin is connected")):
        fill(page, {"Your Garmin": key})
        press(page, "Test and connect")
        assert (words in page.inner_text("main"), key in page.content()) == (True, False)
    Connection.objects.update(state=Connection.State.RECONNECT_NEEDED)
    page.reload()
    assert page.inner_text("[data-provider=garmin] [data-state]") == "Needs a new key"
    assert browser.complaints == []


def test_only_the_athlete_themself_can_send_a_key(server, coach, operator, simulator, signed_in, asked):
    sam, form = add_athlete("sam"), {"garmin_key": garmin_account(simulator, "sam").key}
    sam.coaches.add(coach)
    path = f"/athletes/{sam.pk}/connect/garmin/"

    for sam.user in (None, User.objects.create_user("sam")):
        sam.save()
        assert [signed_in(user).post(path, form).status_code for user in (coach, operator)] == [403, 403]
    assert (asked(""), Connection.objects.count()) == ([], 0)

    sam.user = operator
    sam.save()
    signed_in(operator).post(path, form)
    assert Connection.objects.get().account_id == "guid-sam"


def test_accounts_and_athletes_are_never_mixed(watch, simulator):
    alex, bea, other = watch("alex"), add_athlete("bea"), garmin_account(simulator, "other")
    before = alex.connection.credentials
    other.delete_key(new="GCDC_the-next-key")

    for athlete, key, words in [
        (bea, alex.account.key, "belongs to another athlete"),
        (alex.athlete, other.key, "from another Garmin account"),
        (bea, "GCDC_key-of-other", "does not accept that key"),
        (bea, "my password", "begins with GCDC_"),
    ]:
        with pytest.raises(UserError, match=words):
            account.connect(athlete, key)
    assert Connection.objects.get().credentials == before
