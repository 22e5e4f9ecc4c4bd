package Skein::Prompt;

# The terminal's side of a prompt. $ask takes a request and gives its reply, as Skein::Repl->answer does, from this
# process or from another.
use v5.36;
use Skein qw(callcc);

sub run ($ask) {
    my $editor = _editor($ask);
    STDOUT->autoflush(1);
    for (my ($text, $is_over) = (q{}); !$is_over;) {
        callcc {
            my ($leave) = @_;
            local $SIG{INT} = sub { $text = q{}; print "\nInterrupted\n"; $leave->() };
            my $line = $editor ? $editor->read(length $text ? '   ... ' : 'skein> ') : _plain_line();
            $is_over = !defined $line;
            return if $is_over;
            $editor->remember($line =~ s/\n\z//r) if $editor && $line =~ /\S/;
            my $reply = $ask->(q{=} . ($text .= $line));
            return if $reply eq q{+};
            $text = q{};
            print substr $reply, 1;
        };
        print "The input ended in the middle of a statement\n" if $is_over && length $text;
    }
    print "\n" if $editor;
    return;
}

# `local` keeps STDIN out of the messages of `die` and `warn`.
sub _plain_line () {
    local $. = undef;
    return scalar readline STDIN;
}

sub _editor ($ask) {
    return if !-t STDIN || !-t STDOUT;    ## no critic (ProhibitInteractiveTest)
    require Skein::LineEditor;
    return Skein::LineEditor->new(($ENV{HOME} // (getpwuid $<)[7]) . '/.skein_history', sub ($before) { _complete($ask, $before) });
}

# Gives what all the names that fit have in common, or else a list of them.
sub _complete ($ask, $before) {
    my ($word, @names) = split /\n/, substr $ask->("?$before"), 1;
    return q{} if !@names;
    my $common = $names[0];
    chop $common while grep { rindex($_, $common, 0) != 0 } @names;
    return substr $common, length $word if @names == 1 || length $common > length $word;
    return q{}, join q{  }, @names > 100 ? (@names[0 .. 99], '...') : @names;
}

1;
