// The natives with which lib/Skein/Worker/Subs.pm takes a sub apart, and makes it again in another runtime.
#pragma once

namespace skein::worker {

void define_sub_transfer();

}  // namespace skein::worker
