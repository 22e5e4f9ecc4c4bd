"""Subs for hot_driver.pl, which makes each one hot on steady arguments and then gives it others."""

import random

# Each way that native code can find a scalar. The driver declares $shared, @shared and $global.
VARIABLES = ["$x", "$y", "$z", "$boxed", "$shared", "$global", "$_", "$list[0]", "$list[-1]", "$list[$i]",
             "$shared[1]", "$o->{size}", "$o->{other}", "$table{key}", "$rows[$i][1]"]
CONSTANTS = ["0", "1", "2", "7", "-3", "0.5", "-2.25", "63", "1e15", "4611686018427387904", "'3'", "'a'", "undef()"]
OPERATORS = ["+", "+", "-", "-", "*", "*", "/", "%", "&", "|", "^", "<<", ">>", "<=>", "."]
COMPARISONS = ["<", "<=", ">", ">=", "==", "!=", "eq", "ne"]
STEADY = ["3", "11", "0", "-4", "1.5", "-0.25", "'5'", "'text'", "undef"]


class Writer:
    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)
        self.variables = self.random.sample(VARIABLES, 5)

    def variable(self) -> str:
        return self.random.choice(self.variables)

    def term(self, depth: int = 2) -> str:
        pick = self.random.choice
        if depth == 0 or self.random.random() < 0.3:
            return self.variable() if self.random.random() < 0.75 else pick(CONSTANTS[:pick([6, 6, len(CONSTANTS)])])
        left, right = self.term(depth - 1), self.term(depth - 1)
        if self.random.random() < 0.55:
            return f"({left} {pick(OPERATORS)} {right})"
        return pick([f"({left} {pick(COMPARISONS)} {right})", f"({self.condition()} ? {left} : {right})",
                     f"{pick(['int', 'abs', 'sqrt', '-', '!', 'length'])}({left})",
                     f"({left} {pick(['&&', '||', '//'])} {right})",
                     f"same({left})", f"sum({left}, {right})", f"bump({self.variable()})", "$o->size", "$o->twice",
                     "scalar(@list)", "$#list", f"$code->({left})",
                     f"do {{ use integer; {left} {pick(OPERATORS)} {right} }}",
                     f"guard({left})->size", f"defined({self.variable()})", f"substr({left}, {right}, 1)"])

    def condition(self) -> str:
        pick = self.random.choice
        return pick([f"{self.term(0)} {pick(COMPARISONS)} {self.term(0)}", self.variable(), f"!{self.variable()}",
                     f"defined {self.variable()}", f"same({self.variable()})", "guard(1)", "$o->size"])

    def statement(self, depth: int = 2) -> str:
        pick, target = self.random.choice, self.variable()
        if depth > 0 and self.random.random() < 0.35:
            block = f"{{ {self.statement(depth - 1)} {self.statement(depth - 1)} }}"
            return pick([f"if ({self.condition()}) {block}", f"for my $i (0 .. 1) {block}", f"for (1 .. 2) {block}",
                         f"unless ({self.condition()}) {block} else {{ {self.statement(0)} }}",
                         f"for (my $i = 0; $i < 2; $i++) {block}", f"for my $y (@shared) {block}",
                         f"{{ my ($x, $z) = ({self.term(1)}, {self.term(1)}); {block} }}",
                         f"for (@shared) {block}", f"eval {block};", f"{{ local $global = {self.term(1)}; {block} }}"])
        return pick([f"{target} = {self.term()};", f"{target} = {self.term()};", f"push @log, {self.term()};",
                     f"{target} {pick(['+', '-', '*', '/', '%', '&', '||'])}= {self.term(1)};",
                     f"{target}{pick(['++', '--'])};", f"push @log, {target}{pick(['++', '--'])};",
                     f"({target}, {self.variable()}) = ({self.term(1)}, {self.term(1)});",
                     f"{target} = guard({self.term(0)});", f"return {self.term(1)} if {self.condition()};"])


def generate(seed: int) -> str:
    """An expression that gives the sub and its steady arguments."""
    writer = Writer(seed)
    statements = " ".join(writer.statement() for _ in range(writer.random.randint(2, 4)))
    steady = ", ".join(writer.random.choice(STEADY[:writer.random.choice([2, 6, len(STEADY)])]) for _ in range(2))
    return ("sub { my ($turns, $o, $x, $y) = @_; 1 while $turns-- > 0; my ($z, $i, $boxed) = ($x, 0, $y); "
            "my $box = \\$boxed; my @list = ($x, $y); my %table = (key => $y); my @rows = ([1, $x], [2, $y]); "
            f"{statements} push @log, {', '.join(writer.variables)}; {writer.term()} }}, {steady}")
