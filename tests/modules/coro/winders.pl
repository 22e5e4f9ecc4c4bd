# on_enter and on_leave run at each switch, until their block is left.
use v5.36;
use Coro;

my $coro = async {
    {
        Coro::on_enter { say 'enter outer' };
        Coro::on_leave { say 'leave outer' };
        for my $round (1, 2) {
            Coro::on_leave { say "leave round $round" };
            cede if $round == 1;
        }
        say 'after the loop';
    }
    say 'after the block';
    cede;
    eval { Coro::on_leave { say 'leave by die' }; die "failed\n" };
    Coro::on_enter { say 'enter last' };
    Coro::on_leave { say 'leave last' };
    schedule;
};
for (1 .. 3) { cede; say 'main' }
$coro->cancel;
Coro::on_leave { say 'leave main' };
cede;
say 'nothing to switch to';
