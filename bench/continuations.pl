# What effects, generators and `await` cost, each beside its plain counterpart. Under perl it times `await` alone.
# Usage: skein bench/continuations.pl (needs libfuture-asyncawait-perl)
use v5.36;
use Future::AsyncAwait;
use List::Util 'min';
use Time::HiRes qw(clock_gettime CLOCK_PROCESS_CPUTIME_ID);

my $has_effects;
BEGIN { $has_effects = eval { require Skein::Effect; Skein->import; Skein::Effect->import; 1 } }

sub report ($name, $count, $code) {
    my @times;
    for (1 .. 5) {
        my $start = clock_gettime(CLOCK_PROCESS_CPUTIME_ID);
        $code->($count);
        push @times, clock_gettime(CLOCK_PROCESS_CPUTIME_ID) - $start;
    }
    printf "%-28s %10.0f ns\n", $name, 1e9 * min(@times) / $count;
    return;
}

my $awaited;
async sub awaits_in_loop ($count) { for my $round (1 .. $count) { await($awaited = Future->new) } return }
async sub awaits_ready ($count) { my $ready = Future->done(1); for my $round (1 .. $count) { await $ready } return }
report 'await, pending', 50_000, sub ($count) { my $all = awaits_in_loop($count); $awaited->done(1) until $all->is_ready };
report 'await, ready', 200_000, sub ($count) { awaits_ready($count)->get };
exit if !$has_effects;

sub same ($value) { return $value }
report 'sub call', 1_000_000, sub ($count) { my $sum = 0; $sum += same($_) for 1 .. $count };
report 'perform and resume', 1_000_000, sub ($count) {
    &handle(sub { my $sum = 0; $sum += perform(same => $_) for 1 .. $count }, same => sub ($k, $value) { $k->($value) });
};
report 'emit and next', 1_000_000, sub ($count) {
    my $numbers = &generator(sub { emit($_) for 1 .. $count });
    1 while $numbers->next;
};

sub queens (@columns) {
    my $row = @columns;
    return "@columns" if $row == 8;
    return map {
        my $column = $_;
        (grep { $columns[$_] == $column || abs($columns[$_] - $column) == $row - $_ } 0 .. $row - 1) ? () : queens(@columns, $column);
    } 0 .. 7;
}

sub queens_by_effects () {
    my @columns;
    for my $row (0 .. 7) {
        my $column = perform(pick => 0 .. 7);
        perform('pick') if grep { $columns[$_] == $column || abs($columns[$_] - $column) == $row - $_ } 0 .. $row - 1;
        push @columns, $column;
    }
    return "@columns";
}
my $each_way = sub ($k, @choices) { map { $k->($_) } @choices };
report 'eight queens', 20, sub ($count) { (() = queens()) == 92 or die "wrong\n" for 1 .. $count };
report 'eight queens by effects', 20, sub ($count) { (() = &handle(\&queens_by_effects, pick => $each_way)) == 92 or die "wrong\n" for 1 .. $count };
