"""Reads a JSON list of [SIDs, SDDL] and prints the rights that Samba grants in each case."""

import json
import sys

import samba.security
from samba.dcerpc import security

MAXIMUM_ALLOWED = 0x02000000


def granted(sids, sddl):
    token = security.token()
    token.sids = [security.dom_sid(sid) for sid in sids]
    token.num_sids = len(sids)
    descriptor = security.descriptor.from_sddl(sddl, security.dom_sid("S-1-5-21-1-2-3"))
    return samba.security.access_check(descriptor, token, MAXIMUM_ALLOWED)


json.dump([granted(*case) for case in json.load(sys.stdin)], sys.stdout)
