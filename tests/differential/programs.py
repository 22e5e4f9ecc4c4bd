"""The generator: a seed gives one line of Perl, whose value in list context is what is compared."""

import random
from collections.abc import Callable, Sequence
from typing import TypeVar

import effects
import exclusions

T = TypeVar("T")

SMALL = "0 1 2 3 4 5 7 10 -1 -2 -3 -7".split()
INTEGERS = """63 64 65 127 128 255 256 -128 -129 32767 65535 65536 2147483647 2147483648 -2147483648 -2147483649
    4294967295 4294967296 3037000500 999999999999999 1000000000000000 9007199254740991 9007199254740992
    9007199254740993 -9007199254740993 4611686018427387904 9223372036854775806 9223372036854775807
    9223372036854775808 -9223372036854775807 -9223372036854775808 18446744073709551614 18446744073709551615
    0xff 0b101 0777 1_000""".split()
FLOATS = """0.0 -0.0 0.5 -0.5 1.5 2.5 -2.5 0.1 0.3 1.0 3.0 -3.7 2.675 1e-5 0.0001 123456.789 1e15 1e16 1e21 -1e15
    999999999999999.9 0.999999999999999999 4294967296.5 9007199254740992.0 9.223372036854775808e18
    -9.223372036854775808e18 -9223372036854775809 18446744073709551616 1e19 1e100 1.7976931348623157e308 5e-324
    2.2250738585072014e-308 9**9**9 -9**9**9 9**9**9/9**9**9""".split()
NUMERALS = [f'"{text}"' for text in [
    "0", "1", "-1", "+3", "007", "0.0", "-0", "-0.0", "1.", ".5", "1.50", "1e3", "1E-2", "1e", "1e+", " 12", "12 ",
    "12\\n", "\\t-4", "3abc", "0x1f", "0b11", "0o17", "1_000", "0 but true", "0E0", "inf", "-Inf", "Infinity", "nan",
    "infx", "- 1", "--1", "+", "-", ".", "1e400", "9223372036854775807", "9223372036854775808",
    "-9223372036854775808", "-9223372036854775809", "18446744073709551615", "18446744073709551616", "1.2.3"]]
WORDS = [f'"{text}"' for text in [
    "", " ", "a", "z", "Az", "zz", "a9", "Zz9", "abc", "-foo", "+bar", "hello world", "aXbXc", "a,b,,c,,", " a  b ",
    "ab\\n", "a\\nb\\n", "\\0", "a\\0b", "\\xe9t\\xe9", "\\xdf", "\\xff\\x80", "\\x{100}b", "\\x{263a} \\xe9",
    "abcabc", "aab12", "ff"]]
SUBJECTS = [f'"{text}"' for text in [
    "", "a", "ab", "aab", "abc", "abab", "abcabc", "aaa", "ba b", "a1 b22", "AbC", "a\\nb\\n", "\\n", " a b ", "cab_1",
    "a,b,,", "\\xe9a", "a\\x{100}b"]]
ATOMS = r"""a a b b c ab . \w \W \d \s \S \h \R \N [ab] [^a] [a-c] [\d,]
    [[:alpha:]] [[:^lower:]] \n \xe9 \x{100} \pL""".split()
ANCHORS = r"^ (?:$) \A \z \Z \b \B \K (?<=a) (?<!b) (?<=a|bc)".split()


