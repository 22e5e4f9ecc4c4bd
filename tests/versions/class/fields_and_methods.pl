# Each object has its own fields, which its methods and their closures see as variables.
use v5.40;
use feature qw(class);
no warnings qw(experimental::class);

class Counter {
    field $count = 0;
    field @history;
    field %seen;

    method add ( $amount = 1 ) { push @history, $amount; $seen{$amount}++; $count += $amount; return $self }
    method report { "$count (@history) " . join ',', map {"$_=$seen{$_}"} sort keys %seen }
    method adder  { sub ($amount) { $count += $amount } }
    method alias          { \$count }
    method by_eval ($code) { $count + @history && eval $code }
    method arguments       { scalar(@_) . ":@_" }
}
my ( $first, $second ) = map { Counter->new } 1, 2;
$first->add->add(5)->add;
$second->add(2);
say $_->report for $first, $second;
my $adder = $second->adder;
undef $second;
say $adder->(10);
$first->alias->$* = 100;
say $first->by_eval('$count + @history');
say $first->arguments( 1, 2 );
say join ' ', ref $first, reftype $first, "$first" =~ /\ACounter=OBJECT\(0x\w+\)\z/ ? 'ok' : $first;
