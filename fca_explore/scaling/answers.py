"""The usual English answers of surveys, and their order."""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

_STRAY_SHARE = 0.01
_MOST_ANSWERS = 20

# Each list ascends. Phrases that share a place are parted by a bar.
_FREQUENCY = """never, almost never|hardly ever, very rarely, rarely|seldom|not often,
    occasionally|once in a while, sometimes|some of the time, about half the time|half the time,
    fairly often, often|frequently, very often|very frequently, usually|most of the time,
    almost always|nearly always, always|all the time|all of the time"""
_CALENDAR = """never, less than once a year, yearly|annually|once a year|once a year or less,
    a few times a year|several times a year, less than once a month|less than monthly,
    monthly|once a month|once a month or less, a few times a month|several times a month,
    less than once a week, weekly|once a week, a few times a week|several times a week,
    most days|almost every day|almost daily, daily|every day|once a day,
    a few times a day|several times a day"""
_QUALITY = """terrible|awful, very poor|very bad, poor|bad, below average,
    fair|average|acceptable|satisfactory|ok|okay|neutral|neither good nor bad|neither good nor poor,
    above average, good, very good, excellent, outstanding"""
_CERTAINTY = """definitely not, probably not, possibly|maybe|might or might not,
    probably|probably yes, very probably, definitely|definitely yes"""
_DEGREES = """slightly|a little|mildly, somewhat|tend to|partly|partially, moderately|fairly,
    mostly|quite, , very|strongly|highly, extremely|completely|totally|entirely"""
_USUAL_WORDS = {"agree", "approve", "likely", "satisfied", "important"}
_USUAL_WORDS |= {f"favo{u}rabl{end}" for u in ("", "u") for end in "ey"}
_NO_ANSWER = re.compile(
    r"(i )?(do not|dont|cant|cannot) (know|say|remember).*|(i )?prefer not to .*|not sure|unsure"
    r"|no (opinion|answer|response|experience)|n ?a|not applicable|does ?(not|nt) apply|refused"
    r"|unfamiliar|unknown|undecided|other|dk|never heard of.*|"
)


def phrase(answer: str) -> str:
    """Without letter case, punctuation, remarks in brackets, and a code or a yes or no in front."""
    text = re.sub(r"\(.*?\)|['’]|^\s*(-?\d+\b|(yes|no),)", "", answer.casefold())
    return " ".join(re.findall(r"\w+", text)).replace(" per ", " a ")


def _places(listing: str) -> Iterator[tuple[int, str]]:
    for place, phrases in enumerate(listing.split(","), 1):
        yield from ((place, text.strip()) for text in phrases.split("|"))


def _fixed(listing: str) -> dict[str, int]:
    """These have no neutral point, so no step counts as being in favour."""
    return {text: place - 100 for place, text in _places(listing)}


_FIXED = [_fixed(listing) for listing in (_FREQUENCY, _CALENDAR, _QUALITY, _CERTAINTY)]


def _graded(word: str) -> dict[str, int]:
    """From "very unlikely" or "not at all likely" up to "extremely likely"; neutral is 0."""
    opposites = f"un{word}", f"dis{word}"
    ranks = dict.fromkeys(["neutral", "neither", "undecided"], 0)
    for opposite in opposites:
        ranks |= {f"neither {word} nor {opposite}": 0, f"neither {opposite} nor {word}": 0}
    for place, degree in _places(_DEGREES):
        for pole, sign in (word, 1), *((opposite, -1) for opposite in opposites):
            ranks[f"{degree} {pole}".strip()] = ranks[f"{pole} {degree}".strip()] = sign * place
    lowest = min(ranks.values())
    ranks |= dict.fromkeys([f"not at all {word}", f"not {word} at all", "not at all"], lowest)
    ranks |= {f"not {very} {word}": ranks[f"somewhat un{word}"] for very in ("very", "too", "so")}
    return ranks | {f"not {word}": ranks[f"un{word}"]}


class Answers(NamedTuple):
    """A column's ``steps`` from low to high, and its ``others``, such as "Don't know".

    ``ranks`` has every phrase of their kind, whether it occurs or not. Above 0 means in favour.
    """

    steps: tuple[str, ...]
    others: tuple[str, ...]
    ranks: Mapping[str, int]


def _placed(counts: Mapping[str, int], ranks: Mapping[str, int], least: int) -> Answers | None:
    steps: dict[int, str] = {}
    others = []
    for answer in counts:
        if (rank := ranks.get(phrase(answer))) is None:
            others.append(answer)
        elif phrase(steps.setdefault(rank, answer)) != phrase(answer):
            return None  # the survey tells apart what we cannot order
    if len(steps) < least:
        return None
    # A step that we do not know would be missing from "agree or more".
    strays = [answer for answer in others if not _NO_ANSWER.fullmatch(phrase(answer))]
    words = {word for step in steps.values() for word in phrase(step).split()}
    if any(words.intersection(phrase(stray).split()) for stray in strays):
        return None
    if sum(counts[stray] for stray in strays) > _STRAY_SHARE * sum(counts.values()):
        return None
    return Answers(tuple(steps[rank] for rank in sorted(steps)), tuple(others), ranks)


def recognised(counts: Mapping[str, int]) -> Answers | None:
    """The order of a column's words, given the number of cells with each, if they are answers."""
    if len(counts) > _MOST_ANSWERS:
        return None
    phrases = [phrase(answer) for answer in counts]
    kinds = [(ranks, 2) for ranks in _FIXED if not ranks.keys().isdisjoint(phrases)]
    words = [word for text in phrases for word in text.split()]
    stems = [re.sub("^(un|dis)", "", word) for word in words]
    for stem in dict.fromkeys(stems):
        if stem in _USUAL_WORDS:
            kinds.append((_graded(stem), 2))
        elif stems.count(stem) > 2:  # as in not at all, somewhat and very rude
            kinds.append((_graded(stem), 3))
    return next(filter(None, (_placed(counts, *kind) for kind in kinds)), None)
