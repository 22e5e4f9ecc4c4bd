package Skein::Repl;

# Evaluates what is typed at a prompt. Each piece is compiled in the scope that the one before it ended in.
use v5.36;

# First in the file, so that the code sees none of its variables.
sub _evaluate { return eval shift }

use Data::Dumper ();
use Skein ();

my $UNFINISHED = qr/\A(?:syntax error at \(end\)|Missing right curly|Can't find string terminator|[^\n]* not terminated)/;

my %scope = (package => 'main', variables => {}, globals => {});
my $has_compiled;

sub run () {
    require Skein::Prompt;
    Skein::Prompt::run(\&_reply);
    exit;
}

# For a prompt in another process, which is also sent what the code prints and warns.
sub answer ($class, $request) {
    my $printed = q{};
    open my $output, '>>', \$printed or die "Can't collect output: $!\n";
    local $SIG{__WARN__} = sub ($warning) { print {$output} _as_bytes($warning) };
    my $reply = _with_output($output, sub { _reply($request) });
    return $reply eq q{+} ? $reply : q{=} . $printed . substr $reply, 1;
}

sub _with_output ($output, $code) {
    use feature 'defer';
    no warnings 'experimental::defer';
    my $before = select $output;
    defer { select $before }
    return $code->();
}

# "=CODE" gets "=" and the result, or "+" if more lines are needed. "?TEXT" gets "=", the word that the text ends in, and
# the names that begin with that, a line each.
sub _reply ($request) {
    my ($kind, $text) = (substr($request, 0, 1), substr $request, 1);
    return q{=} . join "\n", _completions($text) if $kind eq q{?};
    _start() if !$scope{hints};
    my ($error, @values) = _run($text);
    return q{+} if !$has_compiled && $error =~ $UNFINISHED;
    my $last_line = $text =~ tr/\n// || 1;
    $error = $error =~ s/^BEGIN not safe .* at \(end\).*\n//mr =~ s/ at \(end\) line 1/ at (prompt) line $last_line/gr if !$has_compiled;
    return q{=} . _as_bytes(ref $error || length $error ? "$error" =~ s/\n?\z/\n/r : _as_data(@values));
}

sub _start () {
    my ($error) = _run(q{use v5.36; use Skein; no strict; no warnings qw(once redefine shadow void)});
    die $error if $error;
    return;
}

sub _run ($text) {
    $has_compiled = 0;
    local $scope{text} = $text;
    my $globals = join q{}, map {"our $_;"} keys $scope{globals}->%*;
    my @values  = _evaluate("package $scope{package}; BEGIN { Skein::Repl::_enter() } $globals Skein::Repl::_commit();\n"
            . "#line 1 (prompt)\n$text\n#line 1 (end)\n;BEGIN { Skein::Repl::_leave(__PACKAGE__, sub { eval shift }) }");
    return $@, @values;
}

sub _enter () {
    no warnings 'experimental::builtin';
    builtin::export_lexically($scope{variables}->%*);
    return if !$scope{hints};
    my ($bits, $warnings, %hints) = $scope{hints}->@*;
    ($^H, ${^WARNING_BITS}) = ($bits, $warnings);
    %^H = %hints;
    return;
}

# Of the names in the text, those that are declared where it ends are its variables.
sub _leave ($package, $evaluate) {
    my %next = (package => $package, hints => [$^H, ${^WARNING_BITS}, %^H], map { $_ => { $scope{$_}->%* } } qw(variables globals));
    for my $name ($scope{text} =~ /[\$\@%](?:[[:alpha:]]|_\w)\w*/g, map {"&$_"} $scope{text} =~ /\b(?:my|state)\s+sub\s+(\w+)/g) {
        my $variable = $evaluate->("use strict; no warnings; \\$name") // next;
        my $global   = $evaluate->('no warnings; \\' . $name =~ s/\A./$&${package}::/r);
        no overloading;
        if    ($variable != $global)                                { $next{variables}{$name} = $variable; delete $next{globals}{$name} }
        elsif ($scope{text} =~ /\bour\b[^;=]*\Q$name\E\b/) { $next{globals}{$name}   = 1;         delete $next{variables}{$name} }
    }
    $scope{next} = \%next;
    return;
}

# It is run only if the whole piece has compiled.
sub _commit () {
    my $next = delete $scope{next} // {};
    @scope{ keys %{$next} } = values %{$next};
    $has_compiled = 1;
    return;
}

sub _as_data (@values) {
    return q{} if !@values;
    my $dump = sub ($indent) {
        my $text = Data::Dumper->new([@values == 1 ? @values : \@values])->Terse(1)->Sortkeys(1)->Quotekeys(0)->Useqq(1)->Indent($indent)->Dump;
        return @values == 1 ? $text : $text =~ s/\A\[(.*)\]$/($1)/sr;
    };
    my $line = $dump->(0);
    return length $line < 80 ? "$line\n" : $dump->(1);
}

sub _as_bytes ($text) {
    utf8::encode($text) if utf8::is_utf8($text);
    return $text;
}

sub _completions ($text) {
    my ($invocant, $sigil, $package, $start) = $text =~ /(?:([\$\w:]+)->)?([\$\@%]?)((?:\w+::)*)(\w*)\z/;
    my @names;
    if (defined $invocant) {
        my $class = $scope{variables}{$invocant} ? ref $scope{variables}{$invocant}->$* : $invocant;
        require mro;
        @names = map { _subs_of("${_}::") } mro::get_linear_isa($class)->@*;
    }
    elsif (length $sigil) {
        @names = map { $sigil . $_ } (map { substr $_, 1 } length $package ? () : keys $scope{variables}->%*),
            map { $package . $_ } grep {/\A\w+(?:::)?\z/} _names_in($package || "$scope{package}::");
    }
    else {
        @names = map { $package . $_ } _subs_of($package || "$scope{package}::"), grep {/::\z/} _names_in($package || 'main::');
    }
    my ($word, %seen) = ("$sigil$package$start");
    return $word, sort grep { rindex($_, $word, 0) == 0 && !$seen{$_}++ } @names;
}

sub _names_in ($stash) {
    no strict 'refs';
    return keys %{$stash};
}

sub _subs_of ($stash) {
    return grep { /\A\w+\z/ && defined &{"$stash$_"} } _names_in($stash);
}

1;
