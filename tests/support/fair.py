"""A small fair: twelve attendees of different employers, all on Slack, and an organizer who has no card."""

import csv
import json

NAMES = [
    *("Ada Quill", "Ben Ostrow", "Cleo Marsh", "Dev Anand", "Edda Holm", "Finn Tully"),
    *("Gia Russo", "Hugo Brandt", "Iris Okoye", "Jon Vesely", "Kaya Demir", "Luc Perrin"),
]
IDS = [name.split()[0].lower() for name in NAMES]
TOPICS = ["glaciers", "beekeeping", "typography"]  # Ada, Dev, Gia and Jon share the first
MENTORS = IDS[:3]


class Fair:
    def __init__(self, kith, linked=IDS):
        self.kith = kith
        sheet, papers = kith.folder / "people.csv", kith.folder / "papers.jsonl"
        with sheet.open("w", encoding="utf-8", newline="") as file:
            rows = [
                (id, name, f"{id.title()}works", TOPICS[n % 3], "Mentor" if id in MENTORS else "Student")
                for n, (id, name) in enumerate(zip(IDS, NAMES, strict=True))
            ]
            csv.writer(file).writerows([("id", "name", "affiliation", "interests", "group"), *rows])
        authors = [{"id": "ada", "name": "Ada Quill"}, {"id": "dev", "name": "Dev Anand"}]
        papers.write_text(json.dumps({"id": "p", "title": "Glaciers in retreat", "authors": authors}) + "\n")
        kith.run("import", sheet, papers)
        kith.run("community", "--timezone", "Europe/Berlin")
        self.keys = {person.id: person.key for person in kith.engine.services.catalog.index(1).listed()}
        self.users = {id: self.seat(id, person=self.keys[id]) for id in linked}
        self.organizer = self.seat("olga", organizer=True)

    def seat(self, name, **role):
        user = self.kith.on_slack(name.upper(), name.title())
        self.kith.engine.seat(user.identity, 1, **role)
        return user

    def preview(self, request="send everyone 3 suggestions"):
        self.organizer.say(request)
        while self.kith.engine.work():
            pass
        self.organizer.last = self.organizer.letters()[-1]
        return self.organizer.last

    def deliver(self):
        """The message of each person who gets one now."""
        heard = {id: user.letters() for id, user in self.users.items()}
        assert all(len(letters) <= 1 for letters in heard.values())
        return {id: letters[0] for id, letters in heard.items() if letters}

    def send(self, request="send everyone 3 suggestions"):
        self.organizer.press("Confirm broadcast", self.preview(request))
        return self.deliver()


def pairs(messages):
    return {frozenset((id, other)) for id, message in messages.items() for other in message.ids}
