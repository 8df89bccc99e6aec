// Shows the model's ACE evaluation to test_samba.py. Each input line is a token's SIDs, a bar, and
// ACEs as "ALLOWS FLAGS MASK SID"; each output line is what a user and a container are granted.

#include "lowering/windows/check/access_check.h"

#include <iostream>
#include <sstream>

int main() {
  using namespace ral::windows;
  for (std::string line; std::getline(std::cin, line);) {
    std::istringstream words(line);
    Sids sids;
    for (std::string sid; words >> sid && sid != "|";)
      sids.insert(sid);
    Dacl dacl;
    Ace ace;
    for (unsigned flags = 0; words >> ace.allows >> flags >> ace.mask >> ace.sid;) {
      ace.flags = static_cast<std::uint8_t>(flags);
      dacl.push_back(ace);
    }
    std::cout << grantedTo(sids, dacl) << ' ' << grantedToContainer(sids, dacl) << '\n';
  }
}
