#include "lowering/linux/plan/surroundings.h"

namespace ral {

bool isInPrivateScratch(const Resolution& subject, const BoundPolicy& bound) {
  return subject.status.kind == FileKind::Absent && (Path() / "tmp").contains(subject.real) &&
         !bound.judge().decide(Operation::Read, subject.real).supported();
}

} // namespace ral
