"""All that the comparison leaves out: where perl's result is an accident of its implementation, or is undefined."""

import re

WIDE = r"\\x\{[0-9a-f]{3,}\}"

# Programs that match one of these are not generated.
PROGRAMS = {
    "a numeric sort turns the whole floats that it sorts into integers, which print differently":
        r"(?:e1[5-9]|e18|992\.0|809)\b.*sort \{ \$. <=>",
    'strings like "1." and "0.0" count as floats, so a large integer loses digits beside them':
        r'^(?=.*"(?:-?0\.0|1\.)").*(?:\d{16}|e1[5-9])',
    "a group in a negative look-ahead keeps what it captured": r"\(\?!.*\((?!\?).*/",
    "grep miscounts a repeated list in a conditional": r"grep.*\?.*\) x ",
    "pack forgets a / that comes just after a group": r"\)\d [nC]/",
    "pack and unpack misjudge the length of a string of wide characters": rf"^(?=.*{WIDE}).*pack\(",
    "unpack pads uuencoded text that is cut short": r"unpack\('[^']*u[^']*', (?!pack)",
    "unpack takes the value before for a length that is missing": r"unpack\('[^']+ n/a[^']*', (?!pack)",
    "%c counts a wide character's bytes towards its width and precision":
        r"^(?=.*(?:256|32767|6553.|-\d)).*[\d*.]c>",
    "sprintf does not see that a string has overflowed to Inf": r"^(?=.*1e400).*sprintf",
    "** overflows on an exponent of 2**63 or more, and loses the sign from 2**53 on":
        r"^(?=.*(?:92233720368547758|184467440737095516|9007199254740993)).*\*\*=? ",
    "a boolean counts as a float, so that 2**53 beside it becomes an integer": r"^(?=.*!![01]).*992\.0",
    "++ and -- do not warn of a NUL, nor of a string just beyond the integers":
        r'"(?:\\0|-9223372036854775809|18446744073709551616)".*(?:\+\+|--)',
    "hex shows an illegal digit above 127 as a negative character": r'^(?=.*"[^"]*\\x[d-f]).*hex\(',
    "a substr reference that is emptied at the end of its string moves to the start": r'""\)?[;}].*\$\$p|\$\$p = \(""',
    "from perl 5.38 on, a product of floats that is whole stays a float": r"^(?=.*992\.0).*1e16\}.* \* ",
    "from perl 5.38 on, a repeated group forgets what a failed branch had captured": r"\?\?\)\|.*\)\{0,\}",
    "\\K in a repeated group outlasts backtracking, and is not always refused": r"\\K.*\)[*+?{]",
}

# A program is not compared if what perl prints for it matches one of these.
RESULTS = {
    "undef, or a string that is not a number, counts as a float, so a large integer loses digits beside it":
        r"(?:e\+1[5-9]|\"-?\d{16,17}\").*(?:isn't numeric|uninitialized)",
    "unpack takes text that it has unpacked for a length": r"isn't numeric in unpack",
    "unpack takes a U at the end of the data for U0": r"U0 mode on a byte string",
}

# These parts of what is printed are not compared.
DETAILS = {
    "which variable an uninitialized-value warning names": r"(?<=Use of uninitialized value) (?:within )?[$@%]\S+",
}

_PROGRAMS, _RESULTS, _DETAILS = (re.compile("|".join(table.values())) for table in (PROGRAMS, RESULTS, DETAILS))


def is_excluded(program: str) -> bool:
    return _PROGRAMS.search(program) is not None


def _parts(outcome: str) -> tuple[str, set[str]]:
    values, *messages = _DETAILS.sub("", outcome).split(" | ")
    return values, set(messages)


def agree(expected: str, actual: str) -> bool:
    """The values must be the same, and the messages too, though in any order."""
    return expected == actual or _parts(expected) == _parts(actual) or _RESULTS.search(expected) is not None
