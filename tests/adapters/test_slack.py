import json
import math

import pytest

from adapters.slack.manifest import MANIFEST, SCOPES
from bot.messages import Button, Card, File, Pressed, Reply, Said, Text, Uploaded
from core.errors import KithError
from core.records import Address
from tests.standins.parrot import LIST, saying
from tests.standins.server import Denied, NoAnswer, eventually, too_many
from tests.standins.slack import TEAM

HOME = Reply(
    (Text("Your weights", "heading"), Text("Social 40"), Text("Top people", "heading"), Card("Noor", 1)),
    (Button("Social −", "s-", 1), Button("Social +", "s+", 1), Button("Why 1", "why:1")),
)


@pytest.fixture
def ann(slack, parrot, serve):
    user = slack.join("Ann Lee", "ann@example.org")
    serve(parrot, slack)
    eventually(lambda: parrot.enrolled)
    return user


def test_a_picture_is_edited_into_its_message(ann):
    shown = ann.ask("list")
    eventually(lambda: shown.pictures)
    assert ann.inbox == [shown] and "Noor" in shown.text and "More" in shown.buttons


def test_when_edits_run_out_pictures_are_shared_instead(ann, slack):
    slack.fail("chat.update", too_many(60))
    for count in (1, 2):
        ann.ask("list")
        eventually(lambda count=count: len(ann.pictures()) == count)
    assert len(slack.called("chat.update")) == 1
    assert len(slack.called("files.getUploadURLExternal")) == 3


def test_mentions_and_commands_are_answered_in_private(ann, slack):
    ann.mention("who is there")
    assert ann.reply().text == "heard who is there"
    assert eventually(lambda: slack.ephemeral)[0][:2] == ("C00GENERAL", ann.id)
    envelope = ann.command("R&amp;D")
    assert ann.reply().text == "heard R&D"
    assert "direct messages" in eventually(lambda: slack.acks.get(envelope))[1]["text"]
    ann.mention("")
    ann.command("")
    assert [ann.reply().text for _ in range(2)] == ["heard help"] * 2
    assert {channel for channel, shown in slack.chats.items() if shown} == {f"D{ann.id}"}


def test_events_of_different_kinds_keep_their_order(ann, parrot):
    button = ann.ask("list").buttons["More"]
    for _ in range(5):
        ann.say("a")
        ann.tap(button)
        ann.command("b")
    eventually(lambda: len(parrot.heard) == 16)
    assert [incoming.body for incoming in parrot.heard[1:]] == [Said("a"), Pressed("more"), Said("b")] * 5


@pytest.mark.parametrize(
    ("sent", "typed"),
    [
        (
            "mail <mailto:a@b.org|a@b.org> or <https://x.org/?a=1&amp;b=2>",
            "mail a@b.org or https://x.org/?a=1&b=2",
        ),
        ("&lt;@U1&gt; &amp;lt; <#C1|general> <!here>", "<@U1> &lt; #general @here"),
        ("introduce me to <@W0000NOOR> or <@U0000GONE|gone>", "introduce me to Noor & Co or gone"),
    ],
)
def test_slacks_rewriting_is_undone(ann, slack, sent, typed):
    slack.join("Noor & Co", id="W0000NOOR")
    slack.event(ann.message(sent))
    assert ann.reply().text == f"heard {typed}"


def test_the_home_tab_is_republished_after_each_press(ann, parrot):
    parrot.answers["home"] = HOME
    assert ann.open_home().rows == [["Social −", "Social +"], ["Why 1"]]
    assert "s+" in ann.press_on_home("Social +").text
    assert not ann.inbox
    assert "Messages tab" in ann.press_on_home("Why 1").text
    assert "why:1" in ann.reply().text


def test_only_people_are_enrolled_and_only_with_confirmed_emails(slack, parrot, serve):
    slack.join("Ann", "ann@example.org")
    slack.join("Guest", "guest@example.org", is_ultra_restricted=True)
    slack.join("Unsure", "boss@example.org", is_email_confirmed=False)
    slack.join("Left", deleted=True)
    slack.join("Robot", is_bot=True)
    serve(parrot, slack)
    assert [(each.name, each.email, each.handle) for each in eventually(lambda: parrot.enrolled)] == [
        ("Ann", "ann@example.org", "@ann"),
        ("Guest", "guest@example.org", "@guest"),
        ("Unsure", "", "@unsure"),
    ]


def test_a_visitor_from_another_organization_is_no_member(ann, slack, parrot):
    visitor = slack.join("Visitor", "ann@example.org", team_id="T000OTHER")
    visitor.mention("who should I meet")
    assert "only help the members" in visitor.reply().text
    assert not parrot.heard
    colleague = slack.join("Colleague", team_id="T00SISTER", enterprise_user={"teams": ["T00SISTER", TEAM]})
    assert colleague.ask("hello").text == "heard hello"


