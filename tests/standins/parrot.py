"""An engine whose replies a test dictates, for shapes and timings that no real dialogue gives on demand."""

from bot.messages import Button, Card, Picture, Reply, Said, Text
from charts.specs import Bar, StackedBars

PICTURE = Picture(StackedBars("Noor leads", ("social",), (Bar(1, "Noor Haddad", (0.7,)),)), "Noor leads")
LIST = Reply(
    (
        Text("People to meet", "heading"),
        Card("Noor Haddad", 1, "KTH", "▲3", "You both write with Ivo"),
        PICTURE,
    ),
    (Button("Why 1", "why:1"), Button("More", "more")),
)


def saying(text, **fields):
    return Reply((Text(text),), **fields)


class Parrot:
    def __init__(self):
        self.heard, self.enrolled, self.jobs = [], [], []
        self.answers = {"list": LIST}  # by text or by a letter's kind: a reply, or a function that gives one

    def handle(self, incoming):
        self.heard.append(incoming)
        if isinstance(incoming.body, Said):
            return self._answer(incoming.body.text)
        return saying(repr(incoming.body))

    def compose(self, letter):
        return self._answer(letter.kind)

    def home(self, identity):
        return self._answer("home")

    def enrol(self, identities):
        self.enrolled += identities
        return 0

    def work(self):
        return bool(self.jobs and self.jobs.pop()())

    def warm_up(self):
        pass

    def _answer(self, text):
        answer = self.answers.get(text, saying(f"heard {text}"))
        return answer() if callable(answer) else answer