class Program:
    """Operands are literals, lexicals, globals or elements at random, as each takes its own path in the compiler."""

    def __init__(self, seed: int):
        self.random = random.Random(seed)
        self.setup: list[str] = []
        self.groups = 0

    def pick(self, *pools: Sequence[T]) -> T:
        return self.random.choice(self.random.choice(pools))

    def made_by_one(self, *makers: Callable[[], str]) -> str:
        return self.pick(makers)()

    def one(self, words: str) -> str:
        return self.pick(words.split())

    def maybe(self, text: str, chance: float = 0.5) -> str:
        return text if self.random.random() < chance else ""

    def several(self, make: Callable[[], str], least: int, most: int, separator: str = ", ") -> str:
        return separator.join(make() for _ in range(self.random.randint(least, most)))

    def variable(self, value: str) -> str:
        name = f"v{len(self.setup)}"
        declaration, use = self.pick([(f"my ${name} = {value}", f"${name}")] * 3 + [
            (f"local our ${name} = {value}", f"${name}"), (f"my @{name} = ({value})", f"${name}[0]"),
            (f"my ${name} = {{k => {value}}}", f"${name}->{{k}}")])
        self.setup.append(declaration)
        return use

    def operand(self, *pools: Sequence[str]) -> str:
        value = self.pick(*pools)
        return self.variable(value) if self.random.random() < 0.7 else f"({value})"

    def number(self) -> str:
        return self.operand(SMALL, INTEGERS, FLOATS)

    def scalar(self) -> str:
        return self.operand(SMALL, INTEGERS, FLOATS, NUMERALS, NUMERALS, WORDS, WORDS + ["undef", "!!1", "!!0"] * 4)

    def text(self) -> str:
        return self.operand(WORDS, WORDS, WORDS, SMALL + NUMERALS)

    def index(self) -> str:
        return self.operand(SMALL, SMALL, SMALL, SMALL + ["1.9", "-1.5", '"2"'])

    def items(self, most: int = 5) -> str:
        return self.several(lambda: self.pick(SMALL, ['"a"', '"b"', '"c"', '"10"', "2.5"]), 0, most)

    def arithmetic(self) -> str:
        leaf = self.pick([self.number, self.number, self.scalar])
        if self.random.random() < 0.15:
            self.setup.append("use integer")
        operator = self.one("+ + - - * * / % % ** << >> & | ^")
        return self.made_by_one(
            lambda: f"{leaf()} {operator} {leaf()}",
            lambda: f"({leaf()} {operator} {leaf()}) {self.one('+ - * / %')} {leaf()}",
            lambda: f"{self.variable(self.pick(SMALL, INTEGERS, FLOATS, NUMERALS))} {operator}= {leaf()}",
            lambda: f"{leaf()} {self.one('< <= > >= == != <=>')} {leaf()}",
            lambda: f"{self.one('- ~ ! abs int sqrt')}({leaf()})",
        )

    def conversion(self) -> str:
        def stepped() -> str:
            name = self.variable(self.pick(SMALL, INTEGERS, FLOATS, NUMERALS, WORDS, WORDS + ["undef"] * 9))
            return f"my $r = {self.one('++X --X X++ X--').replace('X', name)}; ($r, {name})"

        return self.made_by_one(
            stepped,
            lambda: f"{self.scalar()} {self.one('. eq lt ge cmp || && // xor')} {self.scalar()}",
            lambda: f"{self.one('0+ length ord hex oct lc uc ucfirst lcfirst quotemeta defined')}({self.scalar()})",
            lambda: f"chr({self.operand(SMALL, INTEGERS[:12], ['65.9', '0x263a', '9**9**9'])})",
            lambda: f"{self.scalar()} x {self.index()}",
            lambda: f"scalar reverse({self.scalar()}, {self.text()})",
            lambda: f"{self.one('index rindex')}({self.text()}, {self.text()}{self.maybe(', ' + self.index())})",
            lambda: f"use feature 'bitwise'; {self.text()} {self.one('|. &. ^. | & ^')} {self.text()}",
        )

    def sprintf(self) -> str:
        flags = self.several(lambda: self.pick("-+ 0#"), 0, 2, "")
        width = self.pick(["", "", "1", "6", "24", "*"])
        precision = self.pick(["", "", "", ".", ".0", ".1", ".3", ".17", ".*"])
        conversion = self.one("d d i u o x X b B e E f f g g G a s s c vd ld hd hhd lld %")
        stars = [self.index() for part in (width, precision) if "*" in part]
        value = self.operand(SMALL, INTEGERS[:12]) if conversion == "c" else self.pick([self.number, self.scalar])()
        if conversion == "vd":
            flags, conversion, value, stars = flags + "v", "d", self.text(), stars
        return f'sprintf("<%{flags}{width}{precision}{conversion}>", {", ".join([*stars, value])})'

    def pack(self) -> str:
        template, values = [], []
        for _ in range(self.random.randint(1, 3)):
            kind = self.random.random()
            if kind < 0.55:
                count = self.pick([1, 1, 2])
                code = self.one("c C W U s S l L q Q j J i I n N v V n! s> l< q> w f d d> f<")
                template.append(self.pick([f"{code}{count}", f"({code}){count}"]))
                pools = (SMALL[:8], INTEGERS[:7]) if code in "WUw" else (SMALL, INTEGERS, FLOATS)
                values += [self.operand(*pools) for _ in range(count)]
            elif kind < 0.9:
                code = self.pick("aAZbBhHu") + self.pick(["", "3", "8", "*"])
                template.append(self.pick([code] * 4 + ["n/a*", "C/Z"]))
                values.append(self.text())
            else:
                template.append(self.one("x x2 X x!4 @3 @0"))
        quoted = "'" + " ".join(template) + "'"
        packed = f"pack({', '.join([quoted, *values])})"
        return self.pick([packed, f"unpack({quoted}, {packed})", f"unpack({quoted}, {self.text()})"])

    def slice(self) -> str:
        self.setup += [f"my @a = ({self.items()})", "my %h = (a => 1, b => 2, 1 => 3)", "my $r = \\@a"]
        indices = self.pick([self.several(self.index, 1, 3), f"{self.one('0 1 -2 3')} .. {self.one('-1 1 4 $#a')}"])
        chosen = self.pick([f"@a[{indices}]", f"@$r[{indices}]", f"@h{{{indices}, 'a'}}"])
        action = self.pick([
            chosen, f"scalar({chosen})", f"{chosen} = ({self.items()})", f"delete {chosen}", f"%a[{indices}]",
            f"%h{{{indices}}}", f"({self.items()})[{indices}]", f"(@a, @a)[{indices}]", f"map {{ $_ }} {chosen}",
            f"do {{ local {chosen} = ({self.items()}); @a }}", f"$#a = {self.index()}",
            f"$a[{self.index()}] = 9", f"exists $a[{self.index()}]", f"delete $a[{self.index()}]"])
        return f"my @r = ({action}); (\\@r, \\@a, map {{ $_, $h{{$_}} }} sort keys %h)"

    def splice(self) -> str:
        self.setup.append(f"my @a = ({self.items(7)})")
        arguments = ["@a", self.index(), self.pick([self.index()] * 5 + ["undef"]), self.pick([self.items(3), "@a"])]
        call = f"splice({', '.join(arguments[:self.random.randint(1, 4)])})"
        return f"my @r = {self.maybe('scalar ', 0.3)}{call}; (\\@r, \\@a)"

    def substr(self) -> str:
        subject = self.variable(self.pick(WORDS, WORDS, INTEGERS))
        length = self.index()
        part = f"substr({subject}, {self.index()}{self.maybe(', ' + length, 0.7)})"
        action = self.made_by_one(
            lambda: part, lambda: f"{part} {self.one('= .=')} {self.text()}", lambda: f"{part} =~ s/[a-z]/<>/",
            lambda: f"substr({subject}, {self.index()}, {length}, {self.text()})",
            lambda: f"do {{ my $p = \\{part}; $$p = {self.text()}; $$p = {self.text()}; $$p }}",
            lambda: f"vec({subject}, {self.one('0 1 3 9')}, {self.one('1 2 4 8 16 32')})"
                    + self.maybe(" = " + self.index()),
            lambda: f"{self.one('chop chomp')}({subject})",
            lambda: f"{subject} =~ tr/{self.one('a-c a-z abX 0-9')}/{self.pick(['', 'A', 'A-C', 'xy'])}/"
                    + self.pick(["", "d", "s", "c", "r", "cd", "cs", "ds"]),
        )
        return f"my $r = ({action}); ($r, {subject})"

    def listed(self, depth: int) -> str:
        if depth == 0:
            return self.pick(["@a", "@e", "()", "$a[0]", "7", "@a[0, 1]", "want()", "nothing()", "(4, 5, 6)", "@$r"])
        first, second = self.listed(depth - 1), self.listed(self.random.randrange(depth))
        return "(" + self.pick([
            f"{first}, {second}", f"{first} {self.one('|| && //')} {second}", f"$a[1] ? {first} : {second}",
            f"({first}) x {self.one('0 1 2')}", f"scalar({first})", f"reverse({first})", f"do {{ {first} }}",
            f"eval {{ {first} }}", f"sub {{ {self.maybe('return ')}{first} }}->()", f"sub {{ @_ }}->({first})",
            f"map({{; {first} }} {second})", f"grep({{ $_ }} {first})", f"({first})[{self.one('0 -1 1,0 5')}]",
            f"() = {first}", f"my ($x, $y) = {first}", f"my @c = {first}", f"@{{[{first}]}}", f"join('-', {first})",
            f"sub {{ if ({first}) {{ {second} }} }}->()"]) + ")"

    def context(self) -> str:
        self.setup += ["no warnings", f"my @a = ({self.items()})", "my @e", "my $r = [8, 9]",
                       "my sub want { wantarray ? 'list' : 'scalar' } my sub nothing { return }"]
        assignment = f"my {self.one('$v @v')} = {self.listed(self.random.randint(1, 3))}"
        return assignment.replace("my $v =", "my @v = scalar") + "; @v"

    def ordering(self) -> str:
        ends = [SMALL, ['"a"', '"e"', '"x"', '"ab"', '"08"', '"11"', '""', "2.5", '"-2"', '"1e1"', "undef"]]
        numbers = self.several(lambda: self.pick(SMALL, INTEGERS, FLOATS[2:-1]), 0, 5)
        order = self.pick(["", "{ $a <=> $b }", "{ $b <=> $a }", "{ $b cmp $a }", "{ length $a <=> length $b }"])
        return self.pick([f"{self.operand(*ends)} .. {self.operand(*ends)}",
                          f"my @a = ({numbers}); {self.maybe('reverse ')}sort {order} @a"])

    def regex(self, depth: int) -> str:
        def piece() -> str:
            kind = self.random.random()
            if kind < 0.12:
                return self.pick(ANCHORS)
            if kind < 0.17 and self.groups:
                return f"\\g{{{self.random.randint(1, self.groups)}}}"
            atom = self.pick(ATOMS)
            if kind > 0.65 and depth:
                opening = self.one("( ( ( (?: (?> (?= (?! (?i:")
                atom = f"{opening}{self.regex(depth - 1)})"
                self.groups += opening == "("
                if opening in ("(?=", "(?!"):
                    return atom
            return atom + self.maybe(self.one("* + ? {2} {1,2} {0,}") + self.pick(["", "", "", "?", "+"]), 0.4)

        return "|".join(self.several(piece, 1, 3, "") for _ in range(self.pick([1, 1, 1, 2])))

    def pattern(self) -> str:
        self.setup.append("no warnings")
        subject = self.variable(self.pick(SUBJECTS))
        regex, flags = self.regex(2), self.pick(["", "", "", "i", "m", "s", "a", "u", "x"])
        if self.random.random() < 0.25:
            self.setup.append(f"my $p = qr/{regex}/{flags}")
            regex, flags = "$p", ""
        return self.pick([
            f"{subject} =~ /{regex}/{flags}{self.maybe('g')}",
            f"{subject} =~ /{regex}/{flags} ? ($`, $&, $', $1, $+, [@-], [@+]) : ()",
            f"my @r; push @r, pos({subject}), $& while @r < 40 && {subject} =~ /{regex}/g{flags}; @r",
            f"my $n = {subject} =~ s/{regex}/{self.pick(['', '-', '<$&>', '[$1]'])}/{flags}"
            f"{self.one('g g r gr o')}; ($n, {subject})",
            f"split /{regex}/{flags}, {subject}{self.pick(['', '', ', -1', ', 2'])}",
            f"split {self.pick(['//', '/^/', chr(39) + ' ' + chr(39), '/ /', '/,/', '/(,)/'])}, "
            f"{subject}, {self.index()}"])

    def effects(self) -> str:
        return effects.generate(self.random)


FAMILIES = [Program.effects] * 5 + [Program.arithmetic] * 3 + [Program.pattern] * 2 + [
    Program.conversion, Program.sprintf, Program.pack, Program.slice, Program.splice, Program.substr, Program.context,
    Program.ordering]


def generate(seed: int) -> str:
    program = Program(seed)
    family = program.pick(FAMILIES)
    while True:
        program.setup, program.groups = [], 0
        body = family(program)
        source = "; ".join([*program.setup, body])
        if not exclusions.is_excluded(source):
            return source
