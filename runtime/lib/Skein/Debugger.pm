package Skein::Debugger;

# What -d adds to perl5db.pl: commands for threads, and a `y` that needs no PadWalker. Each is an alias for a call here.
use v5.36;
use Skein ();
no warnings 'once';

$DB::alias{$_} //= "s/^$_\\s*(.*)/Skein::Debugger::$_(q\\0\$1\\0)/" for qw(threads thread);
$DB::alias{y}  //= 's/^y\s*(.*)/Skein::Debugger::lexicals(q\0$1\0)/';

# DB::sub keeps one entry for each call in progress, so each thread needs its own.
{
    my $spawn = \&Skein::spawn;
    no warnings 'redefine';
    *Skein::spawn = sub : prototype(&@) ($block, @arguments) {
        return $spawn->(sub { local (@DB::stack, $DB::stack_depth) = (); $DB::stack_depth = 0; $block->(@_) }, @arguments);
    };
}

sub threads ($) {
    for my $thread (Skein::Thread->list) {
        my ($frame) = _frames($thread);
        printf {$DB::OUT} "%s %4d %-16s %-16s %s\n", $thread == Skein::Thread->current ? q{*} : q{ }, $thread->id, $thread->name // q{},
            join(q{: }, $thread->state, $thread->waits_for // ()), $frame ? $frame->where : q{};
    }
    return;
}

sub thread ($arguments) {
    my ($id, @wanted) = split q{ }, $arguments;
    my ($thread) = grep { $_->id eq ($id // q{}) } Skein::Thread->list;
    return print {$DB::OUT} "Give the number of a thread that `threads` lists.\n" if !$thread;
    for my $frame (_frames($thread)) {
        say {$DB::OUT} $frame->where;
        _show($frame, @wanted);
    }
    return;
}

sub lexicals ($arguments) {
    my ($level, $wanted) = $arguments =~ /\A(\d*)\s*(.*)/;
    my $frame = (_frames(Skein::Thread->current))[$level || 0] // return print {$DB::OUT} "Not nested deeply enough\n";
    return _show($frame, split q{ }, $wanted);
}

# The program's own, innermost first.
sub _frames ($thread) {
    my ($is_in_command, @frames) = $thread == Skein::Thread->current;
    for (my $frame = $thread->interpreter->continuation; $frame; $frame = $frame->back) {
        my $place = $frame->where // next;
        pop @frames if @frames && $frames[-1]->where eq $place && !$frames[-1]->lexical->%*;    # That was not a call.
        push @frames, $frame if !$is_in_command && $place !~ m{/perl5db[.]pl line|Skein/Debugger[.]pm};
        $is_in_command &&= $place !~ /[(]eval /;
    }
    return @frames;
}

sub _show ($frame, @wanted) {
    do 'dumpvar.pl' if !defined &main::dumpvar;
    my ($variables, $before) = ($frame->lexical, select $DB::OUT);
    dumpvar::dumplex($_, $variables->{$_}, $DB::option{dumpDepth} // -1, @wanted) for sort keys %{$variables};
    select $before;
    return;
}

1;
