"""Programs about what happens on the way to a value: lifetimes, aliases and side effects. driver.pl has their subs."""

import random
from collections.abc import Callable

VARIABLES = ("no warnings; my $x = 'x'; local our $g = 'g'; my @a = qw(c a b); my %h = (k => 'k', z => 0); "
             "my $r = [qw(q p)]; my $o = {k => 'ok', in => {k => 'ik'}}; my ($u, $i) = (undef, 1)")
STATE = "$x, $g, \\@a, $r, $u, $i, map { [%$_{grep { $_ ne 'in' } sort keys %$_}] } \\%h, $o, $o->{in}"
SCALARS = ["$x", "$g", "$a[0]", "$a[-1]", "$a[$i]", "$h{k}", "$r->[1]", "$o->{k}", "$o->{in}{k}"]


class Effects:
    def __init__(self, chance: random.Random):
        self.random = chance
        self.count = 0

    def fill(self, templates: list[str], **makers: Callable[[], str]) -> str:
        """One of the templates, with each `<:name:>` made afresh."""
        first, *rest = self.random.choice(templates).split("<:")
        parts = (part.split(":>", 1) for part in rest)
        return first + "".join(makers[name]() + text for name, text in parts)

    def guard(self) -> str:
        self.count += 1
        return f"guard({self.count})"

    def temporary(self, depth: int) -> str:
        """A true value, for the sake of which guards are made or read."""
        if depth == 0:
            return self.fill(["<:g:>"] * 6 + ["$held{k}", "$held{in}{k}", "$kept", "delete($held{k})", "shift(@queue)",
                                              "$held{k}->name", "$queue[0]{name}"], g=self.guard)
        return "(" + self.fill([
            "<:t:>", "<:g:>->name", "<:g:>->itself->name", "ignore(<:t:>)", "ignore(<:t:>, <:t:>)", "[<:t:>]",
            "ignore(scalar <:t:>)", "Guard->ignore(<:t:>)", "+{k => <:g:>}", "defined <:t:>", "!!<:t:>", "ref <:g:>",
            "<:t:> && <:t:>", "nothing() || <:t:>", "$yes ? <:t:> : 0", "do { <:g:> }", "eval { <:g:> }",
            "(<:g:>, 1)[1]", "join('', <:g:>)", "scalar grep { 1 } <:g:>, <:g:>", "<:g:> != 0", "sub { <:g:> }->()",
            "\\<:g:>", "<:g:>->{name}",
        ], g=self.guard, t=lambda: self.temporary(depth - 1)) + ")"

    def guards(self) -> str:
        def block() -> str:
            return self.fill(["{ look() }", "{ look(); look() }",
                              "{ %held = @queue = (); undef $kept; look() }"])

        statement = self.fill([
            "if (<:t:>) <:b:>", "unless (<:t:>) {} else <:b:>", "if (!<:t:>) {} elsif (<:t:>) <:b:>",
            "if (<:t:> && <:t:>) <:b:>", "if (my $v = <:t:>) { undef $v; look() }", "if (my ($v) = <:g:>) <:b:>",
            "look() if <:t:>", "<:t:> and look()", "my $v = <:t:> && look() && 1", "my $v = <:t:> ? look() : 0",
            "ignore(<:t:>, look())", "ignore(<:t:>) + look()", "my $n; while (my $v = !$n++ && <:g:>->name) <:b:>",
            "my $n; while (!$n++ && <:t:>) <:b:>", "my $n; look() while !$n++ && <:t:>",
            "for (my $n = 0; !$n && <:t:>; $n++) { look(); look() }", "for my $v (<:g:>, <:g:>) <:b:>",
            "for (<:g:>, <:g:>) { undef $_; look() }", "for our $w (<:g:>, <:g:>) <:b:>",
            "sub { if (<:t:>) <:b:> }->()", "my @v = map { look() } <:g:>, <:g:>",
            "eval { my $v = <:g:>; <:e:> }", "eval { ignore(sub { my $v = <:g:>; <:e:> }->()) }",
            "eval { my $v = <:g:>; my @s = sort { my $w = <:g:>; <:e:> } 1, 2 }",
            "my $c = do { my $v = <:g:>; my $w = <:g:>; sub { $w; eval '1' } }; look()",
        ], g=self.guard, b=block, t=lambda: self.temporary(self.random.randint(0, 2)),
            e=lambda: self.random.choice(["die", "1 / !$yes", "nothing()->method", "missing()", "@$yes"]))
        return ("no warnings; local our @seen; my $yes = 1; my $kept = guard('kept'); my @queue = map { guard($_) } "
                "qw(q1 q2 q3 q4); my %held = (k => guard('k'), in => {k => guard('in')}); "
                f"{statement}; look(); @seen")

    def variables(self, depth: int) -> str:
        if depth == 0:
            return self.random.choice(
                SCALARS + ["@a", "@a", "@$r", "$h{z}", "$h{none}", "@a[0, 2]", "@h{'k', 'z'}", "values(@a)", "$u"])
        return "(" + self.fill([
            "<:v:>, <:v:>", "grep { defined } <:v:>", "sort(<:v:>)", "sort { $b cmp $a } <:v:>", "reverse(<:v:>)",
            "(<:v:>) x 2", "(<:v:>)[0]", "(<:v:>)[-1, 0]", "<:s:> || <:v:>", "<:s:> // <:v:>", "<:s:> && <:v:>",
            "$i ? <:v:> : ()", "map { $_ } <:v:>", "<:s:> || <:s:> || <:v:>",
        ], v=lambda: self.variables(self.random.randrange(depth)),
            s=lambda: self.random.choice(SCALARS + ["$h{z}", "$h{none}", "$u", "$a[7]"] * 2)) + ")"

    def aliases(self) -> str:
        use = self.fill([
            "edit(<:v:>)", "Guard->can('main::edit')->(<:v:>)", "ignore(<:v:>)", "defined and $_ .= '!' for <:v:>",
            "for my $v (<:v:>) { $v .= '!' if defined $v }", "for my $v (<:v:>) { edit($v) }",
            "my @m = map { edit($_) } <:v:>", "sub { edit(<:p:>) }->(<:v:>)", "sub { edit($_) for <:p:> }->(<:v:>)",
            "local *ignore = \\&edit; ignore(<:v:>)",
        ], v=lambda: self.variables(self.random.randint(1, 3)), p=lambda: self.random.choice(
            ["shift", "pop", "shift, shift", "splice(@_, 0, 2)", "shift() // $x", "$_[0] || $x", "reverse @_"]))
        return f"{VARIABLES}; {use}; ({STATE})"

    def side_effects(self) -> str:
        def change() -> str:
            effect = self.fill(["<:s:> .= '+'"] * 4 + ["<:s:> = 2", "$i = 0", "$o = {%$o}", "$r = [@$r, 'n']",
                                                       "unshift @a, 'n'", "$h{new} = 1"], s=scalar)
            return self.random.choice([f"sub {{ {effect}; 1 }}->()", f"do {{ {effect}; 1 }}"])

        def scalar() -> str:
            return self.random.choice(SCALARS)

        expression = self.fill([
            "<:s:> . <:c:>", "<:s:> . '-' . <:s:> . <:c:>", "<:s:> + <:c:>", "<:s:> eq <:c:>", "<:s:> x <:c:>",
            "join('-', <:s:>, <:c:>)", "[<:s:>, <:c:>, <:s:>]", "substr(<:s:>, 0, 1 + <:c:>)", "<:s:> .= <:c:>",
            "<:s:> += <:c:>", "<:s:> = <:s:> . <:c:>", "<:s:> = <:c:> . <:s:>", "push(@$r, <:c:>)", "$r->[<:c:>]",
            "$h{new} ||= <:c:>", "$h{<:c:>} = <:s:>", "sprintf('%s%s', <:s:>, <:c:>)", "<:s:> = <:c:>",
            "sub { \"@_\" }->(<:s:>, <:c:>)", "index(<:s:>, <:c:>)", "$r->[<:c:>] = <:s:>", "\"<:s:>\" . <:c:>",
        ], s=scalar, c=change)
        result = self.random.choice([f"my $v = ({expression})", f"my $v; {expression}"])
        return f"{VARIABLES}; my @old = ($r, $o); {result}; ($v, $old[0], $old[1]{{k}}, {STATE})"

    def numeric_use(self) -> str:
        use = self.fill([
            "<:s:> + 1", "<:s:> > <:s:>", "-<:s:>", "$a[<:s:>]", "int <:s:>", "sub { $_[0] * 2 }->(<:s:>)", "<:s:> . 1",
            "sub { shift() * 2 }->(<:s:>)", "sub { my ($n) = @_; $n * 2 }->(<:s:>)", "($i ? <:s:> : <:s:>) + 1",
            "grep { $_ > 0 } @a", "substr('abc', <:s:>)", "'a' x <:s:>", "my $c = <:s:>; $c + 1",
        ], s=lambda: self.random.choice(SCALARS))
        return ("no warnings; my $x = '1'; local our $g = '2'; my @a = qw(3 4 5); my %h = (k => '6'); my $i = 1; "
                "my $r = [qw(7 8)]; my $o = {k => '9.5', in => {k => '10'}}; "
                f"my @v = do {{ {use} }}; map {{ $_ & '' }} {', '.join(SCALARS)}")


FAMILIES = [Effects.guards, Effects.aliases, Effects.side_effects] * 2 + [Effects.numeric_use]


def generate(chance: random.Random) -> str:
    return chance.choice(FAMILIES)(Effects(chance))
