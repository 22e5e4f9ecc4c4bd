package Skein::Worker::Subs;

# Subs on their way to a worker. One from a module goes by name, and the worker loads that module. Any other goes as
# its text, with the variables that it closes over and with whatever its text mentions: subs, package variables and
# classes. The text is only scanned for words, so it may bring more than it needs.
use v5.36;
no warnings 'experimental::for_list';

my $NAME = qr/\w+(?:::\w+)*/;

# They are in main whatever the package, and each runtime has its own.
my %IS_SPECIAL = map { $_ => 1 } qw(_ a b ENV INC SIG ARGV ARGVOUT STDIN STDOUT STDERR);

sub _file_of_module ($package) {
    my $file = ($package =~ s{::}{/}gr) . '.pm';
    return $INC{$file} && $INC{$file} =~ /\Q$file\E\z/ ? $file : undef;
}

sub _qualified ($name, $package) { return $name =~ /::/ ? $name : "${package}::$name" }
sub _package_of ($name)          { return $name =~ s/::[^:]*\z//r }

sub _add_variable ($needs, $sigil, $name) {
    my %variables = _variables_named($name);
    $needs->{variables}{"$sigil$name"} = $variables{$sigil} if $variables{$sigil};
    return $variables{$sigil};
}

sub _add_module ($needs, $package) {
    my $file = _file_of_module($package) // return 0;
    return $needs->{modules}{$file} = 1;
}

sub _add_class ($needs, $class) {
    return if $class eq 'main' || $needs->{classes}{$class}++ || _add_module($needs, $class);
    _add_variable($needs, '&', "${class}::$_") for grep { !/::\z/ } _names_in_package($class);
    _add_variable($needs, '$', "${class}::()");    # The fallback of its overloading.
    _add_class($needs, $_) for @{_add_variable($needs, '@', "${class}::ISA") // []};
    return;
}

sub _add_mentions ($needs, $text, $package) {
    while ($text =~ /(?: ([\$\@%]) \#? \{? )? ($NAME) (?= \}? \s* (\{)? )/gx) {
        my ($sigil, $word, $bracket) = ($1, $2, $3 // q{});
        next if $IS_SPECIAL{$word} && $sigil || $word =~ /\A\d/;
        my $name = _qualified($word, $package);
        _add_class($needs, $word) if !$sigil;
        next if _add_module($needs, _package_of($name));
        my @sigils = $sigil ? ($sigil, $bracket eq '{' ? '%' : '@') : '&';    # For $name{...}, $name[...] and $#name.
        _add_variable($needs, $_, $name) for @sigils;
    }
    return;
}

sub _describe ($code, $needs) {
    my $parts = _parts_of($code);
    my %file_named = map { ref $INC{$_} || !defined $INC{$_} ? () : ($INC{$_} => $_) } keys %INC;
    my $file       = $file_named{$parts->{file} // q{}};
    $needs->{modules}{$file} = 1 if defined $file;
    my %named   = defined $parts->{name} ? _variables_named($parts->{name}) : ();
    my $is_known = $named{'&'} && $named{'&'} == $code;

    if ($is_known && !$parts->{constants} && (defined $file || !defined $parts->{file})) {
        _add_module($needs, _package_of($parts->{name}));
        return {%{$parts}{qw(name prototype is_lvalue)}, goes_by_name => 1};
    }
    die "Can't copy a sub that has no text to another runtime\n" if !defined $parts->{text} && !$parts->{constants};
    _add_mentions($needs, $parts->{text}, $parts->{package}) if defined $parts->{text};
    return $parts;
}

# Gives what a parcel calls with each sub, and with the class of each object.
sub describer () {
    my %seen_classes;
    return sub ($sub_or_class) {
        my $needs = {classes => \%seen_classes};
        my $parts = ref $sub_or_class ? _describe($sub_or_class, $needs) : {_add_class($needs, $sub_or_class)};
        return {%{$parts}, modules => $needs->{modules} // {}, variables => $needs->{variables} // {}};
    };
}

sub _text_of ($parts) {
    my $declarations = join q{ }, map { /\A&(.*)/ ? "my sub $1;" : "my $_;" } keys %{$parts->{captures}};
    my $attribute    = $parts->{is_lvalue} ? ':lvalue ' : q{};
    return "$declarations\n#line $parts->{line}\n+sub $attribute$parts->{text}";
}

# In the worker. Each sub is declared and put in place before any is compiled, since the parser needs to know of them.
sub define (@subs_and_parts) {
    my (@subs, @needs);
    for my ($sub, $parts) (@subs_and_parts) {
        push @subs,  [$sub, $parts];
        push @needs, $parts;
    }
    require $_ for map { sort keys %{$_->{modules}} } @needs;
    no strict 'refs';
    for my $pair (@subs) {
        my ($sub, $parts) = @{$pair};
        _declare($sub, $parts);
        _define_like($sub, \&{$parts->{name}}, $parts) if $parts->{goes_by_name} && defined &{$parts->{name}};
    }
    for my ($name, $variable) (map { %{$_->{variables}} } @needs) {
        *{substr $name, 1} = $variable if !($name =~ /\A&(.*)/s && defined &{$1});
    }
    for my $pair (grep { defined $_->[1]{text} } @subs) {
        my ($sub, $parts) = @{$pair};
        _define_like($sub, _evaluate_as($parts, _text_of($parts)), $parts);
    }
    return;
}

1;
