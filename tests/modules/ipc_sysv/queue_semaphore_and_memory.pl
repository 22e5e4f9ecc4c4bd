# expected output: from a run under perl
use v5.36;
use IPC::SysV qw(IPC_PRIVATE IPC_CREAT IPC_NOWAIT S_IRWXU);
use IPC::Msg;
use IPC::Semaphore;
use IPC::SharedMem;

my $queue = IPC::Msg->new(IPC_PRIVATE, S_IRWXU | IPC_CREAT) or die $!;
$queue->snd(7, 'hello');
say $queue->stat->qnum;
my $type = $queue->rcv(my $message, 100);
say "$type $message";
$queue->remove;

my $semaphores = IPC::Semaphore->new(IPC_PRIVATE, 2, S_IRWXU | IPC_CREAT) or die $!;
$semaphores->setall(1, 5);
say $semaphores->op(0, -1, IPC_NOWAIT) ? 'taken' : 'busy' for 1, 2;
say join ' ', $semaphores->getall;
$semaphores->remove;

my $memory = IPC::SharedMem->new(IPC_PRIVATE, 8, S_IRWXU) or die $!;
$memory->write('abc', 2, 4);
$memory->attach;
say unpack 'H*', $memory->read(0, 8);
$memory->remove;