def test_listed_members_need_no_look_up_and_newcomers_one(ann, slack):
    bo = slack.join("Bo")
    slack.fail("users.info", too_many(1))
    for user in (ann, bo, bo):
        assert user.ask("hello").text == "heard hello"
    assert slack.called("users.info") == [{"user": bo.id}] * 2


def test_files_that_cannot_be_opened_are_explained(ann, slack, parrot):
    elsewhere = ann.attach("cv.pdf", b"cv") | {"url_private": "https://drive.example.org/cv.pdf"}
    slack.event(ann.message("", subtype="file_share", files=[elsewhere]))
    assert "outside Slack" in ann.reply().text
    slack.scopes.remove("files:read")  # Slack then serves its sign-in page, with status 200
    ann.upload("cv.pdf", b"cv")
    assert "wouldn't let me open" in ann.reply().text
    assert not parrot.heard


def test_several_files_and_bare_file_ids_are_read(ann, slack, parrot):
    bare = {"id": ann.attach("b.csv", b"b")["id"], "file_access": "check_file_info"}
    slack.event(ann.message("both", subtype="file_share", files=[ann.attach("a.csv", b"a"), bare]))
    eventually(lambda: len(ann.inbox) == 2)
    assert [each.body for each in parrot.heard] == [Uploaded("a.csv", b"a"), Uploaded("b.csv", b"b", "both")]


def test_an_introduction_opens_a_group_where_it_can(ann, slack, parrot):
    bo, left = slack.join("Bo"), slack.join("Left", deleted=True)
    slack.fail("conversations.open", too_many(1))
    parrot.answers["accept"] = saying("Meet", together_with=Address("slack", TEAM, bo.id))
    ann.say("accept")
    [(group, members)] = eventually(lambda: slack.groups).items()
    assert members == {ann.id, bo.id} and eventually(lambda: slack.chats[group])[0].text == "Meet"
    for other in (
        Address("slack", TEAM, left.id),
        Address("slack", "T2", bo.id),
        Address("telegram", "1", "2"),
    ):
        parrot.answers["accept"] = saying("Alone", together_with=other)
        assert ann.ask("accept").text == "Alone"


def test_unknown_and_malformed_events_are_acknowledged(ann, slack):
    envelopes = [
        slack.event({"type": "reaction_added", "user": ann.id}),
        slack.event({"type": "app_home_opened", "tab": "home"}),
        slack.event(ann.message("in a channel", channel_type="channel")),
        ann.tap({"action_id": "another-apps", "type": "button"}),
    ]
    eventually(lambda: slack.acks.keys() >= set(envelopes))
    assert ann.ask("still there").text == "heard still there"


@pytest.mark.parametrize("warn", [True, False])
def test_a_closed_socket_is_replaced_even_if_the_first_try_fails(slack, parrot, serve, monkeypatch, warn):
    monkeypatch.setattr("adapters.slack.app.PING_SECONDS", 0.5)
    serve(parrot, slack)
    slack.fail("socket", Denied("unavailable", 503))
    slack.hang_up(warn=warn)
    eventually(lambda: slack.connections > 1)
    assert slack.join("Ann").ask("back").text == "heard back"


def test_an_unanswered_edit_does_not_send_the_picture_twice(slack, parrot, serve):
    serve(parrot, slack)
    ann = slack.join("Ann")
    slack.fail("chat.update", NoAnswer(), times=math.inf)
    ann.ask("list")
    serve.stop()
    assert len(ann.pictures()) == 1


def test_it_does_not_start_without_the_scope_to_answer(slack, parrot, serve):
    slack.scopes.remove("chat:write")
    with pytest.raises(KithError, match="lacks chat:write"):
        serve(parrot, slack)


def test_the_manifest_has_exactly_the_scopes_in_use(ann, slack, parrot):
    """python-slack-sdk#1015: users saw "Sending messages to this app has been turned off"."""
    tab = json.loads(MANIFEST)["features"]["app_home"]
    assert tab["messages_tab_enabled"] is True and tab["messages_tab_read_only_enabled"] is False
    parrot.answers["file"] = Reply((File("a.json", b"{}"),))
    parrot.answers["accept"] = saying("Meet", together_with=Address("slack", TEAM, slack.join("Bo").id))
    parrot.answers["home"] = LIST
    ann.mention("list")
    ann.command("file")
    ann.upload("cv.pdf", b"cv")
    ann.say("accept")
    ann.open_home()
    assert ann.files() and slack.groups and eventually(ann.pictures)
    assert slack.scopes_used == SCOPES
