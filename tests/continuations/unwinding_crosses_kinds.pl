# Failures, jumps and `caller` pass from a frame into a continuation that is written in Perl.
use v5.36;
use Skein;

package Guard {
    sub new ($class, %parts) { return bless {%parts}, $class }
    sub eval ($, $)          { return 0 }
    sub back ($self)         { return $self->{back} }
    sub setr ($, @values)    { say "returned @values" }
    sub lexical ($)          { return {} }
    sub catch ($self)        { return $self->{catch} }
    sub control ($self)      { return $self->{control} }
}

sub run_on ($back, $code) {
    my $interpreter = Skein::Interpreter->new;
    $interpreter->goto(Skein::Continuation->new($code)->back($back));
    $interpreter->loop;
    return $interpreter->continuation;
}

my $catcher = Guard->new(catch => sub ($error) { print "caught $error" });
say run_on(Guard->new(back => $catcher), sub { die "two links away\n" }) == $catcher ? 'at the catcher' : 'elsewhere';
run_on(Guard->new(control => sub (@jump) { say "control: @jump" }), sub { no warnings 'exiting'; last OUTER });
print eval { run_on(Guard->new, sub { die "nobody catches\n" }) } // $@;
run_on(Skein::Continuation->new(sub ($word) { uc $word })->back(Guard->new), sub { 'piped' });
