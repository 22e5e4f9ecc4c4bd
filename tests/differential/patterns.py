"""Makes a pattern and some subjects for it from a seed. Few letters are used, so that patterns often nearly match."""

import random
from dataclasses import dataclass

LETTERS = ["a", "a", "a", "b", "b", "c", "A", "B", "1", "-", " "]
RARE_LETTERS = ["\n", "\n", "\r", "s", "k", "\u212a", "\xe9", "\xc9", "\u0100", "\u0101", "\u0661", "\u263a"]
CLASSES = [".", ".", r"\w", r"\w", r"\d", r"\s", r"\W", r"\D", r"\S", "[ab]", "[^a]", "[a-c]", "[^ b]", "[A-Z]"]
RARE_CLASSES = [r"\h", r"\N", r"\R", r"\X", r"\p{L}", r"\P{Ll}", "[[:alpha:]]", r"[^\W\d]", r"[\w-]", r"[\s\S]"]
ASSERTIONS = ["^", "$", r"\b", r"\b", r"\B", r"\A", r"\z", r"\Z"]
QUANTIFIERS = ["*", "*", "*", "+", "+", "+", "?", "?", "{2}", "{0,2}", "{1,3}", "{2,}"]
FLAGS = ["", "", "", "", "i", "m", "s", "u", "a", "iu"]


@dataclass
class Case:
    pattern: str
    subjects: list[str]


def escaped(text: str) -> str:
    return "".join(letter if " " <= letter <= "~" else f"\\x{{{ord(letter):x}}}" for letter in text)


class Generator:
    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)
        self.groups = 0
        self.closed_groups: list[int] = []
        self.rarity = self.random.choice([0, 0, 0.15])
        self.words: list[str] = []
        self.has_nested_repeats = False

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def letter(self) -> str:
        return self.random.choice(RARE_LETTERS if self.chance(self.rarity) else LETTERS)

    def word(self, least: int, most: int) -> str:
        self.words.append("".join(self.letter() for _ in range(self.random.randint(least, most))))
        return escaped(self.words[-1])

    def character(self) -> str:
        if self.chance(0.5):
            return self.word(1, 1)
        return self.random.choice(RARE_CLASSES if self.chance(self.rarity) else CLASSES)

    def quantified(self, atom: str, probability: float) -> str:
        if not self.chance(probability):
            return atom
        self.has_nested_repeats |= any(mark in atom[2:] for mark in "*+?{|")
        return atom + self.random.choice(QUANTIFIERS) + self.random.choice(["", "", "", "", "?", "+"])

    def capture(self, depth: int) -> str:
        self.groups += 1
        number = self.groups
        body = self.alternatives(depth)
        self.closed_groups.append(number)
        return f"({body})"

    def word_list(self) -> str:
        count = self.random.choice([6, 8, 12, 20])
        tails = ["", "", "", "", "", "", r"\b", "a*", r"\d", "b?", "(?:a|bc)"]
        words = (self.word(0 if self.chance(0.02) else 1, 4) + self.random.choice(tails) for _ in range(count))
        return f"(?:{'|'.join(words)})"

    def lookbehind(self) -> str:
        branches = ("".join(self.character() for _ in range(self.random.randint(1, 2))).replace(r"\X", ".")
                    for _ in range(self.random.choice([1, 1, 2])))
        return f"(?<{self.random.choice('=!')}{'|'.join(branches)})"

    def reference(self, depth: int) -> str:
        group = self.random.choice(self.closed_groups)
        if self.chance(0.25):
            return f"(?({group}){self.sequence(depth)}|{self.sequence(depth)})"
        return self.quantified(self.random.choice([rf"\g{{{group}}}", rf"\g{{{group}}}", f"(?{group})"]), 0.2)

    def group(self, depth: int) -> str:
        kind = self.random.random()
        if kind < 0.4:
            return self.quantified(self.capture(depth), 0.35)
        if kind < 0.8:
            return self.quantified(f"({self.random.choice(['?:', '?:', '?>'])}{self.alternatives(depth)})", 0.35)
        if kind < 0.9:
            return f"(?{self.random.choice('=!')}{self.alternatives(depth)})"
        if kind < 0.93:
            return f"(?(?={self.character()}){self.sequence(depth)}|{self.sequence(depth)})"
        return self.lookbehind() if kind < 0.97 else self.quantified(self.word_list(), 0.2)

    def item(self, depth: int) -> str:
        kind = self.random.random()
        if kind < 0.35 and depth > 0:
            return self.group(depth - 1)
        if kind > 0.95 and self.closed_groups:
            return self.reference(max(depth - 1, 0))
        if 0.87 < kind < 0.95:
            return self.random.choice(ASSERTIONS)
        return self.word(2, 3) if 0.78 < kind < 0.87 else self.quantified(self.character(), 0.5)

    def sequence(self, depth: int) -> str:
        return "".join(self.item(depth) for _ in range(self.random.choice([0, 1, 1, 1, 1, 2, 2, 3])))

    def alternatives(self, depth: int) -> str:
        return "|".join(self.sequence(depth) for _ in range(self.random.choice([1, 1, 2, 2, 3])))

    def pattern(self) -> str:
        depth = self.random.choice([1, 1, 1, 1, 2, 2, 3])
        items = [self.item(depth) for _ in range(self.random.randint(1, 4))]
        if self.chance(0.03):
            items.insert(0, self.word_list())
        if self.chance(0.03):
            items.insert(self.random.randint(0, len(items)), r"\K")
        if self.chance(0.1):
            items.append("|" + self.sequence(depth))
        elif self.chance(0.03):
            items.insert(0, r"\G")
        return f"(?^{self.random.choice(FLAGS)}:{''.join(items)})"

    def subject(self, pieces: int) -> str:
        text = "".join(self.random.choice(self.words) if self.words and self.chance(0.4) else self.letter()
                       for _ in range(pieces))
        # Engines search a long subject in other ways. Nested repeats would take too long over one.
        if self.chance(0.1) and not self.has_nested_repeats:
            counts = [10, 10, 20, 40] + [110] * (len(self.words) < 4)
            text = self.random.choice(["~", "~\n"]) * self.random.choice(counts) + text
        return escaped(text)


def generate(seed: int) -> Case:
    generator = Generator(seed)
    pattern = generator.pattern()
    return Case(pattern, [generator.subject(pieces) for pieces in (1, 2, 3, 4, 5, 6, 8, 12)])
