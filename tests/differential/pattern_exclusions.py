"""Where perl's answer for a pattern is an accident of its engine. Skein's engines must still agree there."""

import re
from dataclasses import dataclass, field

# Perl's matches for a pattern that has one of these are not compared.
PATTERNS = {
    "perl takes the look-ahead of a condition for something that every match starts with": r"\(\?\(\?=",
    "it does the same with a look-ahead that can match nothing": r"\(\?=[^()|]*(?:[*?]|\{0)",
    "a lazy repeat before a wide character makes a later repeat lazy, in a subject of bytes":
        r"[*+?}]\?.*\\x\{\w{3,}\}",
}

TOKEN = re.compile(r"\\g\{\d+\}|\\.(?:\{\w+\})?|\[\[:\w+:\]\]|\[[^]]*\]|\(\?\(\d+\)|\(\?(?=\()|\(\?\d+(?=\))"
                   r"|\((?:\?(?:\^\w*:|<?.))?|\)(?:[*+?]|\{[\d,]+\})?\+?|.")


@dataclass
class Group:
    opening: str
    captures: set[int] = field(default_factory=set)  # Strictly inside it.
    in_branches: set[int] = field(default_factory=set)  # Those of them that are in an alternation.
    number: int = 0
    has_branches: bool = False


def stale_groups(pattern: str) -> set[int]:
    """Those in which perl can leave what they captured on a path that then failed."""
    stale: set[int] = set()
    stack, count = [Group("")], 0
    for token in TOKEN.findall(pattern):
        if token.startswith("("):
            count += token == "("
            stack.append(Group(token, number=count if token == "(" else 0))
        elif token == "|":
            stack[-1].has_branches = True
        elif token.startswith(")"):
            group = stack.pop()
            in_branches = group.captures if group.has_branches else group.in_branches
            if group.opening in ("(?!", "(?<!", "(?>"):
                stale |= group.captures
            if len(token) > 2 and token.endswith("+"):
                stale |= group.captures | ({group.number} - {0})
            if token not in (")", ")?") or group.opening == "(?=":
                stale |= in_branches
            stack[-1].captures |= group.captures | ({group.number} - {0})
            stack[-1].in_branches |= in_branches
    return stale


def without(groups: set[int], answer: str) -> list[list[str]]:
    """It leaves out $+ and $^N too, which come last."""
    return [[span for number, span in enumerate(match.split(",")[:-1]) if number not in groups]
            for match in answer.split()]


def agree(pattern: str, expected: str, actual: str) -> bool:
    if expected in (actual, "slow") or any(re.search(accident, pattern) for accident in PATTERNS.values()):
        return True
    stale = stale_groups(pattern)
    if any(rf"\g{{{group}}}" in pattern or f"(?({group})" in pattern for group in stale):
        return True
    # $+ stays on a group that a later round of a loop has unset.
    has_lost_highest = re.search(r",/\d", expected) is not None
    return (bool(stale) or has_lost_highest) and without(stale, expected) == without(stale, actual)
