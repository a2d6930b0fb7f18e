"""Small dated collections of the kinds that people write: in prose, and from templates."""

import random
from datetime import timedelta

from stories import START

# Some reports share no word with the one before them.
PROSE = {
    "fire": [
        "Blaze breaks out in Corran forest. A wildfire began near a campsite, officials said.",
        "Wind drives wildfire towards Ashby. Crews dug trenches as the flames crossed a ridge.",
        "Ashby is emptied. Families fled the flames by night, and smoke shut the motorway.",
        "Rain helps crews in Corran forest. The blaze is now contained, a spokesman said.",
        "Families return to Ashby. Thirty homes were lost to the wildfire.",
        "Camper charged over Corran blaze. His stove is said to have set the forest alight.",
    ],
    "whale": [
        "Humpback strays into harbour. The young whale was seen off the pier at Selwick.",
        "Crowds gather at Selwick. Biologists said that the humpback looks thin.",
        "Boats fail to herd whale out to sea. It dived under them and stayed in the harbour.",
        "Biologists play songs to the humpback. They hope to lure it past the pier.",
        "Whale swims free. It left the harbour on a high tide, followed by boats.",
        "Selwick's humpback seen off Norway. A tag shows that it is feeding, biologists said.",
    ],
    "bank": [
        "Norvale Bank admits a hole in its accounts. Auditors said that loans were hidden.",
        "Savers queue outside Norvale. Branches ran short of cash by noon.",
        "Treasury guarantees deposits. The minister said that savers at the bank are safe.",
        "Chief of Norvale resigns. She denies that she misled the auditors over the loans.",
        "Rival buys the bank for one pound. Half of the branches will shut, but deposits are safe.",
        "Report blames auditors for fall of Norvale. The Treasury was slow too, it said.",
    ],
}
ONE_OFFS = [
    "School choir wins a medal. Its teacher said she was proud.",
    "Night trains to run again. Tickets go on sale in spring.",
    "Giant pumpkin sets a record. It weighs as much as a young horse.",
    "Poet opens a bookshop. Crowds came for the first reading.",
]
SUBJECTS = {
    "drought": "drought harvest farmers wells wheat reservoir cattle irrigation dust rationing",
    "rocket": "rocket launch orbit capsule crew booster docking engine payload countdown",
    "trial": "trial jury witness verdict lawyer appeal evidence judge alibi sentence",
    "cup": "cup football striker goal coach stadium penalty keeper referee fans",
}
TEMPLATES = {
    "weekly": "Week {n}: the {0} {1} went on, with {2} and {3} in view. We ask of {4} and {any}.",
    "daily": "Day {n} of the {0} story: {1} {2} {3} {4} {5} {6} {7} {8} {9}.",
    "drifting": "{0} {0} {window}",
}
_PASTIMES = """knitting tennis opera soup tulip canoe violin puzzle picnic sketch ballet cheese kite
    sauna quilt comic cider waltz origami bonsai karate jigsaw mosaic pastry banjo sudoku"""


def prose():
    """Return the stories, with ids such as "fire-2", and the one-offs."""
    return [
        _dated(name, place, text, 9 * place + 2 * number)
        for number, (name, texts) in enumerate((PROSE | {"stray": ONE_OFFS}).items())
        for place, text in enumerate(texts)
    ]


def updates(template, size):
    """Return `size` weekly documents on each subject."""
    rng, documents = random.Random(0), []
    for name, line in SUBJECTS.items():
        words = line.split()
        for n in range(size):
            window = " ".join(words[(n + step) % len(words)] for step in range(4))
            text = TEMPLATES[template].format(*words, n=n, any=rng.choice(words[5:]), window=window)
            documents.append(_dated(name, n, text, 7 * n + rng.randrange(5)))
    return documents


def filler(count, days):
    """Return documents whose words are drawn from so few that any two share some."""
    rng = random.Random(0)
    return [
        _dated("stray", f"f{n}", " ".join(rng.sample(_PASTIMES.split(), 9)), rng.randrange(days))
        for n in range(count)
    ]


def _dated(name, place, text, day):
    return {"id": f"{name}-{place}", "text": text, "date": (START + timedelta(day)).isoformat()}
