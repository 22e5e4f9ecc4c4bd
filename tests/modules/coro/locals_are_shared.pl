# A local is seen by other threads; the punctuation variables and the hooks are not.
use v5.36;
use Coro;

our $setting = 'global';
{
    local $setting       = 'from main';
    local $/             = 'x';
    local $SIG{__WARN__} = sub { say 'hook of main' };
    local $_             = 'topic of main';
    eval { die "error of main\n" };
    my $coro = async {
        say "$setting; ", $_ // 'no topic', '; ', $/ eq "\n" ? 'newline' : $/, '; ', $@ || 'no error';
        local $setting = 'from the thread';
        ($_, $/) = qw(other y);
        eval { die "other\n" };
        cede;
    };
    cede;
    print "$setting; $_; $/; $@";
    $coro->join;
    say $setting;
}
say $setting;
