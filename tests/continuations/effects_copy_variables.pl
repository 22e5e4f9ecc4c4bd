# Each resumption starts from the variables as they were at the `perform`, but for those that something else refers to.
use v5.36;
use feature 'defer';
no warnings 'experimental::defer';
use Skein::Effect;

sub each_way : prototype(&) ($block) {
    say join ' | ', &handle($block, pick => sub ($k, @choices) { map { $k->($_) } @choices });
    return;
}
sub pick (@choices) { return scalar perform pick => @choices }

say join ' ', map {"@$_"} handle { [ perform(pick => 1, 2), perform(pick => qw(a b)) ] }
    pick => sub ($k, @choices) { map { $k->($_) } @choices };

each_way { my ($n, @list, %table) = (1, 2); $n += pick 10, 20; push @list, $n; $table{$n}++; "$n @list @{[ %table ]}" };
each_way { my $n = 0; my $ref = \$n; $n += pick 1, 2; "referred to: $n" };
each_way { my @seen; my $add = sub { push @seen, @_ }; $add->(pick 1, 2); "captured: @seen" };
each_way { my $list = []; push @$list, pick 1, 2; "one array: @$list" };
each_way { my @list = (1, 2); $_ *= pick 1, 10 for @list; "aliased: @list" };
each_way { my $text = q{}; for my $letter (qw(a b)) { $text .= $letter x pick 1, 2 } $text };
each_way { join q{}, map { $_ + pick 0, 5 } 1, 2 };

sub bump { my $by = pick 1, 2; $_[0] += $by; return }
sub pass_on { return bump(@_) }
each_way { my ($n, @list, %table) = (0, 0); pass_on($n); bump($list[0]); "arguments: $n @list" };

our ($level, @path, %options) = (0);
each_way { local $level = 1; local @path = ('a'); $level += pick 1, 2; push @path, $level; "local: $level @path" };
each_way { my %seen = (a => 0); { local $seen{a} = 1; $seen{a} += pick 1, 2; $seen{b} .= $seen{a} } "element: $seen{a} $seen{b}" };
each_way { local $ENV{WAY} = 'x'; local $, = '-'; local $SIG{__WARN__} = sub { }; $ENV{WAY} .= pick 1, 2; "special: $ENV{WAY}$," };
say "afterwards: $level @path ", $ENV{WAY} // 'unset', ' ', $SIG{__WARN__} // 'unset';
handle { local $level = 'inside'; perform 'look' } look => sub ($k) { say "the handler sees $level" };

each_way { (my $text = 'a-b') =~ s/(\w)/pick(uc $1, $1)/ge; $text };
each_way { my $text = 'abc'; $text =~ /a/g; my $count = pick 1, 2; $text =~ /\G(.{$count})/g; "pos: $1" };
each_way { my %table = (a => 1, b => 2); each %table; pick 1, 2; 'each: ' . each %table };
each_way { my $result = eval { pick(0, 1) or die "no\n"; 'yes' }; $result // $@ =~ s/\n//r };

my @log;
each_way { my $n = 0; defer { push @log, $n } $n += pick 1, 2; $n };
say "deferred: @log";
