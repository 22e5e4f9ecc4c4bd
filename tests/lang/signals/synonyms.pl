# A handler is told a signal's first name, whichever it was set and sent by.
use v5.36;

for my $name (qw(IOT ABRT CLD POLL)) {
    my $told;
    local $SIG{$name} = sub ($signal, @) { $told = $signal };
    kill $name, $$;
    sleep 1 until $told;
    say "$name: $told";
}
