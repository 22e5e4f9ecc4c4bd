package Skein::Worker;

# The natives are in runtime/modules/worker, and the manual in Worker.pod.
use v5.36;
use Skein qw(spawn thread_group);
use Skein::Worker::Subs ();

our $VERSION = '0.1.0';
our @ISA     = ('Skein::Worker::Port');
our $WORKERS;    # For parallel_map. Undef is one a core.

my $CHUNKS_PER_WORKER = 16;

sub import ($, @names) {
    my $importer = caller;
    Skein::_refuse(qq{"$_" is not exported by the Skein::Worker module}) for grep { $_ ne 'parallel_map' } @names;
    no strict 'refs';
    *{"${importer}::parallel_map"} = \&parallel_map;
    return;
}

sub new ($class, $code = undef, @arguments) {
    Skein::_refuse('Skein::Worker->new needs a code reference') if !UNIVERSAL::isa($code, 'CODE');
    return $class->_start_with({code => $code, arguments => \@arguments});
}

sub _start_with ($class, $job) {
    my $worker = do {
        local $@ = undef;
        eval { _start($class, {%{$job}, environment => {%ENV}, program => $0}, Skein::Worker::Subs::describer()) } // [$@];
    };
    return $worker if ref $worker ne 'ARRAY';

    # What could not be copied is the caller's to know of, at its own line.
    my ($error) = @{$worker};
    my (undef, $file, $line) = caller 1;
    die ref $error ? $error : $error =~ s{ at \S*Skein/Worker[.]pm line \d+}{ at $file line $line}r;
}

sub join ($self) {
    my $outcome = $self->_await_end;
    die $outcome->{error} if exists $outcome->{error};
    return wantarray ? @{$outcome->{values}} : $outcome->{values}[-1];
}

# A worker's main program.
sub _work () {
    my $has_finished = eval {
        my ($parent, $job, $subs) = _take_job();
        %ENV = %{$job->{environment}};
        $0   = $job->{program};
        Skein::Worker::Subs::define(@{$subs});
        my @values = $job->{is_map} ? _map_chunks($parent, $job->{code}) : $job->{code}->($parent, @{$job->{arguments}});
        _finish({values => \@values});
        1;
    };
    my $error = $@;
    return if $has_finished;
    eval { _finish({error => $error}); 1 } or _finish({error => "$error"});
    return;
}

sub _map_chunks ($parent, $block) {
    while (my $items = $parent->recv) {
        $parent->send([map { $block->() } @{$items}]);
    }
    return;
}

sub parallel_map : prototype(&@) ($block, @items) {
    my $wanted = $WORKERS // cores();
    Skein::_refuse('$Skein::Worker::WORKERS must be a whole number of at least 1') if $wanted !~ /\A[1-9][0-9]*\z/;
    my $size = 1 + int(@items / ($wanted * $CHUNKS_PER_WORKER));
    my @chunks;
    push @chunks, [splice @items, 0, $size] while @items;

    my $taken = 0;
    my $feed  = sub ($worker) {
        while ((my $index = $taken++) < @chunks) {
            if (!eval { $worker->send($chunks[$index]) }) {
                my $error = $@;
                $worker->join if $worker->is_done;    # Its own failure says more.
                die $error;
            }
            $chunks[$index] = $worker->recv // $worker->join;
        }
        $worker->close;
        $worker->join;
        return;
    };
    my @workers = map { __PACKAGE__->_start_with({code => $block, is_map => 1}) } 1 .. ($wanted < @chunks ? $wanted : @chunks);
    thread_group { spawn \&{$feed}, shift @workers while @workers };
    return map { @{$_} } @chunks;
}

1;
