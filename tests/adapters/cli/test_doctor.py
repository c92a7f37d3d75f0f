"""What `kith doctor` says of the database, the outbox and the webhook."""

import json

import pytest

from tests.standins.hosting import PUBLIC_URL, environment


@pytest.fixture
def doctor(kith, slack, telegram):
    def examine(*options, fails=False, **changes):
        kith.env = environment(kith.folder, slack, telegram) | changes
        lines = kith.run("doctor", "--json", *options, fails=fails).stdout.splitlines()
        return {each["check"]: (each["status"], each["detail"]) for each in map(json.loads, lines)}

    return examine


def test_it_notices_letters_that_nobody_sends(meetup, doctor):
    ada, noor = (meetup.on_slack(name.upper(), name, f"{name}@example.org") for name in ("ada", "noor"))
    noor.say("hello")
    assert "outbox" not in doctor()
    meetup.wait(hours=-2)
    ada.say("introduce me to Noor Haddad")
    assert "1 message should have left" in doctor()["outbox"][1]


def test_over_http_it_checks_the_secrets_and_the_webhook(doctor, telegram):
    assert "KITH_PUBLIC_URL" in doctor("--http", fails=True, KITH_PUBLIC_URL=None)["telegram webhook"][1]
    found = doctor("--http", KITH_PUBLIC_URL=PUBLIC_URL, SLACK_APP_TOKEN=None)
    assert (found["slack tokens"][0], found["telegram webhook"][0]) == ("ok", "note")
    telegram.webhook = f"{PUBLIC_URL}/telegram"
    assert doctor("--http", KITH_PUBLIC_URL=PUBLIC_URL)["telegram webhook"][0] == "ok"
    telegram.webhook_error = "Connection timed out"
    assert "Connection timed out" in doctor("--http", fails=True)["telegram webhook"][1]
    found = doctor("--http", fails=True, SLACK_SIGNING_SECRET=None, TELEGRAM_WEBHOOK_SECRET=None)
    assert "SLACK_SIGNING_SECRET" in found["slack tokens"][1]
    assert "TELEGRAM_WEBHOOK_SECRET" in found["telegram token"][1]
