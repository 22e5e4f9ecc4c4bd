# expected output: from Skein's specified behaviour
# A built-in frame returns to a Perl-written one, and finds a dynamic variable through it.
use v5.36;
use Skein;

package ForEach {
    sub new ($class, $code, @items) { bless { code => $code, items => \@items, results => [] }, $class }
    sub back ($)              { undef }
    sub setr ($self, @values) { push @{ $self->{results} }, @values }
    sub lexical ($self)       { +{ '$*item' => \$self->{item} } }
    sub catch ($)             { undef }
    sub control ($)           { undef }

    sub eval ($self, $interpreter) {
        return 0 unless @{ $self->{items} };
        $self->{item} = shift @{ $self->{items} };
        my $call = Skein::Continuation->new($self->{code});
        $call->back($self);
        $interpreter->goto($call);
        return 1;
    }
}

sub shout { return uc $*item }

my $loop = ForEach->new(sub { return (shout(), length $*item) }, qw(warp weft selvage));
my $interpreter = Skein::Interpreter->new;
$interpreter->goto($loop);
$interpreter->loop;
say "@{ $loop->{results} }";
