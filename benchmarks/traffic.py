"""Endless mixed talk for the soak. Its names, topics and skills never repeat, so unbounded caches grow."""

import random

TOPICS = ["fairness", "recommender systems", "privacy", "search", "evaluation", "music"]
SKILLS = ["Python", "SQL", "Rust", "Excel", "Tableau", "Kubernetes", "statistics"]
ROLES = ["data scientist", "product manager", "software engineer", "nurse", "accountant"]
SYLLABLES = [consonant + vowel for consonant in "bdfgklmnprstvz" for vowel in "aeiou"]
# A visit is a few steps by one user. A step in angle brackets is an act, and any other is typed.
ATTENDEE_VISITS = [
    ["who should I meet?", "why #1", "<press>", "more"],
    ["who works on {new} {topic}", "anyone from {New}?", "who is {New} {Other}"],
    ["who should I meet?", "weight social higher", "less academic", "undo", "reset"],
    ["who works on {topic}", "5 stars for #1", "follow #2", "I already know #3", "undo"],
    ["I'm interested in {new}", "what do you know about me", "take {new} off my profile"],
    ["what's on about {topic}", "bookmark #1", "my bookmarks", "talks about {new}"],
    ["introduce me to {name} and say I loved your talk on {new}", "how am I connected to {name}"],
    ["accept the introduction", "tell me about {name}", "<home>"],
    ["what jobs suit me", "what if I learned {skill} and {New}", "why #1", "drop the what-if"],
    ["what would I need to become a {role}", "how do I get into {New}", "which companies suit me"],
    ["hide me", "show my weights", "show me", "export my data"],
    ["{new} {other} {topic}", "help", "<press>"],
]
NEWCOMER_VISITS = [
    ["/start", "I'm a {role} at {New} and I know {skill} and {Other}", "what jobs suit me", "<press>"],
    ["<cv>", "<press>", "what jobs suit me", "what if I learned {New}", "<leave>"],
    ["I am interested in {topic} and {new}", "who should I meet?", "<leave>"],
]
CV = "{New} {Other}\n\nExperience\n{role}, {New} Labs, 2019-2024\n\nSkills\n{skill}, {Other}, {new}\n"
NEWCOMERS = 0.2  # of the visits


class Traffic:
    def __init__(self, users, platforms, seed=0):
        self.users, self.platforms, self.chance = users, platforms, random.Random(seed)
        self.everyone = list(users.values())

    def word(self):
        return "".join(self.chance.choices(SYLLABLES, k=4))

    def steps(self, visits_at_once=12):
        """Takes one step each time it is advanced. Visits are interleaved, so a reply has time to arrive."""
        visits = [self._visits() for _ in range(visits_at_once)]
        while True:
            for visit in visits:
                yield next(visit)

    def _visits(self):
        choose = self.chance.choice
        while True:
            new, other = self.word(), self.word()
            words = {"new": new, "New": new.title(), "other": other, "Other": other.title()}
            words |= {"topic": choose(TOPICS), "skill": choose(SKILLS), "role": choose(ROLES)}
            words["name"] = choose(list(self.users))
            if self.chance.random() < NEWCOMERS:
                user = choose(self.platforms).join(f"{self.word().title()} {self.word().title()}")
                self.everyone.append(user)
                visit = choose(NEWCOMER_VISITS)
            else:
                user, visit = choose(list(self.users.values())), choose(ATTENDEE_VISITS)
            for step in visit:
                yield from self._take(user, step, words)

    def _take(self, user, step, words):
        buttons = next((shown.buttons for shown in reversed(user.inbox) if shown.buttons), {})
        match step:
            case "<press>":
                if labels := [label for label in buttons if "erase" not in label]:
                    yield user.tap(buttons[self.chance.choice(labels)])
            case "<cv>":
                yield user.upload("cv.txt", CV.format(**words).encode())
            case "<home>":
                if hasattr(user, "open_home"):
                    yield user.server.event({"type": "app_home_opened", "user": user.id, "tab": "home"})
            case "<leave>":
                yield user.say("delete my data")
                yield user.say("Yes, erase everything")
            case _:
                yield user.say(step.format(**words))
