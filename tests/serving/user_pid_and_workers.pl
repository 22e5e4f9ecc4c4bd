# --pid names the server while it runs, --user is final, and a worker that is killed is replaced.
use v5.36;
use lib q{.};
use File::Copy qw(copy);
use File::Temp ();
use Serving    qw(ask start_server stop_program);

my $folder = File::Temp->newdir( DIR => '/tmp' );    # Another user must be able to reach it.
chmod 0777, $folder;
copy 'apps/selfish.psgi', $folder or die $!;
my ( undef, undef, $user, $group ) = getpwuid( $> || 65_534 );
my ( $port, $pid, $log ) = start_server "$folder/selfish.psgi", "--pid=$folder/pid", "--user=$user", '--workers=2';
open my $file, '<', "$folder/pid" or die $!;
say readline($file) == $pid                                                 ? 'the pid file is right' : 'the pid file is wrong';
say ask( $port, '/user' ) =~ /\A200 $user $user $group .*, then $user\z/ ? 'the user is final'     : ask $port, '/user';

kill KILL => substr ask( $port, '/pid' ), 4;
print scalar readline $log;
say substr ask( $port, '/pid' ), 0, 3;
say 'status ', stop_program $pid;
say -e "$folder/pid" ? 'the pid file is left' : 'the pid file is removed';
print $@ if !eval { start_server qw(apps/selfish.psgi --user=no-such-user) };
