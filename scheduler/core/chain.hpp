// The scheduler's lists. They are threaded through their members, so joining and leaving allocate nothing, and a member
// can leave without knowing which list it is in.
#pragma once

#include <boost/intrusive/list.hpp>

namespace skein {

template <class Role>
using Link = boost::intrusive::list_base_hook<boost::intrusive::tag<Role>,
                                              boost::intrusive::link_mode<boost::intrusive::auto_unlink>>;

template <class Member, class Role = Member>
using Chain = boost::intrusive::list<Member, boost::intrusive::base_hook<Link<Role>>,
                                     boost::intrusive::constant_time_size<false>>;

}  // namespace skein
